"""Typed columns to text and back. A tag names the type that a column of text had."""

import base64
import io
import json
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from functools import cache
from typing import TYPE_CHECKING, Any

import polars as pl

from entres_neo4j.tables import json_text

if TYPE_CHECKING:
    import pandas as pd

JSON = "json"  # the tag of a column whose cells are any JSON values; see json_text.to_cell
_ARROW = "arrow:"  # starts the tag of a type with parameters, which is kept as an Arrow schema
_TEXT_TYPES = (pl.String, pl.Categorical, pl.Enum, pl.Null)
_CELL = pl.col("cell")

DataType = Any  # Polars gives a type as a class or as an instance


def to_text(column: pl.Series) -> tuple[pl.Series, str | None]:
    """The column as text, and the tag with which `restored` gives it back."""
    dtype = column.dtype
    if isinstance(dtype, pl.BaseExtension):
        return to_text(_apply(column, _CELL.ext.storage()).alias(column.name))
    if dtype in _TEXT_TYPES:
        return column if dtype == pl.String else column.cast(pl.String), None
    if dtype.is_integer() or dtype == pl.Boolean:
        return column.cast(pl.String), _tag(dtype)
    if dtype.is_nested():
        values = _apply(column, _at_leaves(_CELL, dtype, _leaf_text)).to_list()
        text = pl.Series([None if value is None else json_text.dumps(value) for value in values], dtype=pl.String)
    else:
        text = _apply(column, _leaf_text(_CELL, dtype))
    return text.alias(column.name), _tag(dtype)


def restored(text: pl.Series, tag: str | None) -> pl.Series:
    """The column in its type, or still as text if that would change any value."""
    if tag is None or text.dtype != pl.String:
        return text
    if tag == JSON:
        return _json_column(text)
    dtype = _dtype(tag)
    try:
        if dtype.is_nested():
            values = [cell and json.loads(cell) for cell in text]
            typed = _apply(pl.Series(values, dtype=_json_dtype(dtype)), _at_leaves(_CELL, dtype, _leaf_value))
        else:
            typed = _apply(text, _leaf_value(_CELL, dtype))
        typed = typed.cast(dtype).alias(text.name)
    except (pl.exceptions.PolarsError, ValueError, TypeError):
        return text
    return typed if to_text(typed)[0].alias("cell").replace("", None).equals(text) else text


def plain_text(column: pl.Series, tag: str | None) -> pl.Series:
    """The column as it is written where there are no types."""
    if tag == JSON and column.dtype == pl.String:
        return pl.Series(column.name, [cell and json_text.cell_text(cell) for cell in column], dtype=pl.String)
    return to_text(column)[0]


def to_polars(frame: pl.DataFrame, types: Mapping[str, str]) -> pl.DataFrame:
    """The frame with each column in the type that it came in. JSON objects and arrays stay JSON text."""
    return pl.DataFrame([restored(column, types.get(column.name)) for column in frame])


def to_pandas(frame: pl.DataFrame, types: Mapping[str, str]) -> "pd.DataFrame":
    """As `to_polars`, with whole numbers kept whole beside missing values, and nested values as lists and dicts."""
    import pandas as pd

    def converted(column: pl.Series) -> pd.Series:
        typed = restored(column, types.get(column.name)).alias("cell")
        if types.get(column.name) == JSON and typed.dtype == pl.String:
            values = [json.loads(cell) if cell and json_text.is_json(cell) else cell for cell in column]
            return pd.Series(values, dtype=object)
        if typed.dtype.is_nested() or typed.dtype in (pl.Date, pl.Int128, pl.UInt128):
            return pd.Series(typed.to_list(), dtype=object)
        if typed.has_nulls() and (typed.dtype.is_integer() or typed.dtype == pl.Boolean):
            return pd.Series(typed.to_list(), dtype="boolean" if typed.dtype == pl.Boolean else str(typed.dtype))
        return typed.to_pandas()

    return pd.DataFrame({column.name: converted(column) for column in frame})


def merged_types(sources: Iterable[tuple[Iterable[str], Mapping[str, str]]]) -> dict[str, str]:
    """The types of several sources' columns in one table: text where the sources disagree."""
    tags: dict[str, set[str | None]] = {}
    for columns, types in sources:
        for column in columns:
            tags.setdefault(column, set()).add(types.get(column))
    return {column: tag for column, found in tags.items() if len(found) == 1 and (tag := found.pop())}


