"""What was learned from a table. It is stored as JSON, and can be used on other records."""

import json
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from entres_neo4j.errors import InputError
from entres_neo4j.matching.frequencies import Frequencies
from entres_neo4j.matching.grades import scale_of
from entres_neo4j.matching.mixture import Mixture, probability
from entres_neo4j.matching.profiles import Profiles
from entres_neo4j.matching.records import Records
from entres_neo4j.matching.schema import Schema, identifier_fields
from entres_neo4j.matching.settings import Settings
from entres_neo4j.matching.table import encode

FORMAT = 1


@dataclass(frozen=True)
class Model:
    """Scores and `threshold` are log2 odds. `tolerance` is in bits, for the self-information rule.

    correction: the coefficients of `refinement.measures_of`.
    other_name: the most that two people with conflicting names can score.
    """

    schema: Schema
    frequencies: Frequencies
    mixture: Mixture
    correction: np.ndarray
    other_name: float | None
    threshold: float
    tolerance: float
    settings: Settings

    @property
    def records(self) -> int:
        """How many distinct records it was learned from."""
        return self.frequencies.records

    @property
    def caption_columns(self) -> tuple[str, ...]:
        """The raw columns that name a record."""
        return self.schema.captions

    @cached_property
    def factors(self) -> list[float]:
        """What the user's weights multiply each field's evidence by."""
        weights = self.settings.weights
        return [next((weights[name] for name in field.columns if name in weights), 1.0) for field in self.schema.fields]

    def probability(self, scores: Any) -> np.ndarray:
        return probability(np.asarray(scores, np.float64))

    def profiles(self, records: Records) -> Profiles:
        return Profiles.of(encode(self.schema, records.without(self.settings.ignore)), self.frequencies)

    def with_settings(self, settings: Settings) -> "Model":
        """This model under further overrides. Only a column's type cannot change without learning again."""
        kinds = {column: field.kind for field in self.schema.fields for column in field.columns}
        for column, kind in settings.kinds.items():
            if kind not in (kinds.get(column, kind), self.settings.kinds.get(column)):
                raise InputError(f"The model reads {column!r} as {kinds[column]}. Learn a new one to make it {kind}.")
        settings = self.settings.merged(settings)
        identifiers = identifier_fields([*self.schema.identifiers, *self.schema.fields], settings.identifiers)
        chance = settings.threshold
        return replace(
            self,
            schema=replace(self.schema, identifiers=identifiers),
            threshold=self.threshold if chance is None else float(np.log2(chance / (1 - chance))),
            tolerance=self.tolerance if settings.tolerance is None else float(settings.tolerance),
            settings=settings,
        )

    def describe(self) -> dict[str, Any]:
        """A field's weights are the bits that each grade adds, for a value of the usual rarity."""
        return {
            "records": self.records,
            "threshold": self.threshold,
            "threshold_probability": float(self.probability(self.threshold)),
            "tolerance": self.tolerance,
            "prior": float(self.mixture.priors[0]),
            "name": None if self.schema.name is None else self.schema.fields[self.schema.name].name,
            "identifiers": [field.name for field in self.schema.identifiers],
            "settings": self.settings.to_dict(),
            "fields": [self._describe_field(place) for place in range(len(self.schema.fields))],
        }

    def _describe_field(self, place: int) -> dict[str, Any]:
        field, ratios = self.schema.fields[place], self.mixture.fields[place]
        scale = scale_of(field, field.name in self.schema.wordy)
        bits = (np.log2(ratios.own[0]) + ratios.rarity * ratios.usual_bits) * self.factors[place]
        weights = dict(zip(scale.names, bits.round(2).tolist(), strict=True))
        return {"name": field.name, "kind": field.kind, "columns": list(field.columns), "weights": weights}

    def to_json(self) -> str:
        plain = {name: getattr(self, name) for name in ("other_name", "threshold", "tolerance")}
        parts = {name: getattr(self, name).to_dict() for name in ("settings", "schema", "mixture", "frequencies")}
        return json.dumps({"format": FORMAT, **plain, "correction": self.correction.tolist(), **parts})

    @classmethod
    def from_json(cls, text: str) -> "Model":
        try:
            stored = json.loads(text)
            if stored["format"] > FORMAT:
                raise InputError("This model was saved by a newer entres. Upgrade entres to use it.")
            return cls(
                schema=Schema.from_dict(stored["schema"]),
                frequencies=Frequencies.from_dict(stored["frequencies"]),
                mixture=Mixture.from_dict(stored["mixture"]),
                correction=np.array(stored["correction"]),
                settings=Settings.from_dict(stored["settings"]),
                **{name: stored[name] for name in ("other_name", "threshold", "tolerance")},
            )
        except (ValueError, KeyError, TypeError) as error:
            raise InputError("This is not a model that entres saved, or it is damaged. Save it again.") from error
