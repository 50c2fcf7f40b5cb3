"""Words, and how common they are in the language at large.

A collection cannot tell which of its words are telling: in one about a single golfer, "golf" is as common as "the".
"""

import math
import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache

WORD = re.compile(r"[^\W_](?:[^\W_]|[\u0300-\u036f])*")
ACCENTS = re.compile(r"[\u0300-\u036f]")
LANGUAGES = ("en", "de", "fr", "es", "it", "nl", "pt")  # the first wins a tie
STOP_WORD_FREQUENCY = 5e-4  # about the 200 commonest words of a language
UNLISTED_BITS = 21.0  # the frequency lists end at one word in a million, which is 20 bits
MAX_NAME_BITS = 100.0  # five rare words identify anything
LANGUAGE_SAMPLE = 1_000  # characters; enough for dozens of stop words


def words_of(text: str) -> list[str]:
    return [normal(word) for word in WORD.findall(text)]


@lru_cache(maxsize=1 << 18)
def normal(word: str) -> str:
    """The spelling that the frequency lists use."""
    return unicodedata.normalize("NFKC", word).casefold()


def unaccented(text: str) -> str:
    return text if text.isascii() else ACCENTS.sub("", unicodedata.normalize("NFKD", text))


@cache
def frequencies(language: str) -> dict[str, float]:
    from wordfreq import get_frequency_dict

    return get_frequency_dict(language, "small")


@cache
def stop_words(language: str) -> frozenset[str]:
    return frozenset(word for word, share in frequencies(language).items() if share >= STOP_WORD_FREQUENCY)


def language_of(text: str) -> str:
    sample = set(words_of(text[:LANGUAGE_SAMPLE]))
    return max(LANGUAGES, key=lambda language: len(sample & stop_words(language)))


class Lexicon:
    """The information in a word, by its frequency in whichever of the given languages uses it most."""

    def __init__(self, languages: Iterable[str]) -> None:
        self._bits: dict[str, float] = {}
        for language in set(languages):
            for word, share in frequencies(language).items():
                plain = unaccented(word)
                self._bits[plain] = min(-math.log2(share), self._bits.get(plain, UNLISTED_BITS))

    def bits(self, word: str) -> float:
        return self._bits.get(unaccented(word), UNLISTED_BITS)

    def name_bits(self, words: Iterable[str]) -> float:
        """The self-information of a name: rare words count for more, and a repeated word counts once."""
        return min(sum(self.bits(word) for word in sorted(set(words))), MAX_NAME_BITS)

    def __contains__(self, word: str) -> bool:
        return unaccented(word) in self._bits
