"""What goes into matching and what comes out."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import polars as pl


@dataclass(frozen=True)
class Records:
    """Rows to match. `keys` are unique; `values` holds the evidence as raw text, null where it is missing."""

    keys: pl.Series
    sources: pl.Series
    values: pl.DataFrame

    def __len__(self) -> int:
        return len(self.keys)

    def take(self, rows: np.ndarray) -> "Records":
        values = self.values[rows] if self.values.width else self.values
        return Records(self.keys.gather(rows), self.sources.gather(rows), values)

    def without(self, columns: Collection[str]) -> "Records":
        # Not DataFrame.drop, which would read a column's name as a pattern.
        kept = [column for column in self.values.get_columns() if column.name not in columns]
        return Records(self.keys, self.sources, pl.DataFrame(kept))

    def followed_by(self, other: "Records") -> "Records":
        parts = [{column.name: column.alias("").cast(pl.String) for column in part.values} for part in (self, other)]
        blanks = [pl.Series("", [None] * len(part), pl.String) for part in (self, other)]
        values = pl.DataFrame(
            {
                name: pl.concat([part.get(name, blank) for part, blank in zip(parts, blanks, strict=True)])
                for name in parts[0] | parts[1]
            }
        )
        sources = pl.concat([self.sources.cast(pl.String), other.sources.cast(pl.String)])
        return Records(pl.concat([self.keys, other.keys]), sources, values)


@dataclass
class Matches:
    """What is stored for some records.

    information: the self-information of each record, in bits.
    pairs: left, right, score (log2 odds), context (the part of the score that depends on other records) and match
        (false for a near miss). From `match_new` also stored: whether right is a stored record's number.
    postings: row and key, in the order of the keys, under which later records find these.
    identifiers: the normalised hard identifiers of each record, if any were declared.
    """

    information: np.ndarray
    pairs: pl.DataFrame
    postings: pl.DataFrame
    identifiers: pl.DataFrame | None = None


@dataclass(frozen=True)
class Term:
    """One addend of a pair's score."""

    name: str
    columns: tuple[str, ...]
    bits: float
    description: str


class Stored(Protocol):
    """The records that were matched earlier."""

    def holders(self, keys: np.ndarray) -> pl.DataFrame:
        """A row of key and number for each stored record that holds one of these candidate keys."""

    def fetch(self, numbers: np.ndarray) -> Records:
        """The records with these numbers, in this order."""
