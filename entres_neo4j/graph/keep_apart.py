"""Chooses the matches to set aside, so that what must stay apart does.

Matches are taken from the strongest down, and one that would join two groups that must not meet is set aside. That
is the weakest edge on each path between them. Ties go by key, so the choice depends on the stored graph alone.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

Edge = tuple[int, int]


class Groups:
    """Disjoint sets of records, each with the groups and the values that it excludes."""

    def __init__(self, apart: Iterable[Edge] = (), marks: dict[int, dict[Any, Any]] | None = None) -> None:
        self._parent: dict[int, int] = {}
        self._marks = marks or {}  # two groups with different values under one name cannot join
        self._enemies: dict[int, set[int]] = defaultdict(set)
        for a, b in apart:
            self._enemies[a].add(b)
            self._enemies[b].add(a)

    def find(self, record: int) -> int:
        parent = self._parent
        while (above := parent.get(record, record)) != record:
            parent[record] = parent.get(above, above)
            record = parent[record]
        return record

    def join(self, a: int, b: int) -> str | None:
        """Joins the records' groups, or returns what forbids it."""
        a, b = self.find(a), self.find(b)
        if a == b:
            return None
        if b in self._enemies[a]:
            return "decision"
        ours, theirs = self._marks.get(a, {}), self._marks.get(b, {})
        for name, value in theirs.items():
            if ours.get(name, value) != value:
                return "identifier" if isinstance(name, int) else "source"
        if len(self._enemies[a]) < len(self._enemies[b]):
            a, b = b, a
        self._parent[b] = a
        self._marks[a] = ours | theirs
        for enemy in self._enemies.pop(b):
            self._enemies[enemy].remove(b)
            self._enemies[enemy].add(a)
            self._enemies[a].add(enemy)
        return None


class Constraints:
    """The matches, decisions, sources and identifiers of some whole components, from resolve/constraints.cypher."""

    def __init__(self, rows: list[list[Any]], *, one_per_source: bool) -> None:
        key = {row[0]: row[1] for row in rows}
        self.links: list[Edge] = []
        self.stored_aside: dict[Edge, str] = {}
        self._apart: list[Edge] = []
        self._marks: dict[int, dict[Any, Any]] = {}
        ranked = []
        for number, own_key, source, identifiers, matches, verdicts in rows:
            self._marks[number] = {at: value for at, value in enumerate(identifiers or ()) if value}
            if one_per_source:
                self._marks[number][source] = number
            for other, score, aside in matches:
                ranked.append((-score, *sorted((own_key, key[other])), (number, other)))
                if aside:
                    self.stored_aside[number, other] = aside
            for other, linked in verdicts:
                if other in key:  # one in another component is apart already
                    (self.links if linked else self._apart).append((number, other))
        self._edges = [entry[-1] for entry in sorted(ranked)]

    def aside_for_sources_and_identifiers(self) -> dict[Edge, str]:
        """These hold before propagation, and yield to links."""
        groups = Groups(self._apart, dict(self._marks))
        return {edge: reason for edge in self._edges if (reason := groups.join(*edge))}

    def aside_for_decisions(self, entity_of: dict[int, int], aside: dict[Edge, str]) -> dict[Edge, str]:
        """More matches to set aside, inside those entities that hold both records of an unlink."""
        broken = [(a, b) for a, b in self._apart if entity_of[a] == entity_of[b]]
        entities = {entity_of[a] for a, _ in broken}
        groups = Groups(broken)
        for link in self.links:
            groups.join(*link)
        inside = (e for e in self._edges if entity_of[e[0]] == entity_of[e[1]] in entities and e not in aside)
        return {edge: reason for edge in inside if (reason := groups.join(*edge))}
