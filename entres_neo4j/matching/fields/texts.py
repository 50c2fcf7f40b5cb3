"""Titles, descriptions and lists: values that are compared by the words they share."""

import re

import polars as pl

from entres_neo4j.matching.fields.folding import ascii_words, bounded, fold
from entres_neo4j.matching.fields.kind import CONTAINED, NUMBER_DIFFERS, TYPO, Kind
from entres_neo4j.matching.fields.pairs import Mask, Pairs

_FEW = "a few words shared"
_HALF = "about half the words shared"
_MOST = "most words shared"
_MODEL = "the same model number"

# Shops write one model as "KX-TG9332T" and as "KXTG9332T".
_HYPHENATED_MODEL = re.compile(
    r"(?<![a-z0-9-])[a-z]{1,4}[-/]?[a-z]{0,4}[0-9][a-z0-9]*(?:[-/][a-z0-9]{1,3}\b)*", re.IGNORECASE
)
_MODEL_NUMBER = r"(?-u:\b)(?:[a-z]{2,}[0-9]{2}[a-z0-9]+|[a-z][0-9]{3}[a-z0-9]+|[a-z]{3,}[0-9][a-z0-9]+)"
LIST_SEPARATOR = re.compile(r"[,;|]| and | & ")


def clean_text(value: str) -> str | None:
    if "-" in value or "/" in value:
        value = _HYPHENATED_MODEL.sub(lambda model: model[0].replace("-", "").replace("/", ""), value)
    return fold(value)


def _shortcut(raw: pl.Expr) -> pl.Expr:
    return pl.when(~raw.str.contains("[a-zA-Z0-9][-/][a-zA-Z0-9]")).then(ascii_words(raw))


def clean_list(value: str) -> str | None:
    """The items in alphabetical order."""
    items = {fold(item) for item in LIST_SEPARATOR.split(value.lower())} - {"et al"}
    return bounded(" ".join(sorted(filter(None, items)))) or None


def _compare_texts(pairs: Pairs) -> dict[str, Mask]:
    words = pairs.words
    most = (words.dice >= 0.75) | (pairs.likeness >= 0.8)
    return {
        NUMBER_DIFFERS: pairs.numbers_conflict((most | pairs.typo) & ~pairs.equal),
        TYPO: pairs.typo | words.same,
        CONTAINED: words.contained & (words.dice >= 0.4),
        _MOST: most,
        _MODEL: pairs.among(words.shared > 0, lambda sharing: sharing.tokens(_MODEL_NUMBER).shared > 0),
        _HALF: (words.dice >= 0.45) | words.contained,
        _FEW: words.dice >= 0.2,
    }


def _compare_lists(pairs: Pairs) -> dict[str, Mask]:
    # Initials and spelt-out given names would hide that two lists name the same people.
    words = pairs.tokens("[^ ]{2,}|[0-9]")
    return {
        TYPO: pairs.typo | words.same,
        CONTAINED: words.contained,
        _MOST: words.dice >= 0.7,
        _HALF: words.dice >= 0.4,
        _FEW: words.shared > 0,
    }


TEXT = Kind(
    "text", clean_text, (NUMBER_DIFFERS, _FEW, _HALF, _MODEL, _MOST, CONTAINED, TYPO), _compare_texts, _shortcut
)
LIST = Kind("list", clean_list, (_FEW, _HALF, _MOST, CONTAINED, TYPO), _compare_lists)
