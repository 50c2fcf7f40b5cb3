"""Stewards' decisions: which is in force on each pair of records, and whether they can all hold."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

import polars as pl

from entres_neo4j.graph.journal import Step, steps
from entres_neo4j.graph.project import Project

Pair = tuple[str, str]


class Decision(NamedTuple):
    """A `link` or `unlink` between one record and each of some others, by key."""

    id: str
    kind: str
    record: str
    others: list[str]
    by: str
    at: str
    undone_by: str | None = None
    undone_at: str | None = None

    @property
    def pairs(self) -> list[Pair]:
        return [(min(self.record, other), max(self.record, other)) for other in self.others]

    def __str__(self) -> str:
        others = self.others[0] if len(self.others) == 1 else f"and {len(self.others)} others"
        return f"{self.id} ({self.kind} {self.record} {others})"


def now() -> str:
    """The time as Neo4j spells it, so that a decision reads the same before and after it is stored."""
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%f").rstrip("0").rstrip(".") + "Z"


def stored(project: Project) -> list[Decision]:
    """Every decision, oldest first."""

    def read() -> list[Decision]:
        return oldest_first(project.reader.run("decisions/list")["rows"] if project.state.decisions else [])

    return project.cached("decisions", project.state.decisions_id, read)


def oldest_first(rows: Iterable[Sequence[Any]]) -> list[Decision]:
    return sorted((Decision(*row) for row in rows), key=lambda decision: int(decision.id[1:]))


def in_force(decisions: Iterable[Decision]) -> dict[Pair, Decision]:
    """The latest decision on each pair that has not been undone."""
    return {pair: decision for decision in decisions if not decision.undone_at for pair in decision.pairs}


def conflict(verdicts: dict[Pair, Decision]) -> list[Decision]:
    """An unlink and the chain of links that joins its records all the same; empty when all can hold."""
    linked: dict[str, list[tuple[str, Decision]]] = defaultdict(list)
    for (a, b), decision in verdicts.items():
        if decision.kind == "link":
            linked[a].append((b, decision))
            linked[b].append((a, decision))
    root: dict[str, str] = {}
    for start in list(linked):
        if start not in root:
            root |= dict.fromkeys(_walk(linked, start), start)
    for (a, b), decision in verdicts.items():
        if decision.kind == "unlink" and root.get(a, a) == root.get(b, b):
            chain, came_from = [decision], _walk(linked, a)
            while step := came_from[b]:
                b = step[0]
                chain.append(step[1])
            return chain
    return []


def _walk(linked: dict[str, list[tuple[str, Decision]]], start: str) -> dict[str, tuple[str, Decision] | None]:
    came_from: dict[str, tuple[str, Decision] | None] = {start: None}
    frontier = [start]
    for record in frontier:
        for other, decision in linked[record]:
            if other not in came_from:
                came_from[other] = record, decision
                frontier.append(other)
    return came_from


def applying(pairs: Iterable[Pair], verdicts: dict[Pair, Decision]) -> list[Step]:
    """Steps that give these pairs the relationship of the decision in force on them, if any."""
    rows = [(*pair, *((found.kind, found.id) if (found := verdicts.get(pair)) else (None, None))) for pair in pairs]
    schema = dict.fromkeys(["left", "right", "kind", "decision"], pl.String)
    return steps("decisions/apply", pl.DataFrame(rows, schema=schema, orient="row"))


def waking(project: Project, keys: pl.Series) -> list[Step]:
    """Steps that wake the dormant decisions on records that are coming back."""
    verdicts = in_force(stored(project))
    if not verdicts:
        return []
    back = set(keys.filter(keys.is_in(list({key for pair in verdicts for key in pair}))))
    return applying([pair for pair in verdicts if not back.isdisjoint(pair)], verdicts)
