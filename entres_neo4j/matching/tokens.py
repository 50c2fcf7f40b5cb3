"""The pieces of a value: words and trigrams to compare by, and hints that only serve to find candidates."""

from typing import NamedTuple

import numpy as np
import polars as pl

from entres_neo4j.matching.arrays import code_points, hash_texts, mix, places, salted, spans

MOST_WORDS = 120  # what tells a text from others is at its start; the bounds keep the cost of a pair fixed
MOST_CHARACTERS = 200
END = {False: 3, True: 5}  # characters in the hints that survive a typo at the other end of a word, and of a text
DAYS_IN_BUCKET = 16
AMOUNT_BUCKET = 0.08  # in natural logarithms, so about 8%
DEGREES_IN_BUCKET = (0.01, 0.4)  # about a kilometre, for a building; about forty, for a town


class Tokens(NamedTuple):
    """Hashed tokens, each with the position of the value that holds it, in the order of those positions."""

    holders: np.ndarray
    hashes: np.ndarray


def value_hashes(values: pl.Series, place: int) -> np.ndarray:
    """Hashes of whole values, particular to the field at this place. They are 0 for missing, and never a code's."""
    if values.has_nulls():
        return value_hashes(values.fill_null(""), place) * values.is_not_null().to_numpy()
    return salted(hash_texts(values), place + 1) & ~np.uint64(1)


def hash_words(found: pl.Series) -> np.ndarray:
    """The lowest bit of a word's hash says whether it has a digit."""
    return hash_texts(found) & ~np.uint64(1) | found.str.contains("[0-9]").to_numpy()


def is_code(hashes: np.ndarray) -> np.ndarray:
    return (hashes & np.uint64(1)).astype(bool)


def words(values: pl.Series, with_pieces: bool) -> Tokens:
    """With pieces, "ysp3050bk" also gives "ysp" and "3050", which other spellings of a model number share."""
    lists = values.str.split(" ")
    if with_pieces:
        mixed = values.str.extract_all("[a-z0-9]*(?:[a-z][0-9]|[0-9][a-z])[a-z0-9]*").list.join(" ")
        lists = mixed.str.extract_all("[a-z]{3,}|[0-9]{3,}").list.head(MOST_WORDS // 2).list.concat(lists)
    found = lists.explode(empty_as_null=False)
    if len(found) == len(values):
        return Tokens(np.arange(len(values)), hash_words(found))
    lengths = lists.list.len().to_numpy().astype(np.int64)
    kept = places(lengths) < MOST_WORDS
    return Tokens(np.repeat(np.arange(len(values)), lengths)[kept], hash_words(found)[kept])


def trigrams(values: pl.Series) -> Tokens:
    """Runs of three characters, across the spaces between words, on which writers disagree."""
    squeezed = values.str.head(MOST_CHARACTERS).str.replace_all(" ", "", literal=True)
    characters, lengths = code_points("^" + squeezed + "$")
    counts = lengths - 2
    starts = spans(np.cumsum(lengths) - lengths, counts)
    wide = characters.astype(np.uint64)
    packed = wide[starts] << np.uint64(42) | wide[starts + 1] << np.uint64(21) | wide[starts + 2]
    return Tokens(np.repeat(np.arange(len(values)), counts), mix(packed))


def ends(values: pl.Series, wordy: bool) -> list[np.ndarray]:
    """Hashes of how each value begins and ends."""
    squeezed = values.str.replace_all(" ", "", literal=True)
    size = END[wordy]
    return [salted(hash_texts(squeezed.str.head(size)), 1), salted(hash_texts(squeezed.str.tail(size)), 2)]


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
