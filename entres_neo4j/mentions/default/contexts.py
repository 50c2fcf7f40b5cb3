"""What a chain's document says around it, as a vector of weighted words."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from entres_neo4j.mentions.default.chains import Chain
from entres_neo4j.mentions.default.collection import Collection
from entres_neo4j.mentions.words import WORD, normal, unaccented

REACH = 300  # words either side of a mention, so that long documents do not all resemble each other
NEARNESS = 35  # words over which weight falls to 1/e: titles and employers stand close to a name
FAR_WEIGHT = 0.03  # what the rest of the reach keeps: it still shows the topic
EMPTY_BITS = 10.0  # a word used more often than once in a thousand says nothing
RAREST_BITS = 18.0  # rarer words count no more, or one odd spelling would outweigh the rest
CAPITAL_WEIGHT = 2.5  # other names (and in German, nouns) identify better than verbs do
MENTIONS_READ = 5  # of a chain; later ones add little
CHAINS_READ = 30  # of a sense, for its mean
FULL_CONTEXT = 30  # telling words; with fewer, as in a lone sentence, sharing none is no surprise
EVEN_SIMILARITY = 0.05  # where two contexts are as likely to be about one thing as about two


class Vector(NamedTuple):
    words: np.ndarray
    weights: np.ndarray

    @property
    def fullness(self) -> float:
        return min(len(self.words) / FULL_CONTEXT, 1.0)


class _Text(NamedTuple):
    starts: np.ndarray
    words: np.ndarray
    weights: np.ndarray


class Contexts:
    """Reads a document only when one of its names is in doubt."""

    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self._numbers: dict[str, int] = {}
        self._spellings: dict[str, tuple[int, float]] = {}
        self._texts: dict[int, _Text] = {}
        self._vectors: dict[int, Vector] = {}

    def of(self, chain: Chain) -> Vector:
        """Of unit length, and without the words of the name itself."""
        if chain.head.row not in self._vectors:
            self._vectors[chain.head.row] = self._read(chain)
        return self._vectors[chain.head.row]

    def mean(self, chains: Sequence[Chain]) -> Vector:
        """The product of two means is the average cosine between their chains."""
        vectors = [self.of(chain) for chain in spread(chains, CHAINS_READ)]
        if len(vectors) == 1:
            return vectors[0]
        words, places = np.unique(np.concatenate([vector.words for vector in vectors]), return_inverse=True)
        return Vector(words, np.bincount(places, np.concatenate([v.weights for v in vectors])) / len(vectors))

    def _read(self, chain: Chain) -> Vector:
        text = self._text(chain.head.document)
        centres = np.searchsorted(text.starts, [o.mention.start for o in chain.occurrences[:MENTIONS_READ]])
        reached = np.unique(centres[:, None] + np.arange(-REACH, REACH + 1))
        reached = reached[(reached >= 0) & (reached < len(text.words))]
        telling = text.weights[reached] > 0
        for word in chain.head.name.words:
            telling &= text.words[reached] != self._numbers.get(word, -1)
        reached = reached[telling]
        nearness = np.exp(-np.abs(reached[:, None] - centres).min(axis=1) / NEARNESS)
        words, places = np.unique(text.words[reached], return_inverse=True)
        weights = np.zeros(len(words))
        np.maximum.at(weights, places, text.weights[reached])
        weights *= np.log1p(2 * np.bincount(places, FAR_WEIGHT + (1 - FAR_WEIGHT) * nearness))
        return Vector(words, (weights / (np.linalg.norm(weights) or 1.0)).astype(np.float32))

    def _text(self, document: int) -> _Text:
        if document not in self._texts:
            found = list(WORD.finditer(self._collection.documents[document].text))
            entries = [self._spellings.get(match[0]) or self._weigh(match[0]) for match in found]
            self._texts[document] = _Text(
                np.array([match.start() for match in found], np.int32),
                np.array([number for number, _ in entries], np.int32),
                np.array([weight for _, weight in entries], np.float32),
            )
        return self._texts[document]

    def _weigh(self, spelling: str) -> tuple[int, float]:
        word = unaccented(normal(spelling))
        bits = min(self._collection.lexicon.bits(word), RAREST_BITS) - EMPTY_BITS
        weight = max(bits, 0.0) * (CAPITAL_WEIGHT if spelling[0].isupper() else 1.0)
        telling = len(word) > 1 and not any(map(str.isdigit, word))
        self._spellings[spelling] = (self._numbers.setdefault(word, len(self._numbers)), weight if telling else 0.0)
        return self._spellings[spelling]


def spread(chains: Sequence[Chain], most: int) -> Sequence[Chain]:
    """An evenly spaced sample."""
    return chains[:: math.ceil(len(chains) / most)]


def similarity(one: Vector, other: Vector) -> float:
    if not len(other.words):
        return 0.0
    places = np.minimum(np.searchsorted(other.words, one.words), len(other.words) - 1)
    shared = other.words[places] == one.words
    return float(one.weights[shared] @ other.weights[places[shared]])


def log_odds(similar: float, fullness: float = 1.0) -> float:
    """What a similarity says for one thing against two: 1.5 bits for each doubling. Thin contexts say less against."""
    floor = EVEN_SIMILARITY / 4
    bits = 1.5 * math.log2((similar + floor) / (EVEN_SIMILARITY + floor))
    return bits if bits > 0 else bits * fullness