def _json_column(text: pl.Series) -> pl.Series:
    numbers = text.cast(pl.Float64, strict=False)
    if numbers.null_count() == text.null_count() and all(
        json_text.is_json(cell) and (cell == "NaN" or Decimal(cell) == Decimal(repr(number)))
        for cell, number in zip(text.drop_nulls(), numbers.drop_nulls(), strict=True)
    ):
        return numbers
    return plain_text(text, JSON)


@cache
def _tag(dtype: DataType) -> str:
    if str(dtype).isalnum():
        return str(dtype)
    stream = pl.DataFrame(schema={"cell": dtype}).write_ipc_stream(None)
    return _ARROW + base64.b64encode(stream.getvalue()).decode()


@cache
def _dtype(tag: str) -> DataType:
    if tag.startswith(_ARROW):
        return pl.read_ipc_stream(io.BytesIO(base64.b64decode(tag.removeprefix(_ARROW)))).dtypes[0]
    return getattr(pl, tag)()


def _apply(column: pl.Series, change: pl.Expr) -> pl.Series:
    return column.to_frame("cell").select(change).to_series()


def _leaf_text(value: pl.Expr, dtype: DataType) -> pl.Expr:
    if isinstance(dtype, pl.BaseExtension):
        return _leaf_text(value.ext.storage(), dtype.ext_storage())
    if dtype.is_float():  # pandas turns whole numbers into floats as soon as one is missing
        return value.cast(pl.String).str.strip_suffix(".0")
    if dtype == pl.Datetime:  # and keeps dates as midnights
        return value.dt.to_string(_datetime_format(dtype)).str.strip_suffix("T00:00:00")
    if dtype == pl.Time:
        return value.dt.to_string("%H:%M:%S%.f")
    if dtype == pl.Duration:
        return value.cast(pl.Int64).cast(pl.String) + dtype.time_unit
    return value.bin.encode("hex") if dtype == pl.Binary else value.cast(pl.String)


def _leaf_value(text: pl.Expr, dtype: DataType) -> pl.Expr:
    if dtype == pl.Datetime:
        full = text.str.replace(r"^[^T]*$", "${0}T00:00:00")
        return full.str.to_datetime(_datetime_format(dtype), time_unit=dtype.time_unit, time_zone=dtype.time_zone)
    if dtype == pl.Date:
        return text.str.to_date("%Y-%m-%d")
    if dtype == pl.Time:
        return text.str.to_time("%H:%M:%S%.f")
    if dtype == pl.Duration:
        return text.str.strip_suffix(dtype.time_unit).cast(pl.Int64).cast(dtype)
    if dtype == pl.Boolean:
        return text == "true"
    return text.str.decode("hex") if dtype == pl.Binary else text.cast(dtype)


def _datetime_format(dtype: DataType) -> str:
    return "%Y-%m-%dT%H:%M:%S%.f" + ("%:z" if dtype.time_zone else "")


def _json_holds(dtype: DataType) -> bool:
    return dtype.is_integer() or dtype.is_float() or dtype in (pl.Boolean, pl.String, pl.Null)


def _item_dtype(dtype: DataType) -> DataType:
    return pl.Struct({"key": dtype.key, "value": dtype.value}) if dtype == pl.Map else dtype.inner


def _json_dtype(dtype: DataType) -> DataType:
    """A nested type with text in place of each part that JSON cannot hold."""
    if dtype == pl.Struct:
        return pl.Struct({field.name: _json_dtype(field.dtype) for field in dtype.fields})
    if dtype.is_nested():
        return pl.List(_json_dtype(_item_dtype(dtype)))
    return dtype if _json_holds(dtype) else pl.String()


def _at_leaves(value: pl.Expr, dtype: DataType, change: Callable[[pl.Expr, DataType], pl.Expr]) -> pl.Expr:
    """Changes each part of a nested value that JSON cannot hold."""
    if _json_dtype(dtype) == dtype:
        return value
    if dtype == pl.Struct:
        numbers = [str(at) for at in range(len(dtype.fields))]  # a field's own name could be taken for a pattern
        numbered = value.struct.rename_fields(numbers).struct
        parts = {at: _at_leaves(numbered[at], f.dtype, change) for at, f in zip(numbers, dtype.fields, strict=True)}
        changed = pl.struct(part.alias(at) for at, part in parts.items())
        return pl.when(value.is_not_null()).then(changed.struct.rename_fields([f.name for f in dtype.fields]))
    if dtype.is_nested():
        if change is _leaf_text and dtype != pl.List:
            value = value.map.entries() if dtype == pl.Map else value.arr.to_list()
        return value.list.eval(_at_leaves(pl.element(), _item_dtype(dtype), change))
    return change(value, dtype)
