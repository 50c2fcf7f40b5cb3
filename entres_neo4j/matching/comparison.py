"""What two records have in common, field by field and as a whole."""

from dataclasses import dataclass

import numpy as np

from entres_neo4j.matching.arrays import factorise, pack
from entres_neo4j.matching.fields import level_names, similarity
from entres_neo4j.matching.profiles import Profiles, WeighedColumn

# What is measured on the words of a wordy field, and on those of the whole record. Each lies between 0 and 1, but bits.
TEXT_MEASURES = ("words", "trigrams", "contained", "bits")
RECORD_MEASURES = ("words", "contained", "bits", "moved")


@dataclass(frozen=True)
class FieldEvidence:
    """For each pair: the level of similarity, or the number of levels where a value is missing; the bits of the
    commoner and of the rarer value; and for a wordy field a line for each of TEXT_MEASURES."""

    levels: np.ndarray
    commoner: np.ndarray
    rarer: np.ndarray
    text: np.ndarray | None


@dataclass(frozen=True)
class Evidence:
    """`record` has a line for each of RECORD_MEASURES."""

    fields: list[FieldEvidence]
    record: np.ndarray
    identical: np.ndarray

    def __len__(self) -> int:
        return len(self.identical)


def compare(profiles: Profiles, left: np.ndarray, right: np.ndarray) -> Evidence:
    compared = [_compare_field(column, left, right) for column in profiles.columns]
    words = profiles.words
    shared, cosine = words.overlap(left, right)
    contained = shared / np.minimum(words.totals[left], words.totals[right])
    moved = np.maximum(shared - sum(in_place for _, in_place in compared), 0)
    identical = profiles.table.content[left] == profiles.table.content[right]
    return Evidence([field for field, _ in compared], np.stack([cosine, contained, shared, moved]), identical)


def _compare_field(weighed: WeighedColumn, left: np.ndarray, right: np.ndarray) -> tuple[FieldEvidence, np.ndarray]:
    """Also gives the bits of the words that the two values share."""
    column, words = weighed.column, weighed.words
    left, right = column.codes[left], column.codes[right]
    low, high = np.minimum(left, right), np.maximum(left, right)
    present = high != column.missing
    equal = present & (low == high)
    unequal = np.flatnonzero(present & ~equal)
    firsts, codes = factorise(pack(low[unequal], high[unequal]))
    one, other = low[unequal[firsts]], high[unequal[firsts]]

    count = len(level_names(column.field))
    levels = np.int8(count) - equal.view(np.int8)
    if len(one):
        levels[unequal] = similarity(column.field, column.values.gather(one), column.values.gather(other))[codes]
    in_place = words.totals[low] * equal
    text = np.stack([equal, equal, equal, in_place]) if weighed.trigrams else None
    if len(one) and (weighed.trigrams or words.matrix.nnz > column.missing):
        shared, cosine = words.overlap(one, other)
        in_place[unequal] = shared[codes]
        if weighed.trigrams and text is not None:
            contained = shared / np.minimum(words.totals[one], words.totals[other])
            text[:, unequal] = np.stack([cosine, weighed.trigrams.overlap(one, other)[1], contained, shared])[:, codes]
    bits = weighed.bits[low], weighed.bits[high]
    return FieldEvidence(levels, np.minimum(*bits), np.maximum(*bits), text), in_place
