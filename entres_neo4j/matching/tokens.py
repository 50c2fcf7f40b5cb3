"""The pieces of a value: words and trigrams to compare by, and hints that only serve to find candidates."""

from typing import NamedTuple

import numpy as np
import polars as pl

from entres_neo4j.matching.arrays import code_points, hash_texts, mix, salted, spans

MOST_WORDS = 100  # what tells a text from others is at its start; the bounds keep the cost of a pair fixed
MOST_CHARACTERS = 200
END = 5  # characters in the hints that survive a typo at a value's other end
DAYS_IN_BUCKET = 16
AMOUNT_BUCKET = 0.08  # in natural logarithms, so about 8%
DEGREES_IN_BUCKET = (0.01, 0.4)  # about a kilometre, for a building; about forty, for a town


class Tokens(NamedTuple):
    """Hashed tokens, each with the position of the value that holds it, in the order of those positions."""

    holders: np.ndarray
    hashes: np.ndarray


def value_hashes(values: pl.Series, place: int) -> np.ndarray:
    """Hashes of whole values, particular to the field at this place. They are 0 for missing, and never a code's."""
    hashes = salted(hash_texts(values.fill_null("")), place + 1) & ~np.uint64(1)
    return hashes * values.is_not_null().to_numpy() if values.has_nulls() else hashes


def hash_words(found: pl.Series) -> np.ndarray:
    """The lowest bit of a word's hash says whether it has a digit."""
    return hash_texts(found) & ~np.uint64(1) | found.str.contains("[0-9]").to_numpy()


def is_code(hashes: np.ndarray) -> np.ndarray:
    return (hashes & np.uint64(1)).astype(bool)


def words(values: pl.Series, with_pieces: bool) -> Tokens:
    """With pieces, "ysp3050bk" also gives "ysp" and "3050", which other spellings of a model number share."""
    if not with_pieces and not values.str.contains(" ", literal=True).any():
        return Tokens(np.arange(len(values)), hash_words(values))
    text = pl.first()
    found = text.str.split(" ").list.head(MOST_WORDS)
    if with_pieces:
        mixed = text.str.extract_all("[a-z0-9]*(?:[a-z][0-9]|[0-9][a-z])[a-z0-9]*").list.head(MOST_WORDS).list.join(" ")
        found = found.list.concat(mixed.str.extract_all("[a-z]{3,}|[0-9]{3,}").list.head(MOST_WORDS))
    lists = values.to_frame().select(found).to_series()
    holders = np.repeat(np.arange(len(values)), lists.list.len().to_numpy())
    return Tokens(holders, hash_words(lists.explode().drop_nulls()))


def trigrams(values: pl.Series) -> Tokens:
    """Runs of three characters, across the spaces between words, on which writers disagree."""
    squeezed = values.str.head(MOST_CHARACTERS).str.replace_all(" ", "", literal=True)
    characters, lengths = code_points("^" + squeezed + "$")
    counts = lengths - 2
    starts = spans(np.cumsum(lengths) - lengths, counts)
    wide = characters.astype(np.uint64)
    packed = wide[starts] << np.uint64(42) | wide[starts + 1] << np.uint64(21) | wide[starts + 2]
    return Tokens(np.repeat(np.arange(len(values)), counts), mix(packed))


def ends(values: pl.Series, END) -> list[np.ndarray]:
    """Hashes of how each value begins and ends."""
    squeezed = values.str.replace_all(" ", "", literal=True)
    return [salted(hash_texts(squeezed.str.head(END)), 1), salted(hash_texts(squeezed.str.tail(END)), 2)]


def buckets(kind: str, values: pl.Series) -> list[np.ndarray]:
    """Hashes that near quantities share. Each grid comes twice, half a step apart, for those that straddle a line."""
    if kind == "event_date":
        grids = [[_floats(values.str.to_date("%Y-%m-%d", strict=False).to_physical()) / DAYS_IN_BUCKET]]
    elif kind == "amount":
        grids = [[np.log(np.abs(_floats(values)) + 0.01) / AMOUNT_BUCKET]]
    elif kind == "coordinates":
        angles = [_floats(angle) for angle in values.str.split_exact(" ", 1).struct.unnest()]
        grids = [[angle / size for angle in angles] for size in DEGREES_IN_BUCKET]
    else:
        return []
    found: list[np.ndarray] = []
    for axes in grids:
        for shift in (0, 0.5):
            cell = np.full(len(values), len(found), np.uint64)
            for axis in axes:
                cell = mix(mix(cell) + np.floor(axis + shift).astype(np.int64).view(np.uint64))
            found.append(cell)
    return found


def _floats(values: pl.Series) -> np.ndarray:
    return np.nan_to_num(values.cast(pl.Float64, strict=False).to_numpy(), posinf=0, neginf=0)
