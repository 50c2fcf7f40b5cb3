"""What two records have in common, field by field and as a whole."""

from dataclasses import dataclass

import numpy as np

from entres_neo4j.matching.arrays import factorise, pack
from entres_neo4j.matching.fields import similarity
from entres_neo4j.matching.fields.kind import TYPO
from entres_neo4j.matching.grades import CONFLICT_OVERLAP, OTHER_CODE_GRADE, OVERLAPS, Scale, scale_of
from entres_neo4j.matching.profiles import Overlap, Profiles, WeighedColumn
from entres_neo4j.matching.schema import TEXTUAL

ROUNDING = 0.01  # bits
MOVED_SHARE = 0.8  # of a value's bits, which the other record must hold for the value to count as found there
MOVED_BITS = 3.0  # fewer bits than this are shared across columns by chance


@dataclass(frozen=True)
class FieldEvidence:
    """For each pair: its grade on the field's scale, the bits of the commoner value, and for a wordy field the lines
    of `_measures` with one more for the cosine of the values' trigrams."""

    scale: Scale
    grades: np.ndarray
    bits: np.ndarray
    text: np.ndarray | None

    @property
    def conflicts(self) -> np.ndarray:
        return np.append(self.scale.conflict, False)[self.grades]

    @property
    def agrees(self) -> np.ndarray:
        return np.append(~self.scale.conflict, False)[self.grades]


@dataclass(frozen=True)
class Evidence:
    """`record` has the lines of `_measures`, for all words of the two records. The first is their cosine."""

    fields: list[FieldEvidence]
    record: np.ndarray

    def __len__(self) -> int:
        return self.record.shape[1]


def compare(profiles: Profiles, left: np.ndarray, right: np.ndarray) -> Evidence:
    overlap = profiles.words.overlap(left, right)
    in_place = np.zeros(len(left), np.float32)
    fields = [_compare_field(column, left, right, in_place) for column in profiles.columns]
    crossed = np.flatnonzero(overlap.bits - in_place > MOVED_BITS)
    if len(crossed):
        _regrade_moved(profiles, fields, crossed, left[crossed], right[crossed])
    return Evidence(fields, np.stack(_measures(overlap)))


def _measures(overlap: Overlap) -> list[np.ndarray]:
    """An overlap as numbers of about unit size."""
    amounts = (overlap.bits, overlap.same_codes, overlap.other_codes)
    return [overlap.cosine, overlap.contained, *(np.sqrt(np.maximum(bits.round(2), 0)) / 5 for bits in amounts)]


def _compare_field(weighed: WeighedColumn, left: np.ndarray, right: np.ndarray, in_place: np.ndarray) -> FieldEvidence:
    """Adds the bits of the words that the two values share to `in_place`."""
    column, words = weighed.column, weighed.words
    scale = scale_of(column.field, column.wordy)
    left, right = column.codes[left], column.codes[right]
    low, high = np.minimum(left, right), np.maximum(left, right)
    present = high != column.missing
    equal = present & (low == high)
    grades = np.where(equal, np.int8(scale.equal), np.int8(scale.missing))
    shared, text = words.totals[low] * equal, None
    if weighed.trigrams:
        whole = equal.astype(np.float32)
        text = np.stack([*_measures(Overlap(shared, whole, whole, words.code_bits[low] * whole, 0 * whole)), whole])

    unequal = np.flatnonzero(present & ~equal)
    if len(unequal):
        firsts, codes = factorise(pack(low[unequal], high[unequal]))
        one, other = low[unequal[firsts]], high[unequal[firsts]]
        found = scale.of_level[similarity(column.field, column.values.gather(one), column.values.gather(other))]
        if weighed.trigrams or words.matrix.nnz > column.missing:
            overlap = words.overlap(one, other)
            shared[unequal] = overlap.bits[codes]
            if weighed.trigrams and text is not None:
                trigrams = weighed.trigrams.overlap(one, other).cosine
                text[:, unequal] = np.stack([*_measures(overlap), trigrams])[:, codes]
                found = _grade_texts(scale, found, overlap, trigrams)
        grades[unequal] = found[codes]
    in_place += shared
    return FieldEvidence(scale, grades, np.minimum(weighed.bits[low], weighed.bits[high]), text)


def _grade_texts(scale: Scale, by_type: np.ndarray, words: Overlap, trigrams: np.ndarray) -> np.ndarray:
    """The grades of wordy values. `by_type` is -1 where the field's type leaves it to their overlap."""
    if not scale.overlap.any():
        return by_type
    # Containment counts half: it finds a name inside a longer one, but also a brand inside each of its products.
    alike = (words.cosine + trigrams + words.contained / 2) / 2.5
    grades = np.where(by_type < 0, np.searchsorted(OVERLAPS[1:-1], alike), by_type)
    other_codes = words.other_codes > ROUNDING
    other_model = (by_type < 0) & (alike >= CONFLICT_OVERLAP) & (words.other_codes > words.same_codes)
    # A slip inside a model number makes another model.
    return np.where(other_codes & (other_model | (by_type == scale.names.index(TYPO))), OTHER_CODE_GRADE, grades)


def _regrade_moved(
    profiles: Profiles, fields: list[FieldEvidence], pairs: np.ndarray, left: np.ndarray, right: np.ndarray
) -> None:
    """Where values conflict or one is missing, looks for them in the other record's other columns.

    So that no word counts twice, only the record that gains more has its values graded as moved. Where the other's
    were found, the field counts as missing.
    """
    ones, others = np.concatenate([left, right]), np.concatenate([right, left])
    gains = np.zeros((len(fields), len(ones)), np.float32)
    for weighed, found, gain in zip(profiles.columns, fields, gains, strict=True):
        codes, words = weighed.column.codes, weighed.words
        open_pairs = np.append(found.scale.conflict, True)[found.grades[pairs]]
        asked = np.flatnonzero(np.tile(open_pairs, 2) & (codes[ones] != weighed.column.missing))
        if weighed.column.field.kind in TEXTUAL and len(asked):
            own, other = codes[ones[asked]], others[asked]
            elsewhere = (
                words.matrix[own].multiply(profiles.words.matrix[other] > words.matrix[codes[other]]) @ words.bits
            )
            moved = (elsewhere >= MOVED_SHARE * words.totals[own]) & (elsewhere > MOVED_BITS)
            gain[asked] = np.minimum(elsewhere, weighed.bits[own]) * moved
    of_left, of_right = np.split(gains, 2, axis=1)
    chosen = np.where(of_left.sum(axis=0) >= of_right.sum(axis=0), of_left, of_right)
    for found, gain, either in zip(fields, chosen, of_left + of_right, strict=True):
        found.grades[pairs[either > 0]] = found.scale.missing
        found.grades[pairs[gain > 0]] = found.scale.moved
        found.bits[pairs[gain > 0]] = gain[gain > 0]
