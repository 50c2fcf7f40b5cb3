"""Writes a table, whole or not at all."""

import gzip
import io
import os
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import polars as pl

from entres_neo4j.errors import InputError
from entres_neo4j.tables import json_text
from entres_neo4j.tables.column_types import JSON, plain_text, restored, to_polars
from entres_neo4j.tables.formats import FORMATS, STANDARD_STREAM, is_gzip_name, named_format
from entres_neo4j.tables.formulas import guarded
from entres_neo4j.tables.workbook import write_workbook

CHUNK_ROWS = 50_000  # bounds the Python strings that are alive at once
GZIP_LEVEL = 6  # gzip's own default; Python's 9 is several times slower for a few per cent


def check_output(out: str | Path, inputs: Iterable[object] = (), *, format: str | None = None) -> None:
    """Refuses, before any work is done, an output that could not or should not be written."""
    _output_format(out, format)
    if str(out) == STANDARD_STREAM:
        return
    path = Path(out).expanduser()
    if path.is_dir():
        raise InputError(f"{out} is a folder. Give --out the name of a file.")
    if not path.parent.is_dir():
        raise InputError(f"The folder {path.parent} does not exist. Create it, or choose another --out.")
    refuse_input(out, inputs)
    needed = [path] * path.exists() + [path.resolve().parent] * (not _is_stream(path))
    if not all(os.access(place, os.W_OK) for place in needed):
        raise InputError(f"{out} cannot be written: permission denied. Choose another --out.")


def refuse_input(out: str | Path, inputs: Iterable[object]) -> None:
    path = Path(out).expanduser()
    files = (Path(input).expanduser() for input in inputs if isinstance(input, str | os.PathLike))
    if path.exists() and any(file.exists() and path.samefile(file) for file in files):
        raise InputError(f"{out} is also an input, and would be overwritten. Choose another --out.")


def write_table(
    frame: pl.DataFrame,
    out: str | Path,
    *,
    types: Mapping[str, str] | None = None,
    format: str | None = None,
    raw: bool = False,
) -> None:
    """Writes in the format that `format` or the extension names; "-" is standard output, by default as CSV."""
    kind, types = _output_format(out, format), types or {}
    # In memory first: a refused value then leaves no partial output, and a full disk is a plain OSError.
    content = io.BytesIO()
    if kind == "parquet":
        to_polars(frame, types).write_parquet(content)
    elif kind == "xlsx":
        write_workbook(frame, types, content)
    elif kind in ("json", "jsonl"):
        _write_json(frame, types, content, one_per_line=kind == "jsonl")
    else:
        _write_delimited(frame, types, content, "\t" if kind == "tsv" else ",", raw)
    with replacing(out) as file:
        file.write(
            gzip.compress(content.getbuffer(), GZIP_LEVEL, mtime=0) if is_gzip_name(str(out)) else content.getbuffer()
        )


@contextmanager
def replacing(out: str | Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `out` once it is complete. Standard output and pipes are written directly."""
    path = Path(out).expanduser()
    try:
        if str(out) == STANDARD_STREAM:
            sys.stdout.flush()
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        elif _is_stream(path):
            with path.open("wb") as file:
                yield file
        else:
            with _draft_of(path.resolve()) as draft:
                yield draft
    except BrokenPipeError:
        raise  # the reader, such as `head`, has seen enough
    except OSError as error:
        raise InputError(
            f"{out} could not be written: {error.strerror}. Make room, close it in other programs, "
            "or choose another --out."
        ) from None


@contextmanager
def _draft_of(path: Path) -> Iterator[IO[bytes]]:
    draft = path.with_name(f".entres-{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _is_stream(path: Path) -> bool:
    return path.exists() and not path.is_file() and not path.is_dir()


def _output_format(out: str | Path, option: str | None) -> str:
    if kind := named_format(str(out), option):
        return kind
    if str(out) == STANDARD_STREAM or _is_stream(Path(out)):
        return "csv"
    extensions = ", ".join(f".{kind}" for kind in FORMATS)
    raise InputError(f"The extension of {out} names no format. End it with one of {extensions}.")


def _write_delimited(frame: pl.DataFrame, types: Mapping[str, str], file: IO[bytes], separator: str, raw: bool) -> None:
    # The header is written as a row, so that it is guarded like any other cell.
    header = pl.DataFrame({str(at): [name] for at, name in enumerate(frame.columns)})
    body = pl.DataFrame({str(at): plain_text(column, types.get(column.name)) for at, column in enumerate(frame)})
    for part in (header, body):
        cells = part if raw else part.select(guarded(pl.col(name)).alias(name) for name in part.columns)
        cells.write_csv(file, include_header=False, separator=separator)


def _write_json(frame: pl.DataFrame, types: Mapping[str, str], file: IO[bytes], one_per_line: bool) -> None:
    keys = [json_text.quoted(name) + ":" for name in frame.columns]
    columns = [(plain_text(column, None), _holds_json(column, types.get(column.name))) for column in frame]
    between = "\n" if one_per_line else ",\n"
    file.write(b"" if one_per_line else b"[\n")
    for start in range(0, frame.height, CHUNK_ROWS):
        members = [
            [key + _json_value(cell, typed) for cell in text.slice(start, CHUNK_ROWS).to_list()]
            for key, (text, typed) in zip(keys, columns, strict=True)
        ]
        records = between.join("{" + ",".join(row) + "}" for row in zip(*members, strict=True))
        file.write((records + (between if start + CHUNK_ROWS < frame.height else "\n")).encode())
    file.write(b"" if one_per_line else b"]\n")


def _holds_json(column: pl.Series, tag: str | None) -> bool:
    """Whether the column's text is JSON already: numbers, booleans and nested values."""
    dtype = restored(column, None if tag == JSON else tag).dtype
    return tag == JSON or dtype.is_numeric() or dtype.is_nested() or dtype == pl.Boolean


def _json_value(cell: str | None, typed: bool) -> str:
    if cell is None:
        return "null"
    return cell if typed and json_text.is_json(cell) else json_text.quoted(cell)
