"""Reads pandas and Polars frames. Every row is kept, in order."""

from typing import TYPE_CHECKING, Any

import polars as pl

from entres_neo4j.errors import InputError
from entres_neo4j.tables.column_types import to_text
from entres_neo4j.tables.limits import check_width
from entres_neo4j.tables.objects import column_of
from entres_neo4j.tables.table import Table, make_table, row_number

if TYPE_CHECKING:
    import pandas as pd


def read_frame(frame: "pl.DataFrame | pd.DataFrame", name: str = "frame") -> Table:
    headers = [str(header) for header in frame.columns]
    check_width(len(headers), name)
    if not headers:
        raise InputError(f"{name} is empty: it has no columns.")
    given = frame.get_columns() if isinstance(frame, pl.DataFrame) else [_from_pandas(c) for _, c in frame.items()]
    columns, tags = zip(
        *(_text(column, header, name) for header, column in zip(headers, given, strict=True)), strict=True
    )
    return make_table(name, headers, columns, tags)


def _text(column: pl.Series | list[Any], header: str, name: str) -> tuple[pl.Series, str | None]:
    if isinstance(column, pl.Series) and column.dtype != pl.Object:
        return to_text(column)
    return column_of(list(column), header, lambda row: f"{name}, {row_number(row)}")


def _from_pandas(column: "pd.Series") -> pl.Series | list[Any]:
    """A Polars column where the type has a counterpart, else Python objects."""
    import numpy as np
    import pandas as pd

    dtype = column.dtype
    if isinstance(dtype, np.dtype) and dtype.kind in "biuf":
        return pl.Series(column.to_numpy(), nan_to_null=True)
    if isinstance(dtype, pd.ArrowDtype) or (dtype.kind in "biufmM" and not isinstance(dtype, pd.SparseDtype)):
        return pl.Series("cell", column)
    values = column.to_numpy(dtype=object, na_value=None).tolist()
    if isinstance(dtype, pd.StringDtype):
        return values
    return [value.tolist() if isinstance(value, np.generic | np.ndarray) else value for value in values]
