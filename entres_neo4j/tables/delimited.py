"""Reads CSV and TSV."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

import polars as pl

from entres_neo4j.errors import InputError
from entres_neo4j.tables.grid import TOP_ROWS, filled_rows, find_header, is_filled, totals_note, used_columns
from entres_neo4j.tables.limits import MAX_CELL_BYTES, check_width
from entres_neo4j.tables.table import Table, make_table

DELIMITERS = ",;\t|"
SAMPLE_BYTES = 8_000  # dozens of rows; the detector's time grows with the sample
CHUNK_ROWS = 20_000  # bounds the Python strings that are alive at once

Line = tuple[int, list[str]]  # the number of the line on which a row starts, and its cells


def read_delimited(utf8: bytes, name: str, delimiter: str | None) -> Table:
    separator = _chosen(delimiter) if delimiter is not None else _detected(utf8)
    top = list(islice(_rows(utf8, name, separator), TOP_ROWS))
    check_width(max((len(cells) for _, cells in top), default=0), name)
    position, notes = find_header([cells for _, cells in top], name, lambda row: f"line {top[row][0]}")
    header_line, header = top[position]
    if delimiter is None and len(header) == 1 and re.search(r"[,;\t|]", header[0]) and not utf8.startswith(b'"'):
        raise InputError(f"{name}, line {header_line}: it is unclear what separates the columns. Give --delimiter.")

    def body() -> Iterator[Line]:
        return islice(_rows(utf8, name, separator), position + 1, None)

    columns = _read_regular(utf8, separator, len(header)) if position == 0 else None
    columns = columns or _read_row_by_row(body(), name, header)
    rows = filled_rows(columns)
    if len(rows) < len(columns[0]):
        columns = [column.gather(rows) for column in columns]
    used = used_columns(header, columns)
    return make_table(
        name,
        [header[at] for at in used],
        [columns[at] for at in used],
        place=lambda row: f"line {next(islice(body(), rows[row], None))[0]}",
        notes=notes + totals_note(columns, name),
    )


def _chosen(delimiter: str) -> str:
    separator = "\t" if delimiter.lower() in ("tab", r"\t") else delimiter
    if len(separator) != 1 or separator in '"\r\n':
        raise InputError(f"{delimiter!r} cannot separate columns. Give --delimiter one character, or the word tab.")
    return separator


def _detected(utf8: bytes) -> str:
    from clevercsv import Detector

    sample = utf8[:SAMPLE_BYTES].replace(b"\0", b"").decode(errors="ignore").lstrip("\r\n")
    sample = re.sub(r'[^,;\t|"\r\n]{40,}', "text", sample)  # the detector's patterns are slow on long values
    # Lists inside cells can look more regular than the table, so the first line narrows the choice unless it is prose.
    first_line = re.sub(r'"[^"]*"|[,;] ', "", re.split(r"[\r\n]", sample, maxsplit=1)[0])
    candidates = [mark for mark in DELIMITERS if mark in first_line] or list(DELIMITERS)
    dialect = Detector().detect(sample, delimiters=candidates)
    return (dialect and dialect.delimiter) or candidates[0]


def _rows(utf8: bytes, name: str, separator: str) -> Iterator[Line]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_BYTES))
    reader = csv.reader(io.TextIOWrapper(io.BytesIO(utf8), "utf-8", newline=""), delimiter=separator, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            cause = f"a cell is over the limit of {MAX_CELL_BYTES // 10**6} MB. Shorten it, or close its quote."
        else:
            cause = 'a quoted cell is not closed properly. End it with a quote, and double each quote inside it ("").'
        raise InputError(f"{name}, line {line}: {cause}") from None


def _read_regular(utf8: bytes, separator: str, width: int) -> list[pl.Series] | None:
    """The rows below the header at Polars' speed, or None unless the file keeps to RFC 4180.

    Polars pads short rows and drops stray quotes without a word, so both are ruled out here.
    """
    mark = rf"\x{{{ord(separator):x}}}"
    cell = rf'(?:"(?:[^"]|"")*"|[^"\r\n{mark}]*)'
    row = rf"{cell}(?:{mark}{cell}){{{width - 1}}}"
    try:
        if not pl.Series([utf8]).cast(pl.String).str.contains(rf"\A{row}(?:\r?\n(?:{row})?)*\z").item():
            return None
        return pl.read_csv(utf8, has_header=False, separator=separator, infer_schema=False).slice(1).get_columns()
    except (pl.exceptions.PolarsError, ValueError, OSError):  # a delimiter of several bytes, or a start like zlib's
        return None


def _read_row_by_row(body: Iterator[Line], name: str, header: list[str]) -> list[pl.Series]:
    width = len(header)
    named = max(at for at, cell in enumerate(header, 1) if is_filled(cell))

    def fitted(line: int, cells: list[str]) -> list[str]:
        if any(map(is_filled, cells if len(cells) < named else cells[width:])):
            fix = "Quote each cell that holds the delimiter" if len(cells) > width else "Add the missing cells"
            raise InputError(
                f"{name}, line {line} has {len(cells)} cell{'s' * (len(cells) > 1)}, but the header has {width}. "
                f"{fix}, or give the right --delimiter."
            )
        return cells[:width] + [""] * (width - len(cells))

    columns = [pl.Series(dtype=pl.String) for _ in header]
    while chunk := [cells if len(cells) == width else fitted(line, cells) for line, cells in islice(body, CHUNK_ROWS)]:
        for column, values in zip(columns, zip(*chunk, strict=True), strict=True):
            column.append(pl.Series(values, dtype=pl.String))
    return [column.rechunk() for column in columns]
