"""Records as numbers: each field's distinct values, and the tokens that they hold."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from entres_neo4j.matching import tokens
from entres_neo4j.matching.arrays import factorise, hash_texts, in_parallel, mix, salted
from entres_neo4j.matching.crowds import in_crowds
from entres_neo4j.matching.fields import Field
from entres_neo4j.matching.records import Records
from entres_neo4j.matching.schema import TEXTUAL, Schema
from entres_neo4j.matching.tokens import Tokens, value_hashes

if TYPE_CHECKING:
    from scipy.sparse import csr_array

FEW_FIELDS = 3  # with no more fields than this, a typo may leave no whole token to find a record by
MANY_ROWS = 5_000  # below this, threads cost more than they save


@dataclass(frozen=True)
class Bags:
    """Sets of tokens: a matrix with a row for each set, whose columns are the sorted `hashes`."""

    matrix: "csr_array"
    hashes: np.ndarray

    @classmethod
    def of(cls, found: Tokens, sets: int) -> "Bags":
        firsts, codes = factorise(found.hashes)
        return cls(sparse(np.bincount(found.holders, minlength=sets), codes, len(firsts)), found.hashes[firsts])


@dataclass(frozen=True)
class Column:
    """One field. `codes` gives each record's place among the distinct `values`, or their number if it has none.

    `words` and `trigrams` have a set for each value and an empty one after them, so `codes` indexes them too.
    """

    field: Field
    values: pl.Series
    hashes: np.ndarray
    codes: np.ndarray
    words: Bags
    trigrams: Bags | None
    hints: list[np.ndarray]

    @property
    def missing(self) -> int:
        return len(self.values)

    @property
    def wordy(self) -> bool:
        return self.trigrams is not None


@dataclass(frozen=True)
class Table:
    """words: the words of each record, whichever fields hold them. content: a hash that identical records share.
    keys: a hash of each record's key. sources: a hash of its source. identifiers: hashes, 0 where missing.
    crowded: whether the record is one of a crowd."""

    columns: list[Column]
    words: Bags
    content: np.ndarray
    keys: np.ndarray
    sources: np.ndarray
    identifiers: list[np.ndarray]
    crowded: np.ndarray

    def __len__(self) -> int:
        return len(self.content)

    @property
    def names(self) -> np.ndarray:
        """The hashes that samples are chosen by. Keys have no say, or renaming a file would change its entities."""
        return mix(self.content)


def encode(schema: Schema, records: Records) -> Table:
    clean = schema.canonical(records)
    columns = in_parallel(
        lambda place: _column(schema, place, clean[place]), range(len(clean)), worthwhile=len(records) > MANY_ROWS
    )
    declared = schema.identifier_values(records).values()
    identifiers = [value_hashes(values, -2 - place) for place, values in enumerate(declared)]
    values = [np.append(column.hashes, np.uint64(0))[column.codes] for column in columns]
    content = np.zeros(len(records), np.uint64)
    for hashes in (*values, *identifiers):
        content += hashes
    return Table(
        *_share_words(columns, len(records)),
        content=mix(content),
        keys=hash_texts(records.keys),
        sources=hash_texts(records.sources.cast(pl.String)),
        identifiers=identifiers,
        crowded=in_crowds(values, schema.crowds, len(records)),
    )


def sparse(lengths: np.ndarray, indices: np.ndarray, width: int) -> "csr_array":
    """A Boolean matrix from the length and the column numbers of each row."""
    from scipy.sparse import csr_array

    ends = np.zeros(len(lengths) + 1, np.int32)
    np.cumsum(lengths, out=ends[1:])
    matrix = csr_array((np.ones(len(indices), bool), indices, ends), shape=(len(lengths), width))
    matrix.sum_duplicates()
    return matrix


def _column(schema: Schema, place: int, clean: pl.Series) -> Column:
    field, present = schema.fields[place], clean.drop_nulls()
    hashes = value_hashes(present, place)
    firsts, present_codes = factorise(hashes)
    values, hashes = present.gather(firsts), hashes[firsts]
    codes = np.full(len(clean), len(values), np.int32)
    codes[clean.is_not_null().to_numpy()] = present_codes

    wordy, textual = field.name in schema.wordy, field.kind in TEXTUAL
    words = tokens.words(values, wordy) if textual else Tokens(np.arange(len(values)), hashes)
    trigrams = None
    hints = tokens.buckets(field.kind, values)
    if wordy:
        holders, found = tokens.trigrams(values)
        trigrams = Bags.of(Tokens(holders, salted(found, place + 1)), len(values) + 1)
    if not hints and len(schema.fields) <= 5:
        hints = tokens.ends(values, 5 if wordy else 3)
    hints = [salted(hint, place + 1) for hint in hints]
    return Column(field, values, hashes, codes, Bags.of(words, len(values) + 1), trigrams, hints)


def _share_words(columns: list[Column], rows: int) -> tuple[list[Column], Bags]:
    """The columns with their words numbered in one vocabulary, and the words of each record."""
    hashes = np.concatenate([np.empty(0, np.uint64), *(column.words.hashes for column in columns)])
    firsts, codes = factorise(hashes)
    hashes, renumbered = hashes[firsts], []
    of_records = sparse(np.zeros(rows, np.int32), np.empty(0, np.int32), len(hashes))
    for column in columns:
        own, codes = np.split(codes, [len(column.words.hashes)])
        of_values = sparse(np.diff(column.words.matrix.indptr), own[column.words.matrix.indices], len(hashes))
        renumbered.append(replace(column, words=Bags(of_values, hashes)))
        of_records += of_values[column.codes]
    return renumbered, Bags(of_records, hashes)
