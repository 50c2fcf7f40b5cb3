"""The grades of agreement between two values of a field, and what is believed of each before seeing any data."""

from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np

from entres_neo4j.matching.fields import Field, level_names
from entres_neo4j.matching.fields.kind import EQUAL, NUMBER_DIFFERS, TYPO

MOVED = "found in another column"
OTHER_CODE = "alike, but with other codes or model numbers"
OVERLAPS = (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1)
OTHER_CODE_GRADE = len(OVERLAPS) - 1
CONFLICT_OVERLAP = 0.4  # values that overlap less than this name different things
EVEN_OVERLAP = 0.75  # with nothing else to go by, two texts that overlap this much are as likely one thing as two
BITS_PER_OVERLAP = 16  # so a tenth more overlap triples the odds
SURE_ALONE = 4.0  # the log2 odds that an equal value can give alone
TYPO_ALONE = 1.0  # and a short one a typo apart, which is often another word
NEAR_RARITY = 0.6  # the share of a value's bits that a near one carries: rare values have rare neighbours
# The levels of field types that speak of two different things, not of one thing written in two ways.
CONFLICTS = (
    OTHER_CODE,
    *("different", NUMBER_DIFFERS, "a little alike", "a few words shared", "some words shared"),
    *("the same first letter", "alike, but another name", "only the given name agrees", "only the surname agrees"),
    *("the same street, another number", "the same area and exchange", "only the domain agrees", "within a year"),
    *("the same first two characters", "the same first three characters"),
)
# What these levels say of two texts is more than their overlap shows.
SAME_AS = {"the same street, another number": NUMBER_DIFFERS, "the same words in another order": TYPO}


@dataclass(frozen=True)
class Scale:
    """The grades of one field. A missing value has the grade after the last of these.

    of_level: the grade for each level of the field's type, or -1 where the overlap of the two texts decides.
    overlap: how alike two texts of a grade are, or 0 where the grade does not say.
    conflict: whether a grade speaks of different things.
    belief: how often matches have each grade.
    ceiling: the most log2 odds of a match that a grade gives alone.
    rarity: how much of a value's bits count for a grade: all for equal values, some for near ones.
    """

    names: tuple[str, ...]
    of_level: np.ndarray
    overlap: np.ndarray
    conflict: np.ndarray
    belief: np.ndarray
    ceiling: np.ndarray
    rarity: np.ndarray

    @property
    def missing(self) -> int:
        return len(self.names)

    @property
    def equal(self) -> int:
        return len(self.names) - 2

    @property
    def moved(self) -> int:
        return len(self.names) - 1


@cache
def scale_of(field: Field, wordy: bool) -> Scale:
    levels = level_names(field)
    if wordy and field.kind != "person":
        levels = [SAME_AS.get(level, level) for level in levels]
        names = [f"{low:.0%} to {high:.0%} alike" for low, high in pairwise(OVERLAPS)]
        names += [OTHER_CODE, NUMBER_DIFFERS, TYPO, EQUAL, MOVED]
        overlap = np.array([*np.convolve(OVERLAPS, [0.5, 0.5], "valid"), 0, 0, 1, 0, 0])
    else:
        names = [*levels, MOVED]
        overlap = np.zeros(len(names))
    conflict = np.isin(names, CONFLICTS) | ((overlap > 0) & (overlap < CONFLICT_OVERLAP))
    ceiling = np.where(conflict, -SURE_ALONE, np.where(np.array(names) == TYPO, TYPO_ALONE, 0))
    ceiling = np.where(overlap > 0, (overlap - EVEN_OVERLAP) * BITS_PER_OVERLAP, ceiling)
    rarity = np.where(conflict | ((overlap > 0) & (overlap < 1)), 0, NEAR_RARITY)
    # Matches mostly agree, and conflict about one time in twenty.
    belief = np.where(conflict, 0.05 / conflict.sum(), 0.25 / max((~conflict).sum() - 2, 1))
    ceiling[-2:], rarity[-2:], belief[-2:] = (SURE_ALONE, -SURE_ALONE), 1, (0.7, 0.01)
    of_level = np.array([names.index(level) if level in names else -1 for level in levels], np.int8)
    return Scale(tuple(names), of_level, overlap, conflict, belief / belief.sum(), ceiling, rarity)
