"""Cuts inputs into pieces, which executors read with the local engine's readers."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
from pyspark import RDD, SparkContext
from pyspark.sql import DataFrame

from entres_neo4j.errors import InputError
from entres_neo4j.spark.parts import packed, unpacked
from entres_neo4j.tables import Table
from entres_neo4j.tables.decoding import to_utf8
from entres_neo4j.tables.delimited import read_delimited
from entres_neo4j.tables.formats import is_gzip_name, named_format
from entres_neo4j.tables.frames import read_frame
from entres_neo4j.tables.table import row_number, storable

PIECE_BYTES = 16_000_000  # more than the longest cell, so that a row ends in every stretch of this length


@dataclass(frozen=True)
class Reading:
    format: str | None = None
    encoding: str | None = None
    delimiter: str | None = None


class RowStart(NamedTuple):
    byte: int
    lines_before: int


class Stretch(NamedTuple):
    """Of some bytes of a file: their quotes and line ends, and the first line that starts after an even and after an
    odd number of those quotes."""

    quotes: int
    lines: int
    starts: list[RowStart | None]


def described(given: Any) -> Table:
    """An input's name and path, in a table with no rows."""
    if isinstance(given, DataFrame):
        return Table(pl.DataFrame())
    if not isinstance(given, str | os.PathLike) or str(given) == "-":
        what = "standard input" if isinstance(given, str) else f"this {type(given).__name__}"
        raise InputError(f"Executors cannot read {what}. Give Parquet or CSV files, or a Spark DataFrame.")
    path = Path(os.path.abspath(Path(given).expanduser()))  # noqa: PTH100
    if not path.exists():
        raise InputError(f"{given} does not exist. Give a path that the driver and all executors see.")
    return Table(pl.DataFrame(), name=storable(path.name), path=path)


def tables_of(context: SparkContext, given: Any, reading: Reading) -> RDD:
    """The pieces of a file, a folder of files or a Spark DataFrame, as tables in order."""
    path = described(given).path
    if path is None:
        return given.mapInArrow(_packed_batches, "batch binary").rdd.mapPartitionsWithIndex(_read_batches)
    files = sorted(file for file in path.iterdir() if file.name[0] not in "._") if path.is_dir() else [path]
    if not files:
        raise InputError(f"The folder {given} holds no files. Check the path.")
    formats = {file: _format(file, reading) for file in files}
    starts = _row_starts(context, [file for file in files if formats[file] != "parquet"])
    readers = [
        reader
        for file in files
        for reader in (_csv_readers(file, starts[file], reading) if file in starts else _parquet_readers(file))
    ]
    return context.parallelize(readers, len(readers)).map(lambda read: read())


def _format(file: Path, reading: Reading) -> str:
    start = _bytes(file, 0, 4)
    kind = named_format(file.name, reading.format) or ("parquet" if start == b"PAR1" else "csv")
    if kind not in ("csv", "tsv", "parquet") or is_gzip_name(file.name):
        raise InputError(f"The Spark engine reads Parquet and unpacked CSV, and {file.name} is neither. Convert it.")
    if kind != "parquet" and re.match("utf.?(16|32)", reading.encoding or "", re.IGNORECASE):
        raise InputError(f"The Spark engine cannot cut a file in {reading.encoding} into pieces. Save it as UTF-8.")
    return kind


def _bytes(file: Path, start: int, end: int) -> bytes:
    try:
        with file.open("rb") as opened:
            opened.seek(start)
            return opened.read(end - start)
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror}. The driver and all executors need it.") from None


