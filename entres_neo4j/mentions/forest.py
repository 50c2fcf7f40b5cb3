"""A method's findings as a forest of mentions, and the few pairs that carry it into the graph.

Each mention points at one that says at least as much, so an entity spreads down a tree and never up through a thin
mention. Mentions are known by their row.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import polars as pl

LINKED_BITS = 128.0  # a knowledge-base URI identifies its thing; no name carries as much
PAIR_COLUMNS = {"left": pl.UInt32, "right": pl.UInt32, "score": pl.Float64, "match": pl.Boolean, "reason": pl.String}


@dataclass(frozen=True, slots=True)
class Evidence:
    score: float  # log2 odds
    reason: str  # for people; quotes no document


SAME_URI = Evidence(30.0, "the same knowledge-base URI")
SPARE = "both match a third mention"


@dataclass
class Forest:
    bits: list[float]  # what each mention's own text carries
    parents: dict[int, tuple[int, Evidence]] = field(default_factory=dict)
    near_misses: list[tuple[int, int, Evidence]] = field(default_factory=list)

    def attach(self, child: int, parent: int, evidence: Evidence) -> None:
        self.parents[child] = (parent, evidence)

    def doubt(self, one: int, other: int, evidence: Evidence) -> None:
        self.near_misses.append((one, other, evidence))

    def ancestors(self, row: int) -> list[int]:
        """From the parent up to the root."""
        path = []
        while row in self.parents:
            row = self.parents[row][0]
            path.append(row)
        return path

    def root(self, row: int) -> int:
        return [row, *self.ancestors(row)][-1]

    def follow_links(self, uris: Sequence[str | None]) -> None:
        """Regrows the trees so that each URI has exactly one. A mention with none follows the nearest with one."""
        linked = {row: uri for row, uri in enumerate(uris) if uri}
        front, reached = dict(linked), set(linked)
        turned: dict[int, tuple[int, Evidence]] = {}
        while front:
            claims = defaultdict(list)
            for row in front:
                if row in self.parents and self.parents[row][0] not in reached:
                    claims[self.parents[row][0]].append(row)
            for parent, rows in claims.items():
                votes = Counter(front[row] for row in rows)
                child = max(rows, key=lambda row: (self.parents[row][1].score, votes[front[row]]))
                turned[parent] = (child, self.parents[child][1])
                self.bits[parent] = LINKED_BITS
            front = {parent: front[turned[parent][0]] for parent in claims}
            reached.update(front)
        self.parents |= turned
        firsts: dict[str, int] = {}
        for row, uri in linked.items():
            self.bits[row] = LINKED_BITS
            self.parents.pop(row, None)
            if firsts.setdefault(uri, row) != row:
                self.attach(row, firsts[uri], SAME_URI)

    def information(self) -> list[float]:
        """A slip or an acronym is rarer than the name it stands for, but says no more."""
        rows = range(len(self.bits))
        return [round(min(self.bits[at] for at in (row, *self.ancestors(row))), 2) for row in rows]

    def pairs(self) -> pl.DataFrame:
        """Each mention with its parent, and with a spare, so that a tree stays connected without any one mention."""
        information = self.information()
        heirs: dict[int, int] = {}
        for child in sorted(self.parents, key=lambda row: (-information[row], row)):
            heirs.setdefault(self.parents[child][0], child)
        found = [(child, parent, evidence, True) for child, (parent, evidence) in self.parents.items()]
        for child, (parent, evidence) in self.parents.items():
            spare, second = self.parents.get(parent) or (heirs[parent], self.parents[heirs[parent]][1])
            if spare != child:
                found.append((child, spare, Evidence(min(evidence.score, second.score) / 2, SPARE), True))
        found += [(a, b, evidence, False) for a, b, evidence in self.near_misses if self.root(a) != self.root(b)]
        rows = [(min(a, b), max(a, b), float(e.score), match, e.reason) for a, b, e, match in found]
        pairs = pl.DataFrame(rows, schema=PAIR_COLUMNS, orient="row")
        return pairs.unique(["left", "right"], keep="first", maintain_order=True).sort("left", "right")
