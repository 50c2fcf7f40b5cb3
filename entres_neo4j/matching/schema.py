"""Which fields are evidence, and their canonical values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

from entres_neo4j.matching.arrays import hash_texts, lowest, mix
from entres_neo4j.matching.crowds import Prototype, find_crowds
from entres_neo4j.matching.fields import Field, detect_fields, normalise
from entres_neo4j.matching.records import Records
from entres_neo4j.matching.roles import INCIDENTAL, PARTIES, mean_words, name_field, surname_field
from entres_neo4j.matching.settings import Settings
from entres_neo4j.matching.tokens import value_hashes

SAMPLE_ROWS = 200_000  # a row number is known by its having no gaps, which a thin sample hides
CLEANED_ROWS = 5_000  # enough to see how varied a field is
PART_ROWS = 1_000  # enough to see whether one field repeats another
MOST_FIELDS = 40  # the cost of learning grows with the square of this, and 40 fields tell any two things apart
# Kinds whose values are made of words, which may turn up in another column.
TEXTUAL = frozenset(
    {"given_name", "surname", "person", "company", "name", "text", "list", "address", "model_number", "code"}
)
WORDY = 1.8  # mean words in a value, from which a field is also compared by the rarity of its words
PART_SHARE = 0.5  # a field is part of another when the other holds all its words in this share of the rows
NOTHING_LEFT = 0.005  # a field that adds words to its parts in fewer rows than this is dropped


@dataclass(frozen=True)
class Schema:
    """How records are read.

    fields: the evidence, the most varied first.
    parts: for a field such as a full name, the fields whose words it repeats. Those words are taken out of it, so that
        they count once.
    wordy: the fields of several words.
    identifiers: the hard identifiers.
    name: the place of the field that tells a thing from its relatives, if there is one.
    """

    fields: tuple[Field, ...] = ()
    parts: Mapping[str, Sequence[str]] = field(default_factory=dict)
    wordy: tuple[str, ...] = ()
    identifiers: tuple[Field, ...] = ()
    name: int | None = None
    crowds: tuple[Prototype, ...] = ()  # these serve learning only, and are not stored

    @property
    def columns(self) -> list[str]:
        """The raw columns that are read."""
        return [column for each in (*self.fields, *self.identifiers) for column in each.columns]

    @property
    def captions(self) -> tuple[str, ...]:
        """The raw columns that best name a record."""
        places = (self.name or 0, surname_field(self.fields, self.name)) if self.fields else ()
        return tuple(column for place in places if place is not None for column in self.fields[place].columns)

    def incidental(self, place: int) -> bool:
        """Whether a field describes an occasion in the life of a person or company, not the person or company."""
        of_party = self.name is not None and self.fields[self.name].kind in PARTIES
        return of_party and self.fields[place].kind in INCIDENTAL

    def canonical(self, records: Records) -> list[pl.Series]:
        """The clean values of each field."""
        clean = _normalised(self.fields, records)
        return [
            _without(values, [clean[part] for part in self.parts[name]]) if name in self.parts else values
            for name, values in clean.items()
        ]

    def identifier_values(self, records: Records) -> dict[str, pl.Series]:
        return _normalised(self.identifiers, records)

    def to_dict(self) -> dict[str, Any]:
        return {
            "fields": [each.to_dict() for each in self.fields],
            "parts": {name: list(parts) for name, parts in self.parts.items()},
            "wordy": list(self.wordy),
            "name": self.name,
            "identifiers": [each.to_dict() for each in self.identifiers],
        }

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> "Schema":
        fields, identifiers = (tuple(map(Field.from_dict, stored[name])) for name in ("fields", "identifiers"))
        return cls(fields, stored["parts"], tuple(stored["wordy"]), identifiers, stored["name"])


def sample_records(records: Records) -> Records:
    """The distinct rows of each source whose values hash lowest, in that order. Samples merge by sampling again.

    Neither keys nor the names and order of columns have a say. The hash is not stored, so Polars' own will do.
    """
    hashes = np.zeros(len(records), np.uint64)
    for column in records.values:
        hashes += column.alias("").cast(pl.String).hash().to_numpy()
    # The lowest bits only tell the sources of identical rows apart.
    sources = records.sources.cast(pl.String).hash().to_numpy()
    return records.take(lowest(mix(hashes) << np.uint64(16) | sources >> np.uint64(48), SAMPLE_ROWS))


def choose_schema(sample: Records, settings: Settings) -> Schema:
    values = sample.without(settings.ignore).values
    kinds = {column: kind for column, kind in settings.kinds.items() if column in values}
    found = detect_fields(values, sample.sources, kinds) if values.width and len(sample) else []
    identifiers = identifier_fields(found, settings.identifiers)
    sample = sample.take(np.arange(min(len(sample), CLEANED_ROWS)))
    clean = _normalised(found, sample)
    found = sorted((each for each in found if clean[each.name].count()), key=lambda each: _rank(clean[each.name]))
    del found[MOST_FIELDS:]

    parts = _find_parts({each.name: clean[each.name] for each in found if each.kind in TEXTUAL}, sample.sources)
    rests = {name: _without(clean[name], [clean[part] for part in its]) for name, its in parts.items()}
    spent = {name for name, rest in rests.items() if rest.count() <= NOTHING_LEFT * clean[name].count()}
    fields = tuple(each for each in found if each.name not in spent)
    clean |= rests
    crowds = find_crowds(np.array([value_hashes(clean[each.name], place) for place, each in enumerate(fields)]))
    wordy = tuple(each.name for each in fields if each.kind in TEXTUAL and mean_words(clean[each.name]) >= WORDY)
    parts = {name: its for name, its in parts.items() if name not in spent}
    name = name_field(fields, clean, values.columns)
    return Schema(fields, parts, wordy, identifiers, name, crowds)


def identifier_fields(found: Sequence[Field], columns: Sequence[str]) -> tuple[Field, ...]:
    """The field of each column, where it is all that the field holds; otherwise the column as a code."""
    alone = {layout[0]: each for each in found for layout in each.layouts if len(layout) == 1}
    return tuple(dict.fromkeys(alone.get(column) or Field(column, "code", (column,)) for column in columns))


def _normalised(fields: Sequence[Field], records: Records) -> dict[str, pl.Series]:
    """By the fields' names. The series have none, since Polars would read some names as patterns."""
    if not records.values.width:
        return {each.name: pl.Series("", [None] * len(records), pl.String) for each in fields}
    return {values.name: values.alias("") for values in normalise(fields, records.values, records.sources)}


