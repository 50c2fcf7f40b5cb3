"""Three kinds of pair, and how likely each is to show some evidence: matches, strangers and relatives.

Matches against strangers is the Fellegi-Sunter model. Alone, it takes neighbours, colleagues or the products of one
brand for matches, since they agree in several fields at once. Classes of relatives explain such pairs instead: they
may agree in anything, but in what names a thing they agree only by chance.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np

from entres_neo4j.matching.comparison import Evidence, FieldEvidence

TIERS = np.arange(56) / 2  # a value's bits are counted in half bits
FEWEST_STRANGERS = 0.3  # the share of a value's holders that may be other things, however rare it is
EQUAL_GRADE = -2


def cells_of(found: FieldEvidence) -> np.ndarray:
    """A pair's grade and the rarity of its values, as one number."""
    return found.grades.astype(np.intp) * len(TIERS) + np.minimum(found.bits * 2 + 0.5, len(TIERS) - 1).astype(np.intp)


def tilts(rarity: np.ndarray, kin: float) -> np.ndarray:
    """What a value's rarity multiplies the evidence by, for each grade and tier.

    Of the records that hold an equal value, the share `kin` of the table are the thing's own, and so no coincidence.
    """
    found = np.exp2(rarity[:, None] * TIERS)
    found[EQUAL_GRADE] /= np.maximum(1 - kin * np.exp2(TIERS), FEWEST_STRANGERS) ** rarity[EQUAL_GRADE]
    return found


@dataclass(frozen=True)
class Ratios:
    """How much likelier than strangers each class is to show a grade of one field, in values of some bits:

    chance[class] + own[class, grade] * tilts(rarity, kin)[grade, bits]
    """

    chance: np.ndarray
    own: np.ndarray
    rarity: np.ndarray
    kin: float
    usual_bits: float

    @cached_property
    def bits(self) -> np.ndarray:
        """Log2 of the ratio, by class and cell. A missing value is no evidence."""
        ratios = self.chance[:, None, None] + self.own[:, :, None] * tilts(self.rarity, self.kin)
        return np.pad(np.log2(ratios), ((0, 0), (0, 1), (0, 0))).reshape(len(ratios), -1).astype(np.float32)

    def to_dict(self) -> dict[str, Any]:
        return {name: np.asarray(value).tolist() for name, value in asdict(self).items()}

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> "Ratios":
        return cls(
            np.array(stored["chance"]),
            np.array(stored["own"]),
            np.array(stored["rarity"]),
            stored["kin"],
            stored["usual_bits"],
        )


@dataclass(frozen=True)
class Mixture:
    """The first class is the matches; the others are relatives. `priors` are their log2 odds against strangers."""

    priors: np.ndarray
    fields: Sequence[Ratios]

    def odds(self, cells: Sequence[np.ndarray], pairs: int, factors: Sequence[float] | None = None) -> np.ndarray:
        """Log2 odds against strangers, by class and pair. `factors` scale each field's evidence."""
        odds = np.repeat(self.priors.astype(np.float32)[:, None], pairs, axis=1)
        for ratios, found, factor in zip(self.fields, cells, factors or [1] * len(cells), strict=True):
            odds += (ratios.bits * np.float32(factor)).take(found, axis=1)
        return odds

    def scores(self, evidence: Evidence) -> np.ndarray:
        """Log2 odds of a match."""
        odds = self.odds([cells_of(found) for found in evidence.fields], len(evidence))
        return odds[0] - against(odds)

    def to_dict(self) -> dict[str, Any]:
        return {"priors": self.priors.tolist(), "fields": [ratios.to_dict() for ratios in self.fields]}

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> "Mixture":
        return cls(np.array(stored["priors"]), [Ratios.from_dict(ratios) for ratios in stored["fields"]])


def against(odds: np.ndarray) -> np.ndarray:
    """The bits that relatives take off a score: log2 of the odds of being no match, over those of being strangers."""
    top = odds[1:].max(axis=0, initial=0)
    return top + np.log2(np.exp2(-top) + np.exp2(odds[1:] - top).sum(axis=0))


def probability(scores: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp2(-np.clip(scores, -100, 100)))
