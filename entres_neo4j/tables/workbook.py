"""Reads and writes Excel workbooks."""

import datetime as dt
import io
import math
from collections.abc import Mapping
from functools import partial
from typing import IO, TYPE_CHECKING, Any

import polars as pl

from entres_neo4j.errors import InputError, suggestion
from entres_neo4j.tables.column_types import plain_text, restored
from entres_neo4j.tables.grid import TOP_ROWS, find_header, is_filled, totals_note, used_columns
from entres_neo4j.tables.limits import check_width
from entres_neo4j.tables.objects import as_text, column_of
from entres_neo4j.tables.table import Table, make_table

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

# What Excel can hold.
EXCEL_ROWS = 1_048_576
EXCEL_CELL_LENGTH = 32_767
EXCEL_DIGITS = 15
EXCEL_FIRST_DAY = dt.date(1900, 3, 1)  # earlier days are off by one, or missing


def read_workbook(data: bytes, name: str, sheet: str | int | None) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook, CellError

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        chosen = _sheet(book, name, sheet)
        check_width(chosen.width, name)
        cells = chosen.to_python(preserve_errors=True, empty_as_none=True)
    except CalamineError as error:
        raise InputError(
            f"{name} cannot be read as a workbook ({error}). Save it again as .xlsx, without a password."
        ) from None
    first_row = (chosen.start or (0, 0))[0] + 1
    grid = [[cell.value if isinstance(cell, CellError) else cell for cell in row] for row in cells]
    top = [[as_text(cell) for cell in row] for row in grid[:TOP_ROWS]]
    position, notes = find_header(top, name, lambda row: f"row {first_row + row}")
    rows = [at for at in range(position + 1, len(grid)) if any(is_filled(as_text(cell)) for cell in grid[at])]

    def place(row: int) -> str:
        return f"row {first_row + rows[row]}"

    header = [cell or "" for cell in top[position]]
    columns, tags = zip(*(_column([grid[row][at] for row in rows]) for at in range(len(header))), strict=True)
    used = used_columns(header, columns)
    notes += totals_note(columns, name)
    if sheet is None and len(book.sheet_names) > 1:
        notes.append(f"{name}: the sheet {chosen.name!r} was read; --sheet chooses another.")
    return make_table(
        name, [header[at] for at in used], [columns[at] for at in used], [tags[at] for at in used], place, notes
    )


def _column(cells: list[Any]) -> tuple[pl.Series, str | None]:
    values = [None if cell == "" else cell for cell in cells]
    kinds = set(map(type, values)) - {type(None)}
    if kinds and kinds <= {int, float} and all(value is None or _is_whole(value) for value in values):
        values = [None if value is None else int(value) for value in values]  # a workbook has floats only
    elif len(kinds) > 1 and kinds != {dt.date, dt.datetime}:
        values = [as_text(value) for value in values]
    return column_of(values, "", str)


def _is_whole(number: float) -> bool:
    return math.isfinite(number) and number == int(number) and abs(number) < 2**63


def _sheet(book: "CalamineWorkbook", name: str, wanted: str | int | None) -> "CalamineSheet":
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    names = book.sheet_names
    load = partial(book.get_sheet_by_name, load_merged_cells=False)
    if wanted is None:
        shown = [
            load(sheet.name)
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
        ]
        # Beside a table, a sheet of one column is a cover or a list of choices.
        filled = [sheet for sheet in shown if sheet.width > 1] or [sheet for sheet in shown if sheet.height]
        if len(filled) > 1:
            listed = ", ".join(repr(sheet.name) for sheet in filled)
            raise InputError(f"{name} has several sheets with data: {listed}. Choose one with --sheet.")
        return filled[0] if filled else load(names[0])
    known = {str(number): sheet for number, sheet in enumerate(names, 1)} | {sheet.casefold(): sheet for sheet in names}
    if str(wanted).casefold() not in known:
        listed = ", ".join(map(repr, names))
        raise InputError(f"{name} has no sheet {wanted!r}, only {listed}.{suggestion(str(wanted), names)}")
    return load(known[str(wanted).casefold()])


def write_workbook(frame: pl.DataFrame, types: Mapping[str, str], file: IO[bytes]) -> None:
    """Text becomes text cells, never formulas or links. So does any value that Excel would round."""
    import xlsxwriter

    if frame.height >= EXCEL_ROWS:
        raise InputError(f"Excel holds {EXCEL_ROWS - 1:,} rows, not {frame.height:,}. Write .csv or .parquet instead.")
    packed = io.BytesIO()
    book = xlsxwriter.Workbook(packed, {"in_memory": True, "use_zip64": True})
    sheet = book.add_worksheet()
    styles = {dt.date: "yyyy-mm-dd", dt.datetime: "yyyy-mm-dd hh:mm:ss", str: "@"}
    formats = {kind: book.add_format({"num_format": style}) for kind, style in styles.items()}
    sheet.freeze_panes(1, 0)
    for at, column in enumerate(frame):
        for row, value in enumerate([column.name, *_cell_values(column, types.get(column.name))]):
            if not isinstance(value, str):
                sheet.write(row, at, value, formats.get(type(value)))
            elif len(value) > EXCEL_CELL_LENGTH:
                raise InputError(
                    f"Row {row + 1}, column {column.name!r} has {len(value):,} characters, and an Excel cell holds "
                    f"{EXCEL_CELL_LENGTH:,}. Write .csv or .parquet instead."
                )
            elif value.startswith("<r>") and value.endswith("</r>"):  # write_string takes this for its own markup
                sheet.write_rich_string(row, at, value[:1], value[1:2], value[2:], formats[str])
            else:
                sheet.write_string(row, at, value, formats[str])
    book.close()
    file.write(packed.getbuffer())


def _cell_values(column: pl.Series, tag: str | None) -> list[Any]:
    typed, text = restored(column, tag), plain_text(column, tag)
    if not (typed.dtype.is_numeric() or typed.dtype in (pl.Boolean, pl.Date, pl.Datetime)):
        return text.to_list()
    return [
        value if value is None or _excel_holds(value, cell) else cell for value, cell in zip(typed, text, strict=True)
    ]


def _excel_holds(value: Any, text: str) -> bool:
    if isinstance(value, dt.datetime):
        return value.tzinfo is None and "." not in text and value.date() >= EXCEL_FIRST_DAY
    if isinstance(value, dt.date):
        return value >= EXCEL_FIRST_DAY
    return isinstance(value, bool) or (math.isfinite(value) and f"{float(value):.{EXCEL_DIGITS}g}" == text)