def _row_starts(context: SparkContext, files: list[Path]) -> dict[Path, list[RowStart]]:
    """For each CSV file, where its second row starts and then a row in each further stretch; none if it is short."""
    stretches = [
        (file, start, end)
        for file in files
        if (size := file.stat().st_size) >= 2 * PIECE_BYTES
        for start, end in pairwise(np.linspace(0, size, size // PIECE_BYTES + 1, dtype=np.int64).tolist())
    ]
    scans = context.parallelize(stretches, len(stretches)).map(lambda at: _scan(*at)).collect() if stretches else []
    starts: dict[Path, list[RowStart]] = {file: [] for file in files}
    quotes = lines = 0
    for (file, start, _), scan in zip(stretches, scans, strict=True):
        quotes, lines = (quotes, lines) if start else (0, 0)
        # A stray quote upsets the count. If a cut then falls in a quoted cell, the reader refuses the open quote.
        if found := scan.starts[quotes % 2] or scan.starts[1 - quotes % 2]:
            starts[file].append(RowStart(start + found.byte, lines + found.lines_before))
        quotes, lines = quotes + scan.quotes, lines + scan.lines
    return starts


def _scan(file: Path, start: int, end: int) -> Stretch:
    data = np.frombuffer(_bytes(file, start, end), np.uint8)
    quotes, ends = np.flatnonzero(data == ord('"')), np.flatnonzero(data == ord("\n"))
    parities = np.searchsorted(quotes, ends) % 2
    lines = [np.flatnonzero(parities == parity) for parity in (0, 1)]
    return Stretch(
        len(quotes), len(ends), [RowStart(int(ends[at[0]]) + 1, int(at[0]) + 1) if len(at) else None for at in lines]
    )


def _csv_readers(file: Path, starts: list[RowStart], reading: Reading) -> list[Callable[[], Table]]:
    cuts = starts or [RowStart(0, 0)]
    ends = [*(cut.byte for cut in cuts[1:]), file.stat().st_size]
    return [partial(_read_csv, file, cuts[0], start, end, reading) for start, end in zip(cuts, ends, strict=True)]


def _read_csv(file: Path, body: RowStart, start: RowStart, end: int, reading: Reading) -> Table:
    """Reads some rows under the file's header, and words places as the whole file's lines."""
    name = storable(file.name)

    def shifted(text: str) -> str:
        skipped = start.lines_before - body.lines_before
        return re.sub(r"(?:^|(?<=, ))line (\d+)", lambda found: f"line {int(found[1]) + skipped}", text, count=1)

    data = _bytes(file, 0, body.byte) + _bytes(file, start.byte, end)
    try:
        # No code page is guessed, since pieces could guess differently.
        table = read_delimited(to_utf8(data, name, reading.encoding or "utf-8")[0], name, reading.delimiter)
    except InputError as error:
        raise InputError(shifted(str(error))) from None
    return replace(table, place=lambda row: shifted(table.place(row)))


def _parquet_readers(file: Path) -> list[Callable[[], Table]]:
    try:
        facts = pq.read_metadata(file)
    except (pa.ArrowException, OSError):
        raise InputError(f"{file.name} cannot be read as Parquet. Export it again, or give its --format.") from None
    groups = [facts.row_group(at) for at in range(facts.num_row_groups)]
    piece_of = np.cumsum([group.total_byte_size for group in groups], dtype=np.int64) // PIECE_BYTES
    bounds = [0, *(np.flatnonzero(np.diff(piece_of)) + 1).tolist(), len(groups)]
    rows = np.cumsum([0, *(group.num_rows for group in groups)]).tolist()
    return [partial(_read_parquet, file, rows[first], rows[end]) for first, end in pairwise(bounds)]


def _read_parquet(file: Path, first: int, end: int) -> Table:
    table = read_frame(pl.scan_parquet(file, glob=False).slice(first, end - first).collect(), storable(file.name))
    return replace(table, place=lambda row: row_number(first + row))


def _packed_batches(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        yield pa.record_batch({"batch": [packed(pl.DataFrame(batch))]})


def _read_batches(partition: int, batches: Iterable[tuple[bytes]]) -> Iterator[Table]:
    def place(first: int, row: int) -> str:
        return f"partition {partition}, {row_number(first + row)}"

    first = 0
    for (batch,) in batches:
        table = read_frame(unpacked(bytes(batch)))
        yield replace(table, place=partial(place, first))
        first += table.frame.height
