"""Finds the table in a grid of cells, as a spreadsheet or a CSV file holds it."""

import re
from collections.abc import Callable, Sequence

import polars as pl

from entres_neo4j.errors import InputError

TOP_ROWS = 50  # titles and export details above a header take far fewer
_EMAIL = re.compile(r"[\w.+-]{1,64}@[\w-]+(\.[\w-]+)+")
_TOTALS = re.compile(r"(grand )?(totals?|sum):?", re.IGNORECASE)

Row = Sequence[str | None]


def is_filled(cell: str | None) -> bool:
    return bool(cell and not cell.isspace())


def find_header(top: Sequence[Row], name: str, place: Callable[[int], str]) -> tuple[int, list[str]]:
    """The header's position among a grid's first rows, and a note when text above it is left out."""
    counts = [sum(map(is_filled, row)) for row in top]
    used = [row for row, count in enumerate(counts) if count]
    if not used:
        raise InputError(f"{name} is empty. It needs a row of column names, then a row for each record.")
    width = max(counts)
    # A full line that runs straight into a wider one is a header over a ragged row, not a title.
    runs_on = 1 < counts[used[0]] == len(top[used[0]]) and used[-1] - used[0] == len(used) - 1
    header = used[0] if runs_on else next(row for row in used if counts[row] > width / 2)
    above = [row for row in used if row < header]
    set_apart = bool(above) and above[-1] < header - 1
    if above and not set_apart and width == 2 and not is_filled(top[used[0]][0]):
        header, above = used[0], []  # a lone column beside pandas' nameless index
    if above:
        like_title = set_apart or (width > 2 and counts[above[-1]] == 1)
        if not like_title or any(map(_is_number, top[header])):
            raise InputError(
                f"{name}, {place(above[-1])} fills {counts[above[-1]]} of the {counts[header]} cells of "
                f"{place(header)}, so the header is unclear. Name every column, or delete what stands above the names."
            )
    if email := next((cell for cell in top[header] if cell and _EMAIL.fullmatch(cell.strip())), None):
        raise InputError(
            f"{name}, {place(header)} holds a value, {email!r}, where column names belong. Add a row of column names."
        )
    return header, [f"{name}: the header is {place(header)}; the text above it was left out."] if above else []


def filled_rows(columns: Sequence[pl.Series]) -> pl.Series:
    """Positions of the rows that hold anything but white space."""
    blank = pl.int_range(len(columns[0]), dtype=pl.UInt32, eager=True)
    keep = pl.repeat(True, len(blank), eager=True)
    for position, column in enumerate(columns):  # most rows are cleared by their first cell
        cells = column.gather(blank) if position else column
        blank = blank.filter(~cells.alias("cell").str.contains(r"\S").fill_null(False))
        if blank.is_empty():
            break
    return keep.scatter(blank, False).arg_true()


def used_columns(header: Row, columns: Sequence[pl.Series]) -> list[int]:
    """Positions of the columns with a name or a value."""
    return [at for at, column in enumerate(columns) if is_filled(header[at]) or len(filled_rows([column]))]


def totals_note(columns: Sequence[pl.Series], name: str) -> list[str]:
    """Tells of a last row that looks like totals. It stays a record, as a company may be called Total."""
    last = [column[-1].strip() for column in columns if len(column) and is_filled(column[-1])]
    if last and _TOTALS.fullmatch(last[0]):
        return [f"{name}: the last row starts with {last[0]!r} and was read as a record. Delete it if it is none."]
    return []


def _is_number(cell: str | None) -> bool:
    return cell is not None and cell.strip().replace(".", "", 1).isdigit()
