"""What each field is to a record: how much it tells, and whether it is the name or merely describes the row."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from entres_neo4j.matching.fields import Field
from entres_neo4j.matching.fields.headers import concept_of, header_words

PERSONAL = ("given_name", "person")
PARTIES = (*PERSONAL, "company")
TITLES = ("person", "company", "text", "model_number")
LABELS = ("name", "surname", "list")
# Beside the name of a person or company these describe an occasion, such as a payment, and change from row to row.
INCIDENTAL = ("text", "list", "amount", "event_date", "duration")
# A column with such a header names who made the thing, not the thing.
MAKERS = frozenset({"manufacturer", "brand", "author", "director", "publisher", "artist", "owner", "employer"})
NAME_FILLED = 0.7  # the share of records that must have a field for it to be their name
CORROBORATING_BITS = 10  # other fields that carry this much can tell a similar name from the same one
LONGEST_NAME = 15  # words, on average


@dataclass(frozen=True)
class Role:
    """bits: those of each value in a random sample. filled: the share of records that have a value.

    identifying: whether a value is lasting, and narrows the table down to the root of its size or less.
    """

    kind: str
    bits: np.ndarray
    filled: float
    incidental: bool
    identifying: bool

    @classmethod
    def of(cls, kind: str, bits: np.ndarray, filled: float, records: int, incidental: bool) -> "Role":
        return cls(
            kind,
            bits,
            filled,
            incidental,
            bool(filled > 0.3 and bits.mean() >= np.log2(records) / 2) and not incidental,
        )

    @property
    def mean_bits(self) -> float:
        return float(self.bits.mean())


def reliance_on(roles: list[Role], name: int) -> float:
    """From 0 to 1, how far the name is all there is to go by."""
    others = [role for place, role in enumerate(roles) if place != name and not role.incidental]
    if roles[name].kind == "company":  # unlike people and places, companies seldom have namesakes
        others = [role for role in others if role.identifying]
    return max(1 - sum(role.mean_bits * role.filled for role in others) / CORROBORATING_BITS, 0)


def name_field(fields: Sequence[Field], clean: Mapping[str, pl.Series], columns: list[str]) -> int | None:
    """The place of the field that tells a thing from its relatives: a person's given name, or else a title."""

    def may_name(field: Field) -> bool:
        values = clean[field.name]
        varied = field.kind == "given_name" or values.n_unique() ** 2 >= values.count()
        return field.kind in (*PERSONAL, *TITLES, *LABELS) and values.count() > NAME_FILLED * len(values) and varied

    def start(field: Field) -> int:
        return min(map(columns.index, field.columns))

    def fitness(field: Field) -> tuple[float, int]:
        concept, values = concept_of(field.columns[0]), clean[field.name]
        points: float = {"given_name": 4, "name": 2, "person": 1, "company": 1}.get(concept, 0)
        points += 3 * (field.kind == "given_name" and any(other.kind == "surname" for other in fields))
        points -= 2 * bool(MAKERS.intersection(header_words(field.columns[0]).split()))
        points -= 2 * (mean_words(values) > LONGEST_NAME)
        points += 3 * round(values.count() / len(values), 1)
        # People put the name first, but that alone must not outweigh what the values are.
        return points + 0.5 * (field.kind in (*TITLES, *PERSONAL)) + 0.25 * (field is first), values.n_unique()

    able = list(filter(may_name, fields))
    first = min(able, key=start, default=None)
    return fields.index(max(able, key=fitness)) if able else None


def surname_field(fields: Sequence[Field], name: int | None) -> int | None:
    """Beside a given name. A surname with no telling header passes for a label, but is the most varied one."""
    if name is None or fields[name].kind != "given_name":
        return None
    kinds = [field.kind for field in fields]
    return next((kinds.index(kind) for kind in ("surname", "name") if kind in kinds), None)


def mean_words(values: pl.Series) -> float:
    return float(np.mean(values.drop_nulls().str.count_matches(" ", literal=True).to_numpy())) + 1
