"""What was learned from a table. It is stored as JSON, and can be used on other records."""

import json
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from entres_neo4j.errors import InputError
from entres_neo4j.matching.features import Weights, probability
from entres_neo4j.matching.fields import level_names
from entres_neo4j.matching.frequencies import Frequencies
from entres_neo4j.matching.profiles import Profiles
from entres_neo4j.matching.records import Records
from entres_neo4j.matching.schema import Schema, identifier_fields
from entres_neo4j.matching.settings import Settings
from entres_neo4j.matching.table import encode

FORMAT = 1
CAPTION_KINDS = (("person",), ("given_name", "surname"), ("company",), ("text",), ("name",), ("address",), ("email",))


@dataclass(frozen=True)
class Model:
    """`threshold` is in the units of a score, log2 odds. `tolerance` is in bits, for the self-information rule."""

    schema: Schema
    frequencies: Frequencies
    weights: Weights
    threshold: float
    tolerance: float
    caption_columns: tuple[str, ...]
    settings: Settings

    @property
    def records(self) -> int:
        """How many distinct records it was learned from."""
        return self.frequencies.records

    def probability(self, scores: Any) -> np.ndarray:
        return probability(np.asarray(scores, np.float64))

    def profiles(self, records: Records) -> Profiles:
        return Profiles.of(encode(self.schema, records), self.frequencies)

    def with_settings(self, settings: Settings) -> "Model":
        """This model under further overrides. Types cannot change without learning again."""
        kinds = {column: field.kind for field in self.schema.fields for column in field.columns}
        for column, kind in settings.kinds.items():
            if kinds.get(column, kind) != kind and self.settings.kinds.get(column) != kind:
                raise InputError(f"The model reads {column!r} as {kinds[column]}. Learn a new one to make it {kind}.")
        settings = self.settings.merged(settings)
        chance = settings.threshold
        return replace(
            self,
            schema=replace(self.schema, identifiers=self._identifiers(settings)),
            threshold=self.threshold if chance is None else float(np.log2(chance / (1 - chance))),
            tolerance=self.tolerance if settings.tolerance is None else float(settings.tolerance),
            settings=settings,
        )

    def _identifiers(self, settings: Settings) -> tuple[Any, ...]:
        return identifier_fields([*self.schema.fields, *self.schema.identifiers], settings.identifiers)

    def describe(self) -> dict[str, Any]:
        return {
            "records": self.records,
            "threshold": self.threshold,
            "threshold_probability": float(self.probability(self.threshold)),
            "tolerance": self.tolerance,
            "prior": self.weights.prior,
            "identifiers": [field.name for field in self.schema.identifiers],
            "settings": self.settings.to_dict(),
            "fields": [
                {
                    "name": field.name,
                    "kind": field.kind,
                    "columns": list(field.columns),
                    "weights": dict.fromkeys(level_names(field), 0.0),
                }
                for field in self.schema.fields
            ],
        }

    def to_json(self) -> str:
        weights = self.weights
        return json.dumps(
            {
                "format": FORMAT,
                "schema": self.schema.to_dict(),
                "weights": {
                    "prior": weights.prior,
                    "grades": [table.tolist() for table in weights.grades],
                    "measures": weights.measures.tolist(),
                },
                "threshold": self.threshold,
                "tolerance": self.tolerance,
                "caption_columns": self.caption_columns,
                "settings": self.settings.to_dict(),
                "frequencies": self.frequencies.to_dict(),
            }
        )

    @classmethod
    def from_json(cls, text: str) -> "Model":
        try:
            stored = json.loads(text)
            if stored["format"] > FORMAT:
                raise InputError("This model was saved by a newer entres. Upgrade entres to use it.")
            weights = stored["weights"]
            return cls(
                Schema.from_dict(stored["schema"]),
                Frequencies.from_dict(stored["frequencies"]),
                Weights(weights["prior"], list(map(np.array, weights["grades"])), np.array(weights["measures"])),
                stored["threshold"],
                stored["tolerance"],
                tuple(stored["caption_columns"]),
                Settings.from_dict(stored["settings"]),
            )
        except (ValueError, KeyError, TypeError) as error:
            raise InputError("This is not a model that entres saved, or it is damaged. Save it again.") from error


def caption_columns(schema: Schema, columns: list[str]) -> tuple[str, ...]:
    """The raw columns that best name a record, in the table's order."""
    whole = [field for field in schema.fields if field.name not in schema.parts]
    whole.sort(key=lambda field: min(map(columns.index, field.columns)))
    for kinds in (*CAPTION_KINDS, *((field.kind,) for field in whole)):
        named = [next((field for field in whole if field.kind == kind), None) for kind in kinds]
        if any(named):
            return tuple(column for field in named if field for column in field.columns)
    return ()
