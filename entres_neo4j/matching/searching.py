"""Stored records that fit a partial, misspelt description.

Candidate keys suit whole records, so each record is also filed under every word of it that is not too common.
"""

import string
from collections.abc import Mapping

import numpy as np
import polars as pl
from rapidfuzz import process
from rapidfuzz.distance import OSA

from entres_neo4j.matching.arrays import hash_texts, mix, pack, salted, shorten
from entres_neo4j.matching.frequencies import Frequencies
from entres_neo4j.matching.model import Model
from entres_neo4j.matching.profiles import Profiles
from entres_neo4j.matching.records import Records, Stored
from entres_neo4j.matching.schema import TEXTUAL
from entres_neo4j.matching.tokens import hash_words

MOST_HOLDERS = 4_000  # a commoner word is not filed: every new record that holds it would rewrite a long list
MOST_WORDS = 12  # of a description
SLIP_LENGTHS = range(3, 21)  # a shorter word is one slip from too many others
SLIP = 0.6  # what a word with a slip counts for, while records are being picked
ELSEWHERE = 0.8  # and a word that stands in another field
LEAST_ALIKE = 0.55
FETCHED = 250


def word_postings(profiles: Profiles) -> np.ndarray:
    """Each filed word's key, packed with the rank of a record that holds it."""
    words = profiles.words
    filed = _is_filed(profiles.frequencies, words.bits)[words.matrix.indices]
    ranks = np.repeat(profiles.ranks, np.diff(words.matrix.indptr))
    return pack(_keys(words.hashes)[words.matrix.indices[filed]], ranks[filed])


def search(model: Model, query: Mapping[str, str], store: Stored) -> pl.DataFrame | None:
    """Rows of number and score (0 to 100), best first; or None when no word of the query is rare enough to be filed."""
    described = Records(pl.Series([""]), pl.Series([""]), pl.DataFrame([dict(query)]))
    clean = model.schema.canonical(described)
    words = [
        (place, word)
        for place, (field, values) in enumerate(zip(model.schema.fields, clean, strict=True))
        if values[0]
        for word in (values[0].split() if field.kind in TEXTUAL else [values[0]])
    ][:MOST_WORDS]
    spellings = [_spellings(model, *word) for word in words]
    if not any(_is_filed(model.frequencies, model.frequencies.bits(hashes[:1]))[0] for hashes in spellings):
        return None
    numbers = _holders_of_most(model.frequencies, spellings, store)
    if not len(numbers):
        return pl.DataFrame(schema={"number": pl.Int64, "score": pl.Float64})
    found = model.schema.canonical(store.fetch(numbers))
    # A misspelt word is rare, so it gets the weight of its commonest spelling.
    weights = [1 + model.frequencies.bits(hashes).min() for hashes in spellings]
    scores = 100 * np.average([_likeness(*word, found) for word in words], axis=0, weights=weights)
    return pl.DataFrame({"number": numbers, "score": scores}).sort("score", descending=True, maintain_order=True)


def _is_filed(frequencies: Frequencies, bits: np.ndarray) -> np.ndarray:
    return bits > np.log2(frequencies.records / MOST_HOLDERS)


def _keys(hashes: np.ndarray) -> np.ndarray:
    return shorten(mix(hashes))


def _spellings(model: Model, place: int, word: str) -> np.ndarray:
    """The hash of the word, and then those of the words one slip from it that the table may hold."""
    textual = model.schema.fields[place].kind in TEXTUAL
    texts = pl.Series([word, *sorted(_slips(word) if len(word) in SLIP_LENGTHS else ())])
    hashes = hash_words(texts) if textual else salted(hash_texts(texts), place + 1)
    listed = model.frequencies.bits(hashes) < model.frequencies.most_bits
    # The model does not list what one record alone holds, so if it knows no spelling, all are looked up.
    return np.append(hashes[0], hashes[1:][listed[1:]]) if listed.any() else hashes


def _slips(word: str) -> set[str]:
    alphabet = string.digits if not any(map(str.isalpha, word)) else string.ascii_lowercase
    cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    slips = {start + end[1:] for start, end in cuts} | {start + end[1::-1] + end[2:] for start, end in cuts}
    slips |= {start + letter + end[gone:] for start, end in cuts for letter in alphabet for gone in (0, 1)}
    return slips - {word}


def _holders_of_most(frequencies: Frequencies, spellings: list[np.ndarray], store: Stored) -> np.ndarray:
    """The records that hold most bits of the description."""
    asked = pl.concat(
        pl.DataFrame({"key": _keys(hashes), "word": np.full(len(hashes), word), "bits": _worth(frequencies, hashes)})
        for word, hashes in enumerate(spellings)
    )
    held = store.holders(asked["key"].to_numpy()).join(asked, on="key")
    totals = held.group_by("number", "word").agg(pl.max("bits")).group_by("number").agg(pl.sum("bits"))
    return totals.sort("bits", "number", descending=[True, False])["number"].head(FETCHED).to_numpy()


def _worth(frequencies: Frequencies, hashes: np.ndarray) -> np.ndarray:
    return np.where(np.arange(len(hashes)), SLIP, 1.0) * (1 + frequencies.bits(hashes).min())


def _likeness(place: int, word: str, found: list[pl.Series]) -> np.ndarray:
    """For each record, how like the word its nearest word is."""
    best = np.zeros(len(found[0]))
    for at, values in enumerate(found):
        texts = [(value or "").split() or [""] for value in values]
        flat = [each for parts in texts for each in parts] if " " not in word else [" ".join(parts) for parts in texts]
        rows = np.repeat(np.arange(len(texts)), [len(parts) if " " not in word else 1 for parts in texts])
        alike = process.cdist([word], flat, scorer=OSA.normalized_similarity, score_cutoff=LEAST_ALIKE)[0]
        np.maximum.at(best, rows, alike * (1 if at == place else ELSEWHERE))
    return best
