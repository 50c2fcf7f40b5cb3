"""Opens a user's input and hands it to the reader for its format."""

import gzip
import io
import os
import re
import sys
import zlib
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from entres_neo4j.errors import InputError, suggestion
from entres_neo4j.tables.decoding import to_utf8
from entres_neo4j.tables.delimited import read_delimited
from entres_neo4j.tables.formats import STANDARD_STREAM, named_format
from entres_neo4j.tables.frames import read_frame
from entres_neo4j.tables.json_records import read_json
from entres_neo4j.tables.limits import MAX_UNPACKED_BYTES
from entres_neo4j.tables.table import Table, storable
from entres_neo4j.tables.workbook import read_workbook

if TYPE_CHECKING:
    import pandas as pd

_GZIP_START = b"\x1f\x8b"
_BINARY_STARTS = {b"PAR1": "parquet", b"PK\x03\x04": "xlsx", b"\xd0\xcf\x11\xe0": "xlsx"}  # the last is the old .xls
_JSON_START = re.compile(rb'\s*(\[\s*)?\{\s*"')


def read_table(
    input: "str | os.PathLike[str] | pl.DataFrame | pl.LazyFrame | pd.DataFrame",
    *,
    sheet: str | int | None = None,
    format: str | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
) -> Table:
    """Reads a file, standard input ("-") or a frame. An option that the format has no use for is ignored."""
    if not isinstance(input, str | os.PathLike):
        frame = input.collect() if isinstance(input, pl.LazyFrame) else input
        if not isinstance(frame, (pl.DataFrame, getattr(sys.modules.get("pandas"), "DataFrame", pl.DataFrame))):
            raise InputError(f"A {type(input).__name__} is not a table. Give a path, or a pandas or Polars DataFrame.")
        return read_frame(frame)
    path = None if str(input) == STANDARD_STREAM else Path(os.path.abspath(Path(input).expanduser()))  # noqa: PTH100
    name = storable(path.name) if path else "stdin"
    kind = named_format(name, format)
    data = input_bytes(path, str(input), name)
    if not data:
        raise InputError(f"{name} is empty. Check the export that made it.")
    kind = kind if format else kind or _BINARY_STARTS.get(data[:4])
    if kind == "parquet":
        table = _read_parquet(data, name)
    elif kind == "xlsx":
        table = read_workbook(data, name, sheet)
    else:
        utf8, notes = to_utf8(data, name, encoding)
        if kind in ("json", "jsonl") or (not format and _JSON_START.match(utf8)):
            table = read_json(utf8, name, one_per_line=kind == "jsonl")
        else:
            table = read_delimited(utf8, name, delimiter)
        table = replace(table, notes=(*notes, *table.notes))
    return replace(table, path=path)


def input_bytes(path: Path | None, typed: str, name: str) -> bytes:
    """The content of a file, or with no path of standard input, unpacked if it is gzip."""
    return _unpacked(_file_bytes(path, typed) if path else _piped_bytes(), name)


def _piped_bytes() -> bytes:
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError("Nothing is piped to standard input. Pipe a table in, or name a file in place of '-'.")
    return sys.stdin.buffer.read()


def _file_bytes(path: Path, typed: str) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        neighbours = (file.name for file in path.parent.glob("*"))
        raise InputError(f"{typed} does not exist.{suggestion(path.name, neighbours) or ' Check the path.'}") from None
    except IsADirectoryError:
        raise InputError(f"{typed} is a folder. Name the files in it.") from None
    except OSError as error:
        raise InputError(f"{typed} cannot be read: {error.strerror}. Check its path and permissions.") from None


def _unpacked(data: bytes, name: str) -> bytes:
    if not data.startswith(_GZIP_START):
        return data
    unpacked = io.BytesIO()
    try:
        with gzip.open(io.BytesIO(data)) as file:
            while block := file.read(1 << 20):
                unpacked.write(block)
                if unpacked.tell() > MAX_UNPACKED_BYTES:
                    raise InputError(
                        f"{name} unpacks to over the limit of {MAX_UNPACKED_BYTES // 10**9} GB. Unpack it first."
                    )
    except (OSError, EOFError, zlib.error):
        raise InputError(f"{name} is a damaged or incomplete gzip file. Copy or export it again.") from None
    return unpacked.getvalue()


def _read_parquet(data: bytes, name: str) -> Table:
    try:
        frame = pl.read_parquet(io.BytesIO(data))
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(
            f"{name} cannot be read as Parquet ({cause}). Export it again, or give its --format."
        ) from None
    return read_frame(frame, name)
