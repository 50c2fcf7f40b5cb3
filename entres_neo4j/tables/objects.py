"""Columns of Python objects, as JSON, spreadsheets and pandas give them, to text."""

import datetime as dt
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

import polars as pl

from entres_neo4j.errors import InputError
from entres_neo4j.tables import json_text
from entres_neo4j.tables.column_types import JSON, restored, to_text
from entres_neo4j.tables.limits import MAX_NESTING

_JSON_KINDS = {str, bool, int, float, json_text.Number, list, tuple, dict}
_POLARS_KINDS = {bool, float, dt.date, dt.datetime, dt.time, dt.timedelta, bytes}


def column_of(values: Sequence[Any], header: str, where: Callable[[int], str]) -> tuple[pl.Series, str | None]:
    """The values as text, and their type's tag. None is an empty cell."""
    try:
        return _converted(values)
    except (UnicodeError, RecursionError):
        for row, value in enumerate(values):
            try:
                json_text.dumps(value).encode()
            except UnicodeError:
                cause = "holds half a character (a lone surrogate). Remove it, or export the data again"
            except RecursionError:
                cause = f"is nested over the limit of {MAX_NESTING} levels. Flatten it or remove the column"
            else:
                continue
            raise InputError(f"{where(row)}: the value in column {header!r} {cause}.") from None
        raise


def as_text(value: Any) -> str | None:
    """One value, spelt as it would be in a column of its own type."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, dt.date | dt.time):
        return value.isoformat().removesuffix("T00:00:00")
    return json_text.dumps(value).removesuffix(".0") if type(value) in _JSON_KINDS else str(value)


def _converted(values: Sequence[Any]) -> tuple[pl.Series, str | None]:
    kinds = set(map(type, values)) - {type(None)}
    if kinds <= {str}:
        return _strings(values), None
    if kinds == {dt.date, dt.datetime}:  # spreadsheets give a midnight as a date
        return _converted([dt.datetime.combine(v, dt.time()) if type(v) is dt.date else v for v in values])
    if len(kinds) == 1 and kinds <= _POLARS_KINDS:
        return to_text(pl.Series(values))
    if kinds <= _JSON_KINDS or kinds == {Decimal}:
        numbers = (json_text.Number(value) if type(value) is Decimal else value for value in values)
        text = _strings([json_text.to_cell(value) for value in numbers])
        return text, "Int64" if restored(text, "Int64").dtype == pl.Int64 else JSON
    return _strings([as_text(value) for value in values]), None


def _strings(values: Sequence[str | None]) -> pl.Series:
    try:
        return pl.Series(values, dtype=pl.String)
    except (TypeError, ValueError) as error:  # Polars wraps the encoding error of a lone surrogate
        raise UnicodeError from error
