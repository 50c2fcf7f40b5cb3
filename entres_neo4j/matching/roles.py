"""What each field is to a record: how much it tells, and whether it is the name."""

from dataclasses import dataclass

import numpy as np

from entres_neo4j.matching.profiles import Profiles
from entres_neo4j.matching.schema import Schema

PERSONAL = ("given_name", "person")
TITLES = ("company", "text", "model_number")
LABELS = ("name", "surname", "list")
NAME_FILLED = 0.7  # the share of records that must have a field for it to be their name


@dataclass(frozen=True)
class Role:
    """bits: those of each value in a random sample. filled: the share of records that have a value.

    identifying: whether a value narrows the table down to the root of its size or less.
    """

    kind: str
    bits: np.ndarray
    filled: float
    identifying: bool

    @property
    def mean_bits(self) -> float:
        return float(self.bits.mean())


def roles_of(profiles: Profiles, rows: np.ndarray) -> list[Role]:
    roles = []
    for weighed in profiles.columns:
        codes = weighed.column.codes[rows]
        bits = weighed.bits[codes[codes != weighed.column.missing]].astype(np.float64)
        filled = max(len(bits), 1) / max(len(rows), 1)
        bits = bits if len(bits) else np.array([profiles.frequencies.most_bits])
        identifying = filled > 0.3 and bits.mean() >= np.log2(profiles.frequencies.records) / 2
        roles.append(Role(weighed.column.field.kind, bits, filled, bool(identifying)))
    return roles


def name_field(schema: Schema, roles: list[Role]) -> int | None:
    """The field that tells a thing from its relatives: a person's given name, or else a title."""
    for kinds in (PERSONAL, TITLES + LABELS):
        places = [
            place
            for place, (field, role) in enumerate(zip(schema.fields, roles, strict=True))
            if role.kind in kinds and role.filled > NAME_FILLED and (role.identifying or role.kind == "given_name")
            if role.kind not in PERSONAL or field.name not in schema.parts
        ]
        if places:
            return max(places, key=lambda place: _fitness(roles[place]))
    return None


def _fitness(role: Role) -> tuple[float, bool, float]:
    return round(role.filled, 1), role.kind in TITLES, role.mean_bits
