"""From raw columns to fields."""

import re
from collections.abc import Mapping, Sequence
from types import MappingProxyType

import polars as pl

from entres_neo4j.errors import InputError, suggestion
from entres_neo4j.matching.fields.alignment import Layout, align
from entres_neo4j.matching.fields.bookkeeping import is_constant, is_load_time, is_row_number
from entres_neo4j.matching.fields.columns import Column, Table
from entres_neo4j.matching.fields.field import Field, Style
from entres_neo4j.matching.fields.kinds import KINDS, kind_named
from entres_neo4j.matching.fields.normalisation import side_by_side
from entres_neo4j.matching.fields.recognition import recognise, share

# Where the sources of one field disagree on its kind, the first of these wins: it is the one that needs evidence.
_PRECEDENCE = ("address", "person", "company", "list", "text", "surname", "given_name", "date", "duration", "postcode")
_FINE_ANGLE = re.compile(r"-?(?:1[0-7]\d|\d\d?)[.,]\d{4,}").fullmatch


def detect_fields(
    values: pl.DataFrame, sources: pl.Series, kinds: Mapping[str, str] = MappingProxyType({})
) -> list[Field]:
    """The fields of a table of raw text. `kinds` sets the type of some columns, and keeps them whatever they hold."""
    for name, kind in kinds.items():
        kind_named(kind)
        if name not in values.columns:
            raise InputError(f"There is no column {name!r} to give a type.{suggestion(name, values.columns)}")
    columns = [column for column in Table(values, sources).columns() if column.sample or column.name in kinds]
    for column in columns:
        column.kind = kinds.get(column.name) or recognise(column.sample, column.concept)
    columns = [
        column for column in columns if column.name in kinds or not (is_row_number(column) or is_load_time(column))
    ]
    # Where nothing varies, the records are copies of one another, and the constants are what shows it.
    columns = [column for column in columns if column.name in kinds or not is_constant(column)] or columns
    points = _points(columns, kinds)
    angles = {angle for pair in points.values() for angle in pair}
    groups = align([*(column for column in columns if column not in angles), *points])
    fields = [_field(group, points, kinds) for group in groups]
    return sorted(fields, key=lambda field: min(map(values.get_column_index, field.columns)))


def _points(columns: Sequence[Column], kinds: Mapping[str, str]) -> dict[Column, Layout]:
    """Pairs of latitude and longitude columns, each under a column that joins the two."""
    numeric = [
        column
        for column in columns
        if kinds.get(column.name, "coordinates") == "coordinates"
        and column.sample
        and share(column.sample, re.compile(r"-?\d{1,3}(?:[.,]\d+)?|[^°]+°[^°]*").fullmatch) >= 0.7
    ]
    points = {}
    for sources in dict.fromkeys(column.sources for column in numeric):
        own = [column for column in numeric if column.sources == sources]
        latitudes, longitudes = (
            sorted((column for column in own if column.concept == concept), key=lambda column: column.name)
            for concept in ("latitude", "longitude")
        )
        pairs = [list(pair) for pair in zip(latitudes, longitudes, strict=False)]
        unnamed = [
            column
            for column in own
            if column.name in kinds or (not column.concept and share(column.sample, _FINE_ANGLE) >= 0.7)
        ]
        if not pairs and len(unnamed) == 2:
            pairs = [sorted(unnamed, key=lambda column: (_beyond_poles(column), column.name.lower() == "x"))]
        for pair in pairs:
            both = side_by_side([angle.raw for angle in pair])
            points[Column(pair[0].table, pair[0].name, both, "coordinates", "coordinates")] = pair
    return points


def _beyond_poles(column: Column) -> bool:
    return any(int(whole[0]) > 90 for value in column.sample if (whole := re.search(r"\d+", value)))


def _kind(group: list[Layout], kinds: Mapping[str, str]) -> str:
    columns = [column for layout in group for column in layout]
    if chosen := next((kinds[column.name] for column in columns if column.name in kinds), None):
        return chosen
    if any({"given_name", "surname"} <= {column.kind for column in layout} for layout in group):
        return "person"
    found = [layout[0].kind for layout in group if len(layout) == 1]
    return next((kind for kind in _PRECEDENCE if kind in found), found[0] if found else columns[0].kind)


def _styles(kind: str, group: list[Layout]) -> tuple[Style, ...]:
    spellings_of = KINDS[kind].spellings
    styles = []
    for column, *others in group:
        spellings = spellings_of(column.samples()) if spellings_of and not others else {}
        usual = spellings.get(None)
        styles += [
            Style(column.name, source, spelling)
            for source, spelling in spellings.items()
            if source is None or spelling != usual
        ]
    return tuple(styles)


def _field(group: list[Layout], points: Mapping[Column, Layout], kinds: Mapping[str, str]) -> Field:
    group = sorted(group, key=lambda layout: (len(layout), -layout[0].filled, layout[0].name))
    kind = _kind(group, kinds)
    layouts = tuple(tuple(column.name for column in points.get(layout[0], layout)) for layout in group)
    columns = tuple(name for layout in layouts for name in layout)
    return Field(" + ".join(layouts[0]), kind, columns, layouts, _styles(kind, group))
