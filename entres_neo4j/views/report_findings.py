"""What the report draws: the riskiest entities, and the merges that the rule prevented."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

from entres_neo4j.graph.keep_apart import Groups
from entres_neo4j.views.whole_graph import HELD_BACK, JOINING, WholeGraph

CERTAIN = 60.0  # bits beyond which more changes no ranking, and a power of 2 might overflow


@dataclass(frozen=True)
class Case:
    """Some records in groups, of which a picture shows those nearest to the `starts`."""

    rows: np.ndarray
    groups: np.ndarray  # for each of the rows, from 0 in order of importance; -1 for none
    starts: list[int]
    focus: tuple[int, int] | None = None  # the edge that the case is about
    facts: dict[str, Any] = field(default_factory=dict)


def riskiest(graph: WholeGraph, count: int) -> list[Case]:
    """The entities with the most pairs expected to be wrong.

    Matches are taken from the strongest down. One that unites a records with b records vouches for a × b pairs,
    and they are as doubtful as it is.
    """
    edges = graph.edges.filter(JOINING).with_columns(pl.col("score").fill_null(np.inf))
    edges = edges.sort("score", descending=True, maintain_order=True)
    doubts = 1 / (1 + np.exp2(edges["score"].to_numpy().clip(-CERTAIN, CERTAIN)))
    groups, size, entity_of = Groups(), [1] * len(graph.records), graph.entity.tolist()
    risk: dict[int, float] = defaultdict(float)
    worst: dict[int, tuple[float, int]] = {}
    ends = zip(edges["left"].to_list(), edges["right"].to_list(), edges["type"].to_list(), doubts.tolist(), strict=True)
    for at, (left, right, kind, doubt) in enumerate(ends):
        a, b = groups.find(left), groups.find(right)
        if a == b:
            continue
        if kind == "MATCHES":  # a steward's link is in no doubt
            entity, expected = entity_of[left], doubt * size[a] * size[b]
            risk[entity] += expected
            worst[entity] = max(worst.get(entity, (0.0, 0)), (expected, at))
        groups.join(a, b)
        size[groups.find(a)] = size[a] + size[b]
    ranked = sorted(risk, key=lambda entity: (-risk[entity], entity))[:count]
    return [_hanging_on(graph, edges, worst[entity][1]) for entity in ranked]


def _hanging_on(graph: WholeGraph, by_strength: pl.DataFrame, at: int) -> Case:
    left, right, score, reason = by_strength.select("left", "right", "score", "reason").row(at)
    rows = np.flatnonzero(graph.entity == graph.entity[left])
    stronger = by_strength[:at]
    parts = graph.components(stronger.filter(graph.entity[stronger["left"].to_numpy()] == graph.entity[left]))
    left, right = sorted((left, right), key=lambda end: -np.sum(parts == parts[end]))
    groups = np.select([parts[rows] == parts[left], parts[rows] == parts[right]], [0, 1], -1)
    sides = [int(np.sum(groups == side)) for side in (0, 1)]
    return Case(rows, groups, [left, right], (left, right), {"score": score, "reason": reason, "sides": sides})


def held_apart(graph: WholeGraph) -> pl.DataFrame:
    """The best match of each two entities that the rule keeps apart, those that would be worst together first."""
    edges = graph.edges.filter(HELD_BACK)
    a, b = (graph.entity[edges[end].to_numpy()] for end in ("left", "right"))
    edges = edges.with_columns(
        low=pl.Series(np.minimum(a, b)),
        high=pl.Series(np.maximum(a, b)),
        pairs=pl.Series(graph.sizes[a] * graph.sizes[b]),
    )
    edges = edges.sort("pairs", "score", descending=True, maintain_order=True)
    return edges.unique(["low", "high"], keep="first", maintain_order=True)


def prevented(graph: WholeGraph, held: pl.DataFrame) -> list[Case]:
    cases, offered = [], graph.records["_entity_information"]
    for left, right, score in held.select("left", "right", "score").rows():
        # The thin record is in the richer entity, which it offers in vain to the other.
        thin, other = sorted((left, right), key=lambda end: -offered[end])
        rows = np.flatnonzero(np.isin(graph.entity, graph.entity[[thin, other]]))
        groups = (graph.entity[rows] != graph.entity[thin]).astype(int)
        facts = {
            "score": score,
            "sides": np.bincount(groups).tolist(),
            "thin": graph.records["_information"][thin],
            "other": offered[other],
        }
        cases.append(Case(rows, groups, [thin, other], (thin, other), facts))
    return cases
