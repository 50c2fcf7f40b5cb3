"""Evidence as the variables of a linear score."""

from dataclasses import dataclass

import numpy as np

from entres_neo4j.matching.comparison import RECORD_MEASURES, TEXT_MEASURES, Evidence
from entres_neo4j.matching.fields import level_names
from entres_neo4j.matching.schema import Schema

RECORD = -1  # the owner of what is measured on whole records
OVERLAPS = (0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.95)  # the bounds between grades of overlap


@dataclass(frozen=True)
class Grade:
    """A category for each pair, from 0 (unlike) to `count` - 1 (equal), or `count` where a value is missing."""

    owner: int
    name: str
    count: int
    values: np.ndarray


@dataclass(frozen=True)
class Measure:
    """A number for each pair, 0 where it does not apply."""

    owner: int
    name: str
    values: np.ndarray


@dataclass(frozen=True)
class Features:
    """Each grade or measure is owned by the field at that place in the schema, or by RECORD."""

    grades: list[Grade]
    measures: list[Measure]
    size: int


def features_of(schema: Schema, evidence: Evidence, most_bits: float) -> Features:
    grades, measures = [], []
    for place, (field, found) in enumerate(zip(schema.fields, evidence.fields, strict=True)):
        count = len(level_names(field))
        equal, near = found.levels == count - 1, (found.levels > 0) & (found.levels < count - 1)
        grades.append(Grade(place, "level", count, found.levels))
        measures += [
            Measure(place, "equal bits", equal * found.commoner),
            Measure(place, "near bits", near * found.commoner),
            # A typo is rare. Two near values that are both common are more often two things.
            Measure(place, "both common", near * (most_bits - found.rarer)),
        ]
        if found.text is not None:
            text = dict(zip(TEXT_MEASURES, found.text, strict=True))
            overlap = np.searchsorted(OVERLAPS, (text["words"] + text["trigrams"]) / 2).astype(np.int8)
            overlap[found.levels == count] = len(OVERLAPS) + 1
            grades.append(Grade(place, "overlap", len(OVERLAPS) + 1, overlap))
            text["bits"] = np.sqrt(text["bits"])
            measures += [Measure(place, name, values) for name, values in text.items()]
    record = dict(zip(RECORD_MEASURES, evidence.record, strict=True))
    record["bits"] = np.sqrt(record["bits"])
    record["moved"] = np.minimum(record["moved"], 2 * most_bits)
    measures += [Measure(RECORD, name, values) for name, values in record.items()]
    return Features(grades, measures, len(evidence))


@dataclass(frozen=True)
class Weights:
    """Log2 odds before any evidence; the bits for each category of each grade; the bits for a unit of each measure."""

    prior: float
    grades: list[np.ndarray]
    measures: np.ndarray

    def by_owner(self, features: Features) -> dict[int, np.ndarray]:
        """The bits that each owner adds to each pair. A missing value adds none."""
        bits: dict[int, np.ndarray] = {}
        for grade, table in zip(features.grades, self.grades, strict=True):
            bits[grade.owner] = bits.get(grade.owner, 0) + np.append(table, 0).astype(np.float32)[grade.values]
        for measure, weight in zip(features.measures, self.measures.astype(np.float32), strict=True):
            bits[measure.owner] = bits.get(measure.owner, 0) + weight * measure.values
        return bits

    def score(self, features: Features) -> np.ndarray:
        return self.prior + sum(self.by_owner(features).values())

    def flat(self) -> np.ndarray:
        return np.concatenate([[self.prior], *self.grades, self.measures])

    def like(self, flat: np.ndarray) -> "Weights":
        """Weights of this shape from the numbers that `flat` gives."""
        prior, *grades, measures = np.split(flat, np.cumsum([1, *map(len, self.grades)]))
        return Weights(float(prior[0]), grades, measures)


def probability(scores: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp2(-np.clip(scores, -100, 100)))