def _rank(values: pl.Series) -> tuple[int, int]:
    """Puts the most varied fields first, by their content alone, so that names and order of columns do not matter."""
    distinct = values.drop_nulls().unique()
    return -len(distinct), int(hash_texts(distinct).sum())


def _without(whole: pl.Series, parts: Sequence[pl.Series]) -> pl.Series:
    repeated = pl.concat_str([pl.lit(part) for part in parts], separator=" ", ignore_nulls=True).str.split(" ")
    rest = pl.lit(whole).str.split(" ").list.set_difference(repeated).list.sort().list.join(" ")
    return pl.select(rest.replace("", None)).to_series()


def _find_parts(clean: dict[str, pl.Series], sources: pl.Series) -> dict[str, list[str]]:
    heads = {name: values.head(PART_ROWS) for name, values in clean.items() if values.head(PART_ROWS).count()}
    words = {name: heads[name].str.split(" ") for name in sorted(heads, key=lambda name: mean_words(heads[name]))}
    parts: dict[str, list[str]] = {}
    simple: list[str] = []
    for name, whole in words.items():
        if its := [part for part in simple if _is_part(words[part], whole, sources.head(PART_ROWS))]:
            parts[name] = its
        else:
            simple.append(name)
    return parts


def _is_part(part: pl.Series, whole: pl.Series, sources: pl.Series) -> bool:
    """Whether the whole repeats the part in every source. If only some did, taking it out would make them differ."""
    held = part.list.set_difference(whole).list.len() == 0
    if held.sum() < max(PART_SHARE * held.count(), 1):
        return False
    rows = pl.DataFrame({"source": sources, "held": held.fill_null(False)}).filter(whole.is_not_null())
    return bool((rows.group_by("source").mean()["held"] >= 0.9 * PART_SHARE).all())
