"""The inputs' pieces as numbered records with unique keys."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from pyspark import RDD, SparkContext, StorageLevel
from xxhash import xxh3_64_intdigest

from entres_neo4j.errors import InputError
from entres_neo4j.graph.records import NAMING, property_of
from entres_neo4j.graph.state import Layout, State
from entres_neo4j.matching.arrays import hash_texts
from entres_neo4j.operations.inputs import Naming, prepare, source_names
from entres_neo4j.progress import Progress
from entres_neo4j.spark.parts import Parcel, Part, Parts, packed, spread, unpacked
from entres_neo4j.spark.pieces import Reading, described, tables_of
from entres_neo4j.tables import Table, merged_types

PART_RECORDS = 100_000  # with the records that they are compared with, about 2 GB in a task
_REPEAT = r"(r[0-9a-f]{16})-\d+$"  # how a made id ends when its row is a repeat


class Piece(NamedTuple):
    """What the driver learns of a piece."""

    partition: int
    ordinal: int
    input: int
    layout: Layout
    notes: tuple[str, ...]
    rows: int
    digest: int


@dataclass(frozen=True)
class Inputs:
    """`parts` hold the "records", with their `_number` counted from 0. `ranges` are the numbers of each input."""

    layouts: list[Layout]
    ranges: list[range]
    parts: Parts

    def __len__(self) -> int:
        return self.ranges[-1].stop


@contextmanager
def read_inputs(
    context: SparkContext, data: Sequence[Any], naming: Naming, reading: Reading, progress: Progress
) -> Iterator[Inputs]:
    stubs = [described(each) for each in data]
    names = source_names(stubs, State())
    tables = context.union([_tagged(tables_of(context, each, reading), at) for at, each in enumerate(data)])

    def identified(partition: int, items: Iterable[tuple[int, Table]]) -> Iterator[tuple[Piece | InputError, bytes]]:
        try:
            for ordinal, (at, table) in enumerate(items):
                (found,) = prepare([table], replace(naming, source_name=naming.source_name or names[at]), State())
                digest = xxh3_64_intdigest(found.records.hash_rows().to_numpy().tobytes())
                piece = Piece(partition, ordinal, at, found.layout, table.notes, len(found.records), digest)
                yield piece, packed(found.records)
        except InputError as fault:  # raised, it would be retried, and any fault could come first
            yield fault, b""

    batches = tables.mapPartitionsWithIndex(identified).persist(StorageLevel.DISK_ONLY)
    try:
        with progress.task("Reading"):
            pieces: list[Any] = batches.keys().collect()
        if faults := [piece for piece in pieces if isinstance(piece, InputError)]:
            raise faults[0]
        of_inputs = [[piece for piece in pieces if piece.input == at] for at in range(len(data))]
        layouts = list(map(_layout, stubs, names, of_inputs))
        bounds = [0, *accumulate(sum(piece.rows for piece in own) for own in of_inputs)]
        count = max(context.defaultParallelism, -(-bounds[-1] // PART_RECORDS))
        parts = _by_key(batches, pieces, layouts, count)
        if any(not layout.id_column for layout in layouts):
            parts = parts.send(_repeats_counted)
        with progress.task("Checking ids"):
            _refuse_repeated_keys(parts, tables, pieces)
        for note in (note for own in of_inputs for note in own[-1].notes):
            progress.note(note)
        yield Inputs(layouts, list(map(range, bounds, bounds[1:])), parts)
    finally:
        batches.unpersist()


def _tagged(tables: RDD, at: int) -> RDD:
    return tables.map(lambda table: (at, table))


def _layout(stub: Table, name: str, pieces: list[Piece]) -> Layout:
    if not any(piece.rows for piece in pieces):
        raise InputError(f"{stub.name} has no rows. Leave it out.")
    layouts = [piece.layout for piece in pieces]
    if any(layout.columns != layouts[0].columns for layout in layouts):
        raise InputError(
            f"The pieces of {stub.name} have different columns. For the Spark engine, the first line of a CSV file "
            "names every column, and all files in a folder have the same ones. Giving --delimiter may help."
        )
    return replace(
        layouts[0],
        name=name,
        paths=[str(stub.path)] if stub.path else [],
        types=merged_types((layout.columns, layout.types) for layout in layouts),
        sources=list(dict.fromkeys(source for layout in layouts for source in layout.sources)),
    )


def _firsts(pieces: list[Piece]) -> list[int]:
    return [0, *accumulate(piece.rows for piece in pieces)]


def _by_key(batches: RDD, pieces: list[Piece], layouts: list[Layout], count: int) -> Parts:
    """Numbers the records, and brings together those that have the same key or are repeats of one row."""
    surveyed = {piece[:2]: (piece.digest, first) for piece, first in zip(pieces, _firsts(pieces), strict=False)}
    expected = np.bincount([piece.partition for piece in pieces], minlength=batches.getNumPartitions())
    columns = [*NAMING, *map(property_of, State(layouts=layouts).columns)]
    nothing = pl.DataFrame(schema=dict.fromkeys(columns, pl.String) | {"_number": pl.Int64, "_made_in": pl.Int64})

    def deal(partition: int, items: Iterable[tuple[Piece | InputError, bytes]]) -> Iterator[Parcel]:
        yield Parcel("records", nothing, 0)
        unseen = expected[partition]
        for piece, batch in items:
            if isinstance(piece, InputError):
                raise piece
            digest, first = surveyed.get(piece[:2], (None, 0))
            if digest != piece.digest:  # it was read again, after its executor died
                raise _changed()
            unseen -= 1
            rows = unpacked(batch).with_columns(
                _number=first + pl.int_range(pl.len()),
                _made_in=pl.lit(None if piece.layout.id_column else piece.input, pl.Int64),
            )
            to = spread(hash_texts(rows["_key"].str.replace(_REPEAT, "$1")), count)
            yield Parcel("records", pl.concat([nothing, rows], how="diagonal"), to)
        if unseen:
            raise _changed()

    return Parts.dealt(batches, deal, count)


def _changed() -> InputError:
    return InputError("An input gave other rows when it was read again. Save it as Parquet, and load that.")


def _repeats_counted(part: Part) -> Iterator[Parcel]:
    """Made ids count a row's repeats within its piece; this counts them within its input."""
    rows = part["records"].sort("_number")
    occurrence = pl.int_range(1, pl.len() + 1).over("_made_in", pl.col("_key").str.replace(_REPEAT, "$1"))
    ending = pl.when(occurrence > 1).then("-" + occurrence.cast(pl.String)).otherwise(pl.lit(""))
    names = pl.col("_key", "_id")
    counted = pl.when(pl.col("_made_in").is_null()).then(names).otherwise(names.str.replace(_REPEAT, "$1") + ending)
    yield Parcel("records", rows.with_columns(counted), part.index)


def _refuse_repeated_keys(parts: Parts, tables: RDD, pieces: list[Piece]) -> None:
    def earliest(part: Part) -> list[tuple[int, int, str]]:
        rows = part["records"].select("_number", "_key").filter(pl.col("_key").is_duplicated()).sort("_number")
        rows = rows.select("_number", pl.col("_number").min().over("_key").alias("first"), "_key")
        return rows.filter(pl.col("_number") > pl.col("first")).head(1).rows()

    def where(number: int) -> str:
        firsts = _firsts(pieces)
        at = bisect_right(firsts, number) - 1
        partition, ordinal, row = *pieces[at][:2], number - firsts[at]
        return tables.context.runJob(
            tables,
            lambda items: [table.where(row) for at, (_, table) in enumerate(items) if at == ordinal],
            [partition],
        )[0]

    if repeated := [found for answer in parts.ask(earliest) for found in answer]:
        second, first, key = min(repeated)
        raise InputError(
            f"{where(second)}: the record {key!r} is already in {where(first)}. "
            "Choose a unique column with --id, or give the files different sources."
        )
