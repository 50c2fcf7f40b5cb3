"""Stored records that fit a partial, misspelt description.

The index holds candidate keys, which are sets of one to three words. So the query's words, and the known words that
are one edit from them, are looked up in every such combination, and the records found are ranked by their likeness.
"""

import string
from collections.abc import Mapping
from itertools import combinations, product

import numpy as np
import polars as pl

from entres_neo4j.matching.fields import Field, normalise
from entres_neo4j.matching.fields.folding import fold
from entres_neo4j.matching.keys import key_of
from entres_neo4j.matching.model import Model
from entres_neo4j.matching.pipeline import neighbours
from entres_neo4j.matching.records import Records, Stored
from entres_neo4j.matching.schema import TEXTUAL
from entres_neo4j.matching.table import value_hashes
from entres_neo4j.matching.tokens import hash_words

MOST_WORDS = 8
LONGEST_RESPELT = 20  # characters
SPELLINGS = 6  # the commonest known spellings of a word that are combined with other words
FETCHED = 300
LEAST_LIKENESS = 0.6
ELSEWHERE = 0.8  # what a word counts for in a column that the query did not name


def search(model: Model, query: Mapping[str, str], store: Stored) -> pl.DataFrame:
    """Rows of number and score, best first. The score is the bits of the query that the record holds."""
    asked = [word for name, text in query.items() for word in _words(model, name, text)][:MOST_WORDS]
    numbers = neighbours(store, _keys(asked), FETCHED) if asked else np.empty(0, np.int64)
    scores = _fit(model, asked, store.fetch(numbers)) if len(numbers) else np.empty(0)
    found = pl.DataFrame({"number": numbers, "score": scores})
    return found.filter(scores > 0).sort("score", "number", descending=[True, False])


class _Word:
    """A word of the query, the places of the fields that it was asked of, and the hashes of its spellings."""

    def __init__(self, model: Model, text: str, places: list[int], whole_value: bool) -> None:
        self.text, self.places = text, places
        spellings = pl.Series([text, *_respelt(text)])
        self.hashes = value_hashes(spellings, places[0]) if whole_value else hash_words(spellings)
        bits = model.frequencies.bits(self.hashes)
        known = np.flatnonzero(bits[1:] < model.frequencies.most_bits) + 1
        likely = np.append(0, known[np.argsort(bits[known], kind="stable")][:SPELLINGS])
        self.likely = self.hashes[likely]
        self.bits = float(bits[0])


def _words(model: Model, name: str, text: str) -> list[_Word]:
    fields = model.schema.fields
    places = _places(model, name)
    textual = [place for place in places if fields[place].kind in TEXTUAL]
    words = []
    for place in places:
        if place not in textual and (value := _clean(fields[place], text)):
            words.append(_Word(model, value, [place], whole_value=True))
    if textual or not words:
        clean = _clean(fields[textual[0]], text) if len(places) == 1 and textual else None
        words += [
            _Word(model, word, textual, whole_value=False) for word in (clean or fold(text) or "").split()[:MOST_WORDS]
        ]
    return words


def _places(model: Model, name: str) -> list[int]:
    """The fields that a name means: the one with that column, else those whose columns or kind have it in them."""
    wanted = fold(name) or name
    labels = [[fold(label) or label for label in (*field.columns, field.kind)] for field in model.schema.fields]
    exact = [place for place, its in enumerate(labels) if wanted in its[:-1]]
    places = exact or [place for place, its in enumerate(labels) if any(wanted in label for label in its[:-1])]
    places = places or [place for place, its in enumerate(labels) if wanted in its[-1]]
    parts = {part for place in places for part in model.schema.parts.get(model.schema.fields[place].name, ())}
    return places + [place for place, field in enumerate(model.schema.fields) if field.name in parts]


def _clean(field: Field, text: str) -> str | None:
    return normalise([field], pl.DataFrame({field.columns[0]: [text]})).item()


def _respelt(word: str) -> list[str]:
    """Every word that is one edit away."""
    if not 3 <= len(word) <= LONGEST_RESPELT:
        return []
    alphabet = string.ascii_lowercase * any(map(str.isalpha, word)) + string.digits * any(map(str.isdigit, word))
    edits = set()
    for at in range(len(word) + 1):
        head, tail = word[:at], word[at:]
        edits |= {head + tail[1:], head + tail[:2][::-1] + tail[2:]}
        edits |= {head + letter + rest for letter in alphabet for rest in (tail, tail[1:])}
    return sorted(edits - {word})


def _keys(asked: list[_Word]) -> np.ndarray:
    sums = [word.hashes for word in asked]
    for size, spellings in ((2, SPELLINGS + 1), (3, 3)):
        for words in combinations(asked, size):
            sums.append(np.array(list(product(*(word.likely[:spellings] for word in words)))).sum(axis=1))
    return np.unique(key_of(np.concatenate(sums)))


def _fit(model: Model, asked: list[_Word], records: Records) -> np.ndarray:
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import cdist

    likeness = np.zeros((len(asked), len(records)))
    for place, values in enumerate(model.schema.canonical(records)):
        textual = model.schema.fields[place].kind in TEXTUAL
        held = [(value.split() if textual else [value]) if value else [] for value in values.to_list()]
        rows = np.repeat(np.arange(len(records)), list(map(len, held)))
        texts = [word for words in held for word in words]
        alike = cdist(
            [word.text for word in asked], texts, scorer=OSA.normalized_similarity, score_cutoff=LEAST_LIKENESS
        )
        for word, best, found in zip(asked, likeness, alike, strict=True):
            np.maximum.at(best, rows, found * (1 if place in word.places else ELSEWHERE))
    return np.array([word.bits for word in asked]) @ likeness**2
