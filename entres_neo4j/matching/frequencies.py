"""How many records hold each value and token, and so how many bits it carries."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from entres_neo4j.matching.arrays import factorise, from_text, run_heads, runs, shorten, to_text
from entres_neo4j.matching.schema import TEXTUAL
from entres_neo4j.matching.table import Bags, Table

MOST_ENTRIES = 500_000  # 3 MB as text, which loads in milliseconds
UNSEEN_RECORDS = 32  # what one record of a tiny table holds is rarer than the table can show
CROWD_THINNING = 16  # one in this many of a crowd counts as a record
STEPS_IN_A_BIT = 8  # counts are stored as logarithms, in one byte


@dataclass(frozen=True)
class Frequencies:
    """The counts of whatever several distinct records hold, under 32-bit hashes. What one alone holds is left out.

    `unlisted` is the count assumed for the rest: 1, or more when there was no room for the smallest counts.
    """

    records: int
    hashes: np.ndarray
    steps: np.ndarray
    unlisted: float

    @classmethod
    def from_counts(cls, counts: pl.DataFrame, records: int) -> "Frequencies":
        """From the rows that `count_tokens` gave for every part of a table, and the number of distinct records."""
        order = np.argsort(counts["token"].to_numpy())
        tokens = counts["token"].to_numpy()[order]
        starts = runs(tokens)[0]
        totals = np.add.reduceat(counts["count"].to_numpy()[order], starts) if len(starts) else np.zeros(0)
        left_out = 1 if len(totals) <= MOST_ENTRIES else max(1, np.partition(totals, -MOST_ENTRIES)[-MOST_ENTRIES])
        kept = totals > left_out
        hashes, steps = shorten(tokens[starts[kept]]), np.round(np.log2(totals[kept]) * STEPS_IN_A_BIT)
        heads = run_heads(hashes)
        return cls(max(records, 1), hashes[heads], steps[heads].astype(np.uint8), (1 + float(left_out)) / 2)

    @property
    def most_bits(self) -> float:
        """The bits of anything unlisted."""
        return float(np.float32(np.log2((self.records + UNSEEN_RECORDS) / self.unlisted)))

    @property
    def shared_bits(self) -> np.float32:
        """The bits of what just two records hold."""
        return np.float32(self.most_bits - (self.unlisted < 2))

    def bits(self, hashes: np.ndarray) -> np.ndarray:
        bits = np.full(len(hashes), self.most_bits, np.float32)
        if len(self.hashes):
            short = shorten(hashes)
            places = np.minimum(np.searchsorted(self.hashes, short), len(self.hashes) - 1)
            listed = self.hashes[places] == short
            bits[listed] = np.maximum(np.log2(self.records + 1) - self.steps[places[listed]] / STEPS_IN_A_BIT, 0.05)
        return bits

    def to_dict(self) -> dict[str, Any]:
        arrays = {"hashes": to_text(self.hashes, "<u4"), "steps": to_text(self.steps, "u1")}
        return {"records": self.records, "unlisted": self.unlisted, **arrays}

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> "Frequencies":
        hashes, steps = from_text(stored["hashes"], "<u4"), from_text(stored["steps"], "u1")
        return cls(stored["records"], hashes, steps, stored["unlisted"])


def count_tokens(table: Table) -> tuple[pl.DataFrame, int]:
    """Rows of token and count, and the number of distinct records.

    Identical records count once. So the results for parts of a table add up, if equal `content` is in one part.
    """
    weights = np.zeros(len(table), np.float32)
    weights[factorise(table.content)[0]] = 1
    weights[table.crowded] = 0
    # A few of a crowd still count as records, or its values would be common in a table that holds little else.
    records = int(weights.sum(dtype=np.float64)) + int((table.crowded & (table.content % CROWD_THINNING == 0)).sum())
    found = [_count(table.words, weights)]
    for column in table.columns:
        holders = np.bincount(column.codes, weights, column.missing + 1)
        if column.field.kind in TEXTUAL:  # any other value is its own word
            found.append((column.hashes, holders[:-1]))
        if column.trigrams:
            found.append(_count(column.trigrams, holders))
        found += [(hint, holders[:-1]) for hint in column.hints]
    hashes, counts = map(np.concatenate, zip(*found, strict=True))
    return pl.DataFrame({"token": hashes, "count": counts.astype(np.float64)}), records


def _count(bags: Bags, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return bags.hashes, weights @ bags.matrix
