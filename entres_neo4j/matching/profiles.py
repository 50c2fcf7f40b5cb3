"""A table with the bits of everything in it: all that keys and scores are computed from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from entres_neo4j.matching.arrays import mix
from entres_neo4j.matching.frequencies import Frequencies
from entres_neo4j.matching.table import Bags, Column, Table

INFORMATION_STEP = 64  # parts of a bit; rounding keeps the order of records the same on every machine


class WeighedBags:
    """Sets of tokens, with the bits of each token, and for each set their sum and the root of their squares."""

    def __init__(self, bags: Bags, frequencies: Frequencies) -> None:
        self.matrix, self.hashes = bags.matrix, bags.hashes
        self.bits = frequencies.bits(bags.hashes)
        self._powers = np.column_stack([self.bits, self.bits**2])
        self.totals, squares = np.maximum(self.matrix @ self._powers, 1e-6).T
        self.lengths = np.sqrt(squares)

    def overlap(self, left: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The bits that each pair of sets shares, and the cosine between the two."""
        shared, squares = (self.matrix[left].multiply(self.matrix[right]) @ self._powers).T
        return shared, squares / (self.lengths[left] * self.lengths[right])


class WeighedColumn:
    def __init__(self, column: Column, frequencies: Frequencies) -> None:
        self.column = column
        self.bits = np.append(frequencies.bits(column.hashes), np.float32(0))
        self.words = WeighedBags(column.words, frequencies)
        self.trigrams = WeighedBags(column.trigrams, frequencies) if column.trigrams else None


@dataclass(frozen=True)
class Profiles:
    table: Table
    frequencies: Frequencies
    columns: list[WeighedColumn]
    words: WeighedBags

    @classmethod
    def of(cls, table: Table, frequencies: Frequencies) -> "Profiles":
        columns = [WeighedColumn(column, frequencies) for column in table.columns]
        return cls(table, frequencies, columns, WeighedBags(table.words, frequencies))

    def __len__(self) -> int:
        return len(self.table)

    @cached_property
    def information(self) -> np.ndarray:
        """The bits of each record's words. A word that two columns repeat counts once."""
        return np.round(self.words.totals.astype(np.float64) * INFORMATION_STEP) / INFORMATION_STEP

    @cached_property
    def precedence(self) -> np.ndarray:
        """A number that puts the richest records first. Ties go by content, then by key, never by position."""
        poverty = np.maximum(2**20 - 1 - self.information * INFORMATION_STEP, 0).astype(np.uint64)
        content = self.table.content >> np.uint64(48)
        return poverty << np.uint64(44) | content << np.uint64(28) | mix(self.table.names) >> np.uint64(36)

    @cached_property
    def order(self) -> np.ndarray:
        """The rows by precedence."""
        return np.argsort(self.precedence).astype(np.int32)

    @cached_property
    def ranks(self) -> np.ndarray:
        """Each row's place in `order`."""
        ranks = np.empty(len(self), np.int32)
        ranks[self.order] = np.arange(len(self), dtype=np.int32)
        return ranks
