"""The report's comparison with the true entities."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from entres_neo4j.operations import evaluation
from entres_neo4j.tables import Table
from entres_neo4j.views.report_findings import Case
from entres_neo4j.views.whole_graph import JOINING, LINKED, MATCHED, NEAR_MISS, WholeGraph

THRESHOLDS = 20
HIGHEST_QUANTILE = 0.8  # of the matches' scores: no one would want a threshold above most of them
STARTS = 4  # a picture can show something of this many groups


@dataclass(frozen=True)
class Judged:
    """A graph with the truth about some of its rows."""

    graph: WholeGraph
    truth: pl.DataFrame  # row, _entity and _true

    @classmethod
    def of(cls, graph: WholeGraph, truth: Table) -> "Judged":
        named = evaluation.with_truth(graph.records.with_row_index("row"), truth)
        return cls(graph, named.select("row", "_entity", "_true").sort("row"))

    def scores(self, edges: pl.DataFrame | None = None) -> dict[str, Any]:
        """Of the entities, or of the connected components of some edges."""
        labels = self.graph.entity if edges is None else self.graph.components(edges)
        return evaluation.scores(pl.Series(labels).gather(self.truth["row"]), self.truth["_true"])

    def scores_without_rule(self) -> dict[str, Any]:
        return self.scores(self.graph.edges.filter(MATCHED | LINKED))

    def by_threshold(self, now: float) -> list[dict[str, Any]]:
        """The entities cut where a match scores under each threshold, or joined by the near misses above it."""
        edges = self.graph.edges.filter(JOINING | (NEAR_MISS & (pl.col("score") < now)))
        scores = edges["score"].drop_nulls().to_numpy()
        if not len(scores):
            return []
        lowest, highest = min(scores.min(), now), max(np.quantile(scores, HIGHEST_QUANTILE), now + 1)
        thresholds = np.union1d(np.linspace(lowest, highest, THRESHOLDS), [now])
        return [
            {"threshold": threshold} | self.scores(edges.filter(LINKED | (pl.col("score") >= threshold)))
            for threshold in thresholds.tolist()
        ]

    def wrong_merges(self, count: int) -> list[Case]:
        return self._worst("_entity", "_true", count)

    def wrong_splits(self, count: int) -> list[Case]:
        return self._worst("_true", "_entity", count)

    def _worst(self, whole: str, part: str, count: int) -> list[Case]:
        """The groups by `whole` with the most pairs that differ in `part`."""
        n = pl.col("n").cast(pl.Int64)
        cells = self.truth.group_by(whole, part).len("n").sort("n", part, descending=[True, False])
        wrong = cells.group_by(whole).agg(part, "n", pairs=(n.sum() * n.sum() - (n * n).sum()) // 2)
        wrong = wrong.filter(pl.col("pairs") > 0).sort("pairs", whole, descending=[True, False]).head(count)
        cases = []
        for name, parts, sizes, pairs in wrong.rows():
            members = self.truth.filter(pl.col(whole) == name)
            rows = members["row"].to_numpy().astype(np.int64)
            groups = members[part].replace_strict(parts, range(len(parts))).to_numpy()
            facts = {"name": name, "parts": parts, "sides": sizes, "pairs": pairs}
            cases.append(Case(rows, groups, self._starts(rows, groups), facts=facts))
        return cases

    def _starts(self, rows: np.ndarray, groups: np.ndarray) -> list[int]:
        """A record of each of the largest groups: where it meets another group, if it does."""
        group_of = dict(zip(rows.tolist(), groups.tolist(), strict=True))
        ends = self.graph.edges_among(rows).select("left", "right").rows()
        crossing = sorted(
            (pair for pair in ends if group_of[pair[0]] != group_of[pair[1]]),
            key=lambda pair: sum(map(group_of.__getitem__, pair)),
        )
        start: dict[int, int] = {}
        for row in [*(end for pair in crossing for end in pair), *group_of]:
            start.setdefault(group_of[row], row)
        return [start[group] for group in sorted(start)[:STARTS]]
