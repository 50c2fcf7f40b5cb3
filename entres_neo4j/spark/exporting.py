"""Writes a result of any size, a page at a time."""

import gzip
import tempfile
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import IO

import pyarrow.parquet as pq

from entres_neo4j.errors import InputError
from entres_neo4j.graph import records
from entres_neo4j.graph.project import Project
from entres_neo4j.operations.results import Result, result
from entres_neo4j.tables import replacing, to_polars, write_table
from entres_neo4j.tables.formats import is_gzip_name, named_format
from entres_neo4j.tables.writing import GZIP_LEVEL

PAGE_CELLS = 1_000_000


def streamed_format(out: str, option: str | None) -> str:
    kind = named_format(out, option) or "csv"
    if kind not in ("csv", "tsv", "jsonl", "parquet"):
        raise InputError(
            f"The Spark engine writes a page at a time, which {kind} does not allow. Use .parquet or .csv."
        )
    return kind


def export(project: Project, out: str, kind: str, raw: bool) -> None:
    numbers, size = records.number_range(project), -(-PAGE_CELLS // len(records.all_properties(project)))
    with project.progress.task("Exporting", len(numbers)) as advance, replacing(out) as file:

        def page(start: int) -> Result:
            rows = records.by_range(project, numbers[start : start + size])
            advance(len(rows))
            return result(project.state.layouts, rows)

        pages = map(page, range(0, len(numbers), size))
        with gzip.GzipFile("", "wb", GZIP_LEVEL, file, 0) if is_gzip_name(out) else nullcontext(file) as target:
            _write_parquet(pages, target) if kind == "parquet" else _write_lines(pages, target, kind, raw)


def _write_parquet(pages: Iterable[Result], file: "IO[bytes] | gzip.GzipFile") -> None:
    tables = (to_polars(*page).to_arrow() for page in pages)
    first = next(tables)
    with pq.ParquetWriter(file, first.schema, compression="zstd") as writer:
        writer.write_table(first)
        for table in tables:
            if table.schema != first.schema:
                raise InputError("A column keeps its type in some rows only. The project is loaded; export it as CSV.")
            writer.write_table(table)


def _write_lines(pages: Iterable[Result], file: "IO[bytes] | gzip.GzipFile", kind: str, raw: bool) -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder, f"page.{kind}")

        def text(page: Result) -> bytes:
            write_table(page.frame, scratch, types=page.types, raw=raw)
            return scratch.read_bytes()

        for at, page in enumerate(pages):
            header = text(page._replace(frame=page.frame.clear())) if at else b""
            file.write(text(page).removeprefix(header))
