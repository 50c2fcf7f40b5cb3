"""Raw columns to one canonical column for each field."""

from collections.abc import Callable, Sequence
from functools import partial

import polars as pl

from entres_neo4j.matching.fields.field import Field
from entres_neo4j.matching.fields.folding import PLACEHOLDERS, is_name, words_of
from entres_neo4j.matching.fields.kind import Kind
from entres_neo4j.matching.fields.kinds import kind_named

# Under this many rows, cleaning each value costs less than starting Polars's queries.
_FEW_ROWS = 500
# A column's first rows show whether it repeats its values enough for cleaning only the distinct ones to pay.
_PROBE_ROWS = 20_000


def normalise(fields: Sequence[Field], values: pl.DataFrame, sources: pl.Series | None = None) -> pl.DataFrame:
    """One String column for each field, under its name; null where a record says nothing."""
    return pl.DataFrame([_field_values(field, values, sources).alias(field.name) for field in fields])


def unnamed(column: pl.Series) -> pl.Series:
    """A column as text and without its header, which Polars may take for a pattern."""
    return column.alias("").cast(pl.String)


def _field_values(field: Field, values: pl.DataFrame, sources: pl.Series | None) -> pl.Series:
    kind = kind_named(field.kind)
    merged = None
    for layout in field.layouts:
        parts = [unnamed(values.get_column(column)) for column in layout if column in values]
        if parts:
            spellings = {style.source: style.spelling for style in field.styles if style.column == layout[0]}
            cleaned = _clean_by_source(kind, _joined(parts), sources, spellings)
            merged = cleaned if merged is None else merged.zip_with(merged.is_not_null(), cleaned)
    return pl.Series([None] * values.height, dtype=pl.String) if merged is None else merged


def _part(value: str) -> str | None:
    """A part of a value, unless it is a placeholder that would pass for a word of the whole."""
    folded = " ".join(words_of(value))
    return None if folded in PLACEHOLDERS and not is_name(value, folded) else value


def _joined(parts: Sequence[pl.Series]) -> pl.Series:
    if len(parts) == 1:
        return parts[0]
    return side_by_side([_each_distinct(_part, part) for part in parts])


def side_by_side(parts: Sequence[pl.Series]) -> pl.Series:
    numbered = [part.alias(str(at)) for at, part in enumerate(parts)]
    return pl.select(pl.concat_str(numbered, separator=" ", ignore_nulls=True).replace("", None)).to_series()


def _clean_by_source(
    kind: Kind, raw: pl.Series, sources: pl.Series | None, spellings: dict[str | None, str]
) -> pl.Series:
    usual = spellings.pop(None, None)
    if sources is None or not spellings:
        return _clean(kind, raw, usual)
    cleaned = pl.Series([None] * len(raw), dtype=pl.String)
    used = unnamed(sources).replace_strict(spellings, default=usual or "", return_dtype=pl.String)
    for spelling in used.unique():
        rows = (used == spelling).arg_true()
        cleaned.scatter(rows, _clean(kind, raw.gather(rows), spelling))
    return cleaned


def _clean(kind: Kind, raw: pl.Series, spelling: str | None) -> pl.Series:
    clean = partial(kind.clean, spelling=spelling) if spelling else kind.clean
    if len(raw) < _FEW_ROWS or kind.shortcut is None or raw.head(_PROBE_ROWS).n_unique() < _PROBE_ROWS / 20:
        return _each_distinct(clean, raw)
    quick = raw.to_frame("raw").lazy().select(kind.shortcut(pl.col("raw"))).collect().to_series()
    rest = quick.is_null() & raw.is_not_null()
    return quick.scatter(rest.arg_true(), _each_distinct(clean, raw.filter(rest))) if rest.any() else quick


def _each_distinct(clean: Callable[[str], str | None], raw: pl.Series) -> pl.Series:
    if len(raw) < _FEW_ROWS:
        return pl.Series([None if value is None else clean(value) for value in raw.to_list()], dtype=pl.String)
    distinct = raw.unique().drop_nulls()
    cleaned = pl.Series(list(map(clean, distinct.to_list())), dtype=pl.String)
    return raw.replace_strict(distinct, cleaned, default=None, return_dtype=pl.String)
