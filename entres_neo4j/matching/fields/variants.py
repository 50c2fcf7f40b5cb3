"""Coarse forms that near values share, for finding candidates among values that have no word in common."""

import math
from collections.abc import Callable

import polars as pl

from entres_neo4j.matching.fields.field import Field

_WEEK = 7  # days
_AMOUNT_STEP = math.log(1.06)
_DURATION_STEP = 6  # seconds
_CELL = 0.02  # degrees: about 2 km
_LOCAL_DIGITS = 7


def _grids(position: pl.Series, step: float) -> list[pl.Series]:
    """The cells of two grids, half a cell apart: values within half a step share at least one."""
    return [(position / step + shift).floor().cast(pl.Int64, strict=False).cast(pl.String) for shift in (0, 0.5)]


def _weeks(values: pl.Series) -> list[pl.Series]:
    days = values.str.head(10).str.to_date("%Y-%m-%d", strict=False).cast(pl.Int32)
    return _grids(days, 2 * _WEEK)


def _magnitudes(values: pl.Series) -> list[pl.Series]:
    return _grids(values.cast(pl.Float64).abs().log(), _AMOUNT_STEP)


def _cells(values: pl.Series) -> list[pl.Series]:
    angles = values.str.split_exact(" ", 1).struct.unnest().cast(pl.Float64)
    rows, columns = (_grids(angle, _CELL) for angle in angles)
    return [row + "/" + column for row, column in zip(rows, columns, strict=True)]


_VARIANTS: dict[str, Callable[[pl.Series], list[pl.Series]]] = {
    "event_date": _weeks,
    "amount": _magnitudes,
    "duration": lambda values: _grids(values.cast(pl.Float64), _DURATION_STEP),
    "coordinates": _cells,
    "phone": lambda values: [values.str.tail(_LOCAL_DIGITS)],
    "email": lambda values: [values.str.extract("^[^@]+", 0)],
}


def variants(field: Field, values: pl.Series) -> list[pl.Series]:
    """Up to two String series aligned with a field's normalised values, each value one word or null."""
    return _VARIANTS[field.kind](values.alias("")) if field.kind in _VARIANTS else []
