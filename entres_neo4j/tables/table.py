"""What every reader returns."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from entres_neo4j.errors import InputError
from entres_neo4j.tables.limits import MAX_CELL_BYTES, MAX_NAME_LENGTH

# Neo4j refuses a NUL in a property key, and UTF-8 has no form for half a surrogate pair.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def row_number(row: int) -> str:
    return f"row {row + 1}"


@dataclass(frozen=True)
class Table:
    """A user's table as text. A header may be `*` or `^a$`, which `pl.col` takes for a pattern: use `get_column`."""

    frame: pl.DataFrame  # every column String, null for an empty cell, unique non-empty headers
    types: dict[str, str] = field(default_factory=dict)  # for the columns that were not text
    name: str = "frame"
    path: Path | None = None
    notes: tuple[str, ...] = ()  # what was guessed or left out, to tell the user
    place: Callable[[int], str] = row_number

    def where(self, row: int) -> str:
        """Where the user finds a row of the frame, such as "customers.csv, line 12"."""
        return f"{self.name}, {self.place(row)}"


def make_table(
    name: str,
    headers: Sequence[str],
    columns: Sequence[pl.Series],
    tags: Sequence[str | None] = (),
    place: Callable[[int], str] = row_number,
    notes: Iterable[str] = (),
) -> Table:
    """Names String columns, turns empty text into null and checks the limits."""
    names = _unique_names(headers, name)
    frame = pl.DataFrame([column.alias(header) for header, column in zip(names, columns, strict=True)])
    types = {header: tag for header, tag in zip(names, tags, strict=False) if tag}
    for position in _columns_to_inspect(frame):
        cells = frame.to_series(position).alias("cell")
        too_long = (cells.str.len_bytes() > MAX_CELL_BYTES).arg_true()
        if len(too_long):
            raise InputError(
                f"{name}, {place(too_long[0])}: the cell in column {names[position]!r} is over the limit of "
                f"{MAX_CELL_BYTES // 10**6} MB. Shorten it or remove the column."
            )
        frame.replace_column(position, cells.replace("", None).alias(names[position]))
    return Table(frame, types, name, notes=tuple(notes), place=place)


def storable(name: str) -> str:
    return _UNSTORABLE.sub("\ufffd", name)


def free_name(name: str, taken: set[str]) -> str:
    """`name`, or else the first of `name_2`, `name_3`... that is not taken."""
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = f"{name}_{number}"
    return candidate


def _columns_to_inspect(frame: pl.DataFrame) -> list[int]:
    """Positions of the columns with an empty or oversized cell."""
    if frame.height <= 16:  # for a few rows, planning a query costs more than looking at each cell
        sizes = [[len(cell.encode()) for cell in column.to_list() if cell is not None] for column in frame]
        return [at for at, column in enumerate(sizes) if not all(0 < size <= MAX_CELL_BYTES for size in column)]
    fits = frame.select(pl.all().str.len_bytes().is_between(1, MAX_CELL_BYTES).all()).row(0)
    return [at for at, fit in enumerate(fits) if not fit]


def _unique_names(headers: Sequence[str], file: str) -> list[str]:
    names: dict[str, None] = {}
    taken = set(headers)
    for number, header in enumerate(headers, 1):
        if len(header) > MAX_NAME_LENGTH:
            raise InputError(
                f"{file}: the name of column {number} is over the limit of {MAX_NAME_LENGTH:,} characters. "
                "Check that the first row names the columns."
            )
        name = storable(header) if header.strip() else f"column_{number}"
        if name != header or name in names:
            name = free_name(name, taken)
            taken.add(name)
        names[name] = None
    return list(names)
