"""Vectorised measures over aligned pairs of clean values."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from rapidfuzz.distance import OSA, Postfix, Prefix
from rapidfuzz.process import cpdist

Mask = NDArray[np.bool_]
Counts = NDArray[np.int32]
Shares = NDArray[np.floating]

_ROMAN = r"x{0,3}(?:ix|iv|v?i{1,3}|v)|x{1,3}"
NUMBER = rf"[1-9][0-9]*|(?-u:\b)(?:{_ROMAN})(?-u:\b)"
# Edit distance takes time in proportion to this bound; no level asks about larger distances.
_MOST_EDITS = 24
# One slip in this many characters still reads as the same value.
_CHARACTERS_PER_TYPO = 10
# In anything shorter, one changed character makes another value ("ny", "nj").
_SHORTEST_WITH_TYPO = 4


class Overlap(NamedTuple):
    """Counts of distinct tokens: on both sides, on the side with fewer, and on the side with more."""

    shared: Counts
    fewer: Counts
    more: Counts

    @property
    def dice(self) -> Shares:
        return 2 * self.shared / np.maximum(self.fewer + self.more, 1)

    @property
    def contained(self) -> Mask:
        return (self.shared == self.fewer) & (self.shared > 0)

    @property
    def same(self) -> Mask:
        return (self.shared == self.more) & (self.shared > 0)


class Pairs:
    """Pairs of strings, held as all the left values followed by all the right ones. Each measure is taken once."""

    def __init__(self, both: pl.Series) -> None:
        self.both = both
        self.size = len(both) // 2

    @classmethod
    def of(cls, left: pl.Series, right: pl.Series) -> "Pairs":
        return cls(left.alias("").append(right))

    def halves(self, values: Any) -> tuple[Any, Any]:
        """The left and right parts of anything aligned with `both`."""
        return values[: self.size], values[self.size :]

    def among(self, chosen: Mask, test: Callable[["Pairs"], Mask]) -> Mask:
        """The chosen pairs that pass a test, which is spared the others."""
        passed = np.zeros(self.size, dtype=bool)
        if chosen.any():
            passed[chosen] = test(self.only(chosen))
        return passed

    def levels_among(self, chosen: Mask, compare: Callable[["Pairs"], dict[str, Mask]]) -> dict[str, Mask]:
        """Like `among`, for a whole comparison."""
        levels = {}
        for level, met in compare(self.only(chosen)).items() if chosen.any() else ():
            levels[level] = np.zeros(self.size, dtype=bool)
            levels[level][chosen] = met
        return levels

    def only(self, chosen: Mask) -> "Pairs":
        return Pairs(self.both.filter(pl.Series(np.concatenate([chosen, chosen]))))

    def without(self, pattern: str) -> "Pairs":
        return Pairs(self.both.str.replace_all(pattern, ""))

    def matches(self, pattern: str) -> tuple[Mask, Mask]:
        return self.halves(self.both.str.contains(pattern).to_numpy())

    def score(self, scorer: Callable[..., Any], **options: Any) -> Counts:
        return cpdist(*self.halves(self.strings), scorer=scorer, dtype=np.int32, workers=-1, **options)

    @cached_property
    def strings(self) -> list[str]:
        return self.both.to_list()

    @cached_property
    def equal(self) -> Mask:
        left, right = self.halves(self.both)
        return (left == right).to_numpy()

    @cached_property
    def lengths(self) -> tuple[Counts, Counts]:
        return self.halves(self.both.str.len_chars().to_numpy().astype(np.int32))

    @cached_property
    def shorter(self) -> Counts:
        return np.minimum(*self.lengths)

    @cached_property
    def longer(self) -> Counts:
        return np.maximum(*self.lengths)

    @cached_property
    def edits(self) -> Counts:
        """Characters added, dropped, changed or swapped; the longer length when they are too many to count."""
        edits = self.score(OSA.distance, score_cutoff=_MOST_EDITS)
        return np.where(edits > _MOST_EDITS, self.longer, edits)

    @cached_property
    def likeness(self) -> Shares:
        """The share of characters that need no edit."""
        return 1 - self.edits / np.maximum(self.longer, 1)

    @cached_property
    def typo(self) -> Mask:
        allowed = np.clip(self.longer // _CHARACTERS_PER_TYPO, 1, 3)
        return (self.edits <= allowed) & (self.longer >= _SHORTEST_WITH_TYPO)

    @cached_property
    def prefix(self) -> Counts:
        return self.score(Prefix.similarity)

    @cached_property
    def suffix(self) -> Counts:
        return self.score(Postfix.similarity)

    @cached_property
    def begins(self) -> Mask:
        """One value is the start of the other."""
        return self.prefix == self.shorter

    @cached_property
    def holds(self) -> Mask:
        """One value is some of the other's words, in a row. Cheaper than `words` where most values are one word."""
        nested = (self.edits == self.longer - self.shorter) & (self.edits > 1)
        return self.among(nested, lambda pairs: pairs.words.contained)

    @cached_property
    def numbers(self) -> tuple[Shares, Shares]:
        """The values as floats; NaN where they are no numbers."""
        return self.halves(self.both.cast(pl.Float64, strict=False).to_numpy())

    @cached_property
    def words(self) -> Overlap:
        if " " not in "".join(self.strings):
            one = np.ones(self.size, dtype=np.int32)
            return Overlap((self.edits == 0).astype(np.int32), one, one)
        return self.overlap(self.both.str.split(" "))

    def tokens(self, pattern: str) -> Overlap:
        return self.overlap(self.both.str.extract_all(pattern))

    def overlap(self, tokens: pl.Series) -> Overlap:
        """Compares lists of tokens as sets, by one sort of keys made of (pair, token's hash, side)."""
        owner = np.repeat(np.arange(2 * self.size, dtype=np.uint64), tokens.list.len().to_numpy())
        hashes = tokens.explode(empty_as_null=False).hash().to_numpy()
        side = owner >= self.size
        pair_bits = max(self.size.bit_length(), 1)
        pair = owner - side * np.uint64(self.size)
        keys = np.sort(pair << (64 - pair_bits) | hashes >> (pair_bits + 1) << 1 | side)
        keys = keys[np.append(True, keys[1:] != keys[:-1])] if len(keys) else keys
        pair_of = (keys >> (64 - pair_bits)).astype(np.intp)
        shared = np.bincount(pair_of[1:][keys[1:] ^ keys[:-1] == 1], minlength=self.size)
        right = np.bincount(pair_of[keys & 1 == 1], minlength=self.size)
        left = np.bincount(pair_of, minlength=self.size) - right
        return Overlap(
            *(counts.astype(np.int32) for counts in (shared, np.minimum(left, right), np.maximum(left, right)))
        )

    def numbers_conflict(self, chosen: Mask, pattern: str = NUMBER) -> Mask:
        """The chosen pairs in which each value holds a number that the other lacks."""

        def conflict(pairs: Pairs) -> Mask:
            numbers = pairs.tokens(pattern)
            # "910-000692" is "910000692", split in another place.
            left, right = pairs.halves(pairs.both.str.extract_all(f"[0-9]+|{pattern}").list.join(""))
            return (numbers.shared < numbers.fewer) & (left != right).to_numpy()

        return self.among(chosen, lambda close: close.among(np.logical_and(*close.matches(pattern)), conflict))
