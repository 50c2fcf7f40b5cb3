"""Records as numbers: each field's distinct values, and the tokens that they hold."""

from dataclasses import dataclass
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

FEW_FIELDS = 5  # with no more fields than this, a typo may leave no whole token to find a record by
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

    `trigrams` has a set for each value and an empty one after them, so `codes` indexes it too.
    """

    field: Field
    values: pl.Series
    hashes: np.ndarray
    codes: np.ndarray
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
    """Encoded records.

    column_words: for each column, the words of each value, indexed by its codes.
    words: the words of each record, whichever fields hold them.
    content: a hash that identical records share.
    keys, sources, identifiers: hashes of these, 0 for a missing identifier.
    crowded: whether the record is one of a crowd.
    """

    columns: list[Column]
    column_words: list[Bags]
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
    encoded = in_parallel(
        lambda place: _column(schema, place, clean[place]), range(len(clean)), worthwhile=len(records) > MANY_ROWS
    )
    columns, words = [column for column, _ in encoded], [found for _, found in encoded]
    declared = schema.identifier_values(records).values()
    identifiers = [value_hashes(values, -2 - place) for place, values in enumerate(declared)]
    values = [np.append(column.hashes, np.uint64(0))[column.codes] for column in columns]
    content = np.zeros(len(records), np.uint64)
    for hashes in (*values, *identifiers):
        content += hashes
    return Table(
        columns,
        *_bags_of_words(columns, words, len(records)),
        content=mix(content),
        keys=hash_texts(records.keys),
        sources=hash_texts(records.sources.cast(pl.String)),
        identifiers=identifiers,
        crowded=in_crowds(values, schema.crowds, len(records)),
    )


def sparse(lengths: np.ndarray, indices: np.ndarray, width: int) -> "csr_array":
    """A Boolean matrix from the length and the column numbers of each row."""
    from scipy.sparse import csr_array

    ends = np.zeros(len(lengths) + 1, np.int32 if len(indices) < 2**31 else np.int64)
    np.cumsum(lengths, out=ends[1:])
    matrix = csr_array((np.ones(len(indices), bool), indices, ends), shape=(len(lengths), width))
    matrix.sum_duplicates()
    return matrix


def _column(schema: Schema, place: int, clean: pl.Series) -> tuple[Column, Tokens]:
    """Also gives the words of each distinct value."""
    field, present = schema.fields[place], clean.is_not_null()
    values = clean.filter(present)
    hashes = value_hashes(values, place)
    firsts, present_codes = factorise(hashes)
    values, hashes = values.gather(firsts), hashes[firsts]
    codes = np.full(len(clean), len(values), np.int32)
    codes[present.to_numpy()] = present_codes

    wordy, trigrams = field.name in schema.wordy, None
    if wordy:
        holders, found = tokens.trigrams(values)
        trigrams = Bags.of(Tokens(holders, salted(found, place + 1)), len(values) + 1)
    hints = tokens.buckets(field.kind, values)
    if not hints and len(schema.fields) <= FEW_FIELDS:
        hints = tokens.ends(values, wordy)
    words = tokens.words(values, wordy) if field.kind in TEXTUAL else Tokens(np.arange(len(values)), hashes)
    hints = [salted(hint, place + 1) for hint in hints]
    return Column(field, values, hashes, codes, trigrams, hints), words


def _bags_of_words(columns: list[Column], found: list[Tokens], rows: int) -> tuple[list[Bags], Bags]:
    """The words of each column's values, and those of each record, all numbered in one vocabulary."""
    hashes = np.concatenate([np.empty(0, np.uint64), *(words.hashes for words in found)])
    firsts, codes = factorise(hashes)
    hashes = hashes[firsts]
    sizes = [
        np.bincount(words.holders, minlength=column.missing + 1) for column, words in zip(columns, found, strict=True)
    ]
    own_codes = np.split(codes.copy(), np.cumsum([len(words.hashes) for words in found]))
    of_values = [
        Bags(sparse(lengths, own, len(hashes)), hashes) for lengths, own in zip(sizes, own_codes, strict=False)
    ]

    offsets = np.cumsum([0, *map(len, sizes)], dtype=np.int32)
    held = np.empty((rows, len(columns)), np.int32)
    for place, column in enumerate(columns):
        held[:, place] = column.codes + offsets[place]
    values_of_records = sparse(np.full(rows, len(columns)), held.ravel(), offsets[-1])
    of_records = values_of_records @ sparse(np.concatenate([offsets[:0], *sizes]), codes, len(hashes))
    of_records.sort_indices()
    return of_values, Bags(of_records, hashes)
