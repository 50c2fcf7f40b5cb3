"""What detection knows about each raw column."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from entres_neo4j.matching.fields.folding import fold
from entres_neo4j.matching.fields.headers import concept_of
from entres_neo4j.matching.fields.kind import Samples
from entres_neo4j.matching.fields.normalisation import unnamed

# Enough values to tell a share to within a few points.
_SAMPLE = 300
# Rows from which each source's spellings and shared words are read.
_ROWS_PER_SOURCE = 2000
_COMPARED_CELLS = 60_000
# No type shows itself later in a value than this.
_SAMPLED_CHARACTERS = 300


class Table:
    """A table with its rows ranked by a hash of their content, so that no sample depends on their order."""

    def __init__(self, values: pl.DataFrame, sources: pl.Series) -> None:
        self.values = values
        self.sources = unnamed(sources).fill_null("")
        self.hashes = np.zeros(values.height, dtype=np.uint64)
        for column in values:
            self.hashes += unnamed(column).hash().to_numpy()
        grouped = self.sources.to_frame("source").with_row_index().group_by("source").all().sort("source")
        self.rows_of = {name: rows.to_numpy() for name, rows in zip(grouped["source"], grouped["index"], strict=True)}
        self.first_rows = {name: self.first(rows, _ROWS_PER_SOURCE) for name, rows in self.rows_of.items()}
        self.first_of_all = self.first(np.arange(values.height), _ROWS_PER_SOURCE)

    def first(self, rows: np.ndarray, count: int) -> np.ndarray:
        if len(rows) > count:
            rows = rows[np.argpartition(self.hashes[rows], count)[:count]]
        return rows[np.argsort(self.hashes[rows])]

    def sample(self, column: pl.Series, source: str | None, count: int) -> list[str]:
        """Up to `count` of a column's values, in one source or in all."""
        found = column.gather(self.first_of_all if source is None else self.first_rows[source]).drop_nulls()
        if len(found) < min(count, _SAMPLE) and len(column) > _ROWS_PER_SOURCE:  # a sparse column
            rows = np.arange(len(column)) if source is None else self.rows_of[source]
            filled = (column if source is None else column.gather(rows)).is_not_null().to_numpy()
            found = column.gather(self.first(rows[filled], count))
        return [value[:_SAMPLED_CHARACTERS].strip() for value in found.head(count).to_list()]

    def columns(self) -> Iterator["Column"]:
        return (Column(self, raw.name, unnamed(raw), concept_of(raw.name)) for raw in self.values)


@dataclass(eq=False)
class Column:
    table: Table
    name: str
    raw: pl.Series
    concept: str
    kind: str = ""

    @property
    def filled(self) -> int:
        return len(self.raw) - self.raw.null_count()

    @cached_property
    def sample(self) -> list[str]:
        """Some values that are no placeholders."""
        sample = [value for value in self.table.sample(self.raw, None, _SAMPLE) if fold(value)]
        if len(sample) < _SAMPLE / 10 and self.filled > _SAMPLE:  # mostly placeholders
            distinct = self.raw.drop_nulls().unique()
            chosen = distinct.gather(distinct.hash().arg_sort().head(_SAMPLE))
            sample = [cut for value in chosen if fold(cut := value[:_SAMPLED_CHARACTERS].strip())]
        return sample

    @cached_property
    def wide_sample(self) -> list[str]:
        """As many values as can be set against every other column's."""
        return self.table.sample(self.raw, None, min(_ROWS_PER_SOURCE, _COMPARED_CELLS // self.table.values.width + 1))

    @cached_property
    def sources(self) -> frozenset[str]:
        """The sources that fill this column."""
        if not self.raw.has_nulls() or len(self.table.rows_of) == 1:
            return frozenset(self.table.rows_of)
        filled = self.raw.is_not_null().to_numpy()
        return frozenset(source for source, rows in self.table.rows_of.items() if filled[rows].any())

    def samples(self) -> Samples:
        by_source = sorted(self.sources) if len(self.sources) > 1 else []
        return {source: self.table.sample(self.raw, source, _SAMPLE) for source in (None, *by_source)}
