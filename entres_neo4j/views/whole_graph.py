"""A project's whole graph in memory, for the report and for GraphML."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from entres_neo4j.graph import records
from entres_neo4j.graph.components import component_labels
from entres_neo4j.graph.project import Project, in_parallel

PAGE_RECORDS = 10_000
_EDGES = pl.Schema(
    {"left": pl.Int64, "right": pl.Int64, "type": pl.String, "score": pl.Float64}
    | dict.fromkeys(("reason", "aside", "decision"), pl.String)
)
LINKED = pl.col("type") == "LINKED"
NEAR_MISS = pl.col("type") == "NEAR_MISS"
SET_ASIDE = pl.col("aside").is_not_null()
MATCHED = (pl.col("type") == "MATCHES") & ~SET_ASIDE
JOINING = (MATCHED | LINKED) & pl.col("inside")  # what holds the entities together
HELD_BACK = MATCHED & ~pl.col("inside")  # by the self-information rule


@dataclass(frozen=True)
class WholeGraph:
    """The ends of `edges` are rows of `records`, and an edge is `inside` when they are in one entity."""

    records: pl.DataFrame
    edges: pl.DataFrame

    @cached_property
    def entity(self) -> np.ndarray:
        """Each record's entity, numbered from 0."""
        return self.records["_entity"].rank("dense").to_numpy().astype(np.int64) - 1

    @cached_property
    def sizes(self) -> np.ndarray:
        """By the entities' numbers."""
        return np.bincount(self.entity)

    def components(self, edges: pl.DataFrame) -> np.ndarray:
        return component_labels(len(self.records), edges["left"].to_numpy(), edges["right"].to_numpy())

    def edges_among(self, rows: Sequence[int] | np.ndarray) -> pl.DataFrame:
        chosen = np.zeros(len(self.records), bool)
        chosen[rows] = True
        return self.edges.filter(chosen[self.edges["left"].to_numpy()] & chosen[self.edges["right"].to_numpy()])


def read_graph(project: Project, properties: Sequence[str] | None = None) -> WholeGraph:
    rows, numbers = records.everything(project, properties), records.number_range(project)

    def page(first: int) -> pl.DataFrame:
        found = project.read("report/edges", first=first, end=min(first + PAGE_RECORDS, numbers.stop))
        return pl.DataFrame(found["rows"], _EDGES, orient="row")

    edges = pl.concat([pl.DataFrame(schema=_EDGES), *in_parallel(page, numbers[::PAGE_RECORDS])])
    left, right = (np.searchsorted(rows["_number"].to_numpy(), edges[end].to_numpy()) for end in ("left", "right"))
    inside = rows["_entity"].gather(left) == rows["_entity"].gather(right)
    edges = edges.with_columns(left=pl.Series(left), right=pl.Series(right), inside=inside)
    return WholeGraph(rows, edges.sort("left", "right", "type"))
