"""A table with the bits of everything in it: all that keys and scores are computed from."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from entres_neo4j.matching.arrays import factorise, pack, places_in_runs, unpack
from entres_neo4j.matching.frequencies import Frequencies
from entres_neo4j.matching.table import Bags, Column, Table
from entres_neo4j.matching.tokens import is_code

INFORMATION_STEP = 16  # parts of a bit; rounding keeps the order of records the same on every machine
FILLED_SHARE = 0.75  # of the fields; a few blanks leave a record complete enough
UNUSUAL_BITS = 4  # so chance would repeat such a record in one table of sixteen


class Overlap(NamedTuple):
    """For pairs of sets: the bits that they share; their cosine; the share of the poorer set's bits that the other
    holds; the shared bits of words with digits in them; and how many such bits each set has that the other lacks."""

    bits: np.ndarray
    cosine: np.ndarray
    contained: np.ndarray
    same_codes: np.ndarray
    other_codes: np.ndarray


class WeighedBags:
    """Sets of tokens, with the bits of each token, and for each set their sum and the root of their squares."""

    def __init__(self, bags: Bags, powers: np.ndarray) -> None:
        self.matrix, self.hashes = bags.matrix, bags.hashes
        self.bits, self._powers = powers[:, 0], powers
        self.totals, squares, self.code_bits = np.maximum(self.matrix @ self._powers, 1e-6).T.copy()
        self.lengths = np.sqrt(squares)

    def overlap(self, left: np.ndarray, right: np.ndarray) -> Overlap:
        shared, squares, codes = (self.matrix[left].multiply(self.matrix[right]) @ self._powers).T
        cosine = squares / (self.lengths[left] * self.lengths[right])
        contained = shared / np.minimum(self.totals[left], self.totals[right])
        return Overlap(
            shared, cosine, contained, codes, np.minimum(self.code_bits[left], self.code_bits[right]) - codes
        )


class WeighedColumn:
    def __init__(self, column: Column, frequencies: Frequencies, words: WeighedBags) -> None:
        self.column = column
        # A value is evidence only when two records hold it, whatever was counted before the second came.
        self.bits = np.append(np.minimum(frequencies.bits(column.hashes), frequencies.shared_bits), np.float32(0))
        self.words = words
        self.trigrams = WeighedBags(column.trigrams, _powers(column.trigrams, frequencies)) if column.trigrams else None


@dataclass(frozen=True)
class Profiles:
    table: Table
    frequencies: Frequencies
    columns: list[WeighedColumn]
    words: WeighedBags

    @classmethod
    def of(cls, table: Table, frequencies: Frequencies) -> "Profiles":
        powers = _powers(table.words, frequencies)
        columns = [
            WeighedColumn(column, frequencies, WeighedBags(words, powers))
            for column, words in zip(table.columns, table.column_words, strict=True)
        ]
        return cls(table, frequencies, columns, WeighedBags(table.words, powers))

    def __len__(self) -> int:
        return len(self.table)

    @cached_property
    def information(self) -> np.ndarray:
        """The bits of each record's words. A word that two columns repeat counts once."""
        return np.round(self.words.totals.astype(np.float64) * INFORMATION_STEP) / INFORMATION_STEP

    @cached_property
    def precedence(self) -> np.ndarray:
        """A number that puts the richest records first. Ties go by content, then by key, never by position."""
        poverty = np.maximum(2**17 - 1 - self.information * INFORMATION_STEP, 0).astype(np.uint64)
        content, key = self.table.content >> np.uint64(39), self.table.keys >> np.uint64(42)
        return poverty << np.uint64(47) | content << np.uint64(22) | key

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

    @cached_property
    def sources(self) -> np.ndarray:
        """A small number for each record's source."""
        return factorise(self.table.sources)[1]

    @cached_property
    def informative(self) -> np.ndarray:
        """Whether a record says enough for an identical one to be the same thing.

        It does if it fills most fields, or if chance would hardly give two such records in a table of this size.
        """
        filled, bits = np.zeros(len(self), np.int8), np.zeros(len(self), np.float32)
        for weighed in self.columns:
            filled += weighed.column.codes != weighed.column.missing
            bits += weighed.bits[weighed.column.codes]
        unusual = np.maximum(bits, self.information) >= np.log2(self.frequencies.records) + UNUSUAL_BITS
        return unusual | (filled >= max(FILLED_SHARE * len(self.columns), 1))

    @cached_property
    def copies(self) -> np.ndarray:
        """For an informative record, how many identical ones come before it."""
        contents, ranks = unpack(np.sort(pack(factorise(self.table.content)[1], self.ranks)))
        copies = np.empty(len(self), np.int32)
        copies[self.order[ranks]] = places_in_runs(contents)
        return copies * self.informative

    def identical(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """Whether each pair is of identical, informative records."""
        return (self.table.content[left] == self.table.content[right]) & self.informative[left]


def _powers(bags: Bags, frequencies: Frequencies) -> np.ndarray:
    bits = frequencies.bits(bags.hashes)
    return np.column_stack([bits, bits**2, bits * is_code(bags.hashes)])
