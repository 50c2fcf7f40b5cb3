"""Street addresses."""

import re

import polars as pl

from entres_neo4j.matching.fields.folding import abbreviations, ascii_words, fold
from entres_neo4j.matching.fields.kind import ALIKE, CONTAINED, TYPO, Kind
from entres_neo4j.matching.fields.pairs import Mask, Pairs

_STREETS = abbreviations("""
    st street str strasse, rd road, ave avenue av avenida, blvd boulevard bd boul, dr drive, ln lane, ct court,
    pl place platz, sq square, ter terrace tce, cres crescent, cir circle, cct circuit, cl close, hwy highway,
    pkwy parkway, gdns gardens, pde parade, trl trail, ul ulitsa ulica
""")
_SHORT = _STREETS | abbreviations("""
    n north, s south, e east, w west, ne northeast, nw northwest, se southeast, sw southwest, st saint, mt mount,
    ft fort, apt apartment flat unit suite ste, fl floor flr, bldg building, rm room, hts heights,
    1 first, 2 second, 3 third, 4 fourth, 5 fifth, 6 sixth, 7 seventh, 8 eighth, 9 ninth, 10 tenth
""")
STREET_WORDS = frozenset({*_STREETS, *_STREETS.values(), "way", "rue", "via", "calle", "rua", "weg", "box"})
_ORDINAL = re.compile(r"(?<=[0-9]) ?(?:th|nd)\b|(?<=1)st\b|(?<=3)rd\b")
_GERMAN_STREET = re.compile(r"(?<=[a-z]{3})str(?:asse)?\b")

_SOME_WORDS = "some words shared"
_OTHER_NUMBER = "the same street, another number"
_SAME_NUMBER = "the same number, street a little alike"


def clean_address(value: str) -> str | None:
    folded = " ".join([_SHORT.get(word, word) for word in (fold(value) or "").split()])
    if "str" in folded:
        folded = _GERMAN_STREET.sub(" st", folded)
    return _ORDINAL.sub("", folded) or None


def _shortcut(raw: pl.Expr) -> pl.Expr:
    # With two spaces between words, each word has its own to match on.
    spaced = " " + ascii_words(raw).str.replace_all(" ", "  ", literal=True) + " "
    short = spaced.str.replace_many({f" {long} ": f" {short} " for long, short in _SHORT.items()})
    folded = short.str.replace_all("  ", " ", literal=True).str.strip_chars()
    plain = ~folded.str.contains("[0-9] ?(?:th|nd)|1st|3rd|[a-z]str(?:asse)?(?: |$)")
    return pl.when(plain).then(folded)


def _compare(pairs: Pairs) -> dict[str, Mask]:
    words = pairs.words
    alike = (pairs.likeness >= 0.75) | (words.dice >= 0.7)
    some_words = words.dice >= 0.4
    return {
        _OTHER_NUMBER: pairs.numbers_conflict((alike | (words.dice >= 0.6)) & ~pairs.equal, "[1-9][0-9]*"),
        TYPO: pairs.typo | words.same,
        CONTAINED: words.contained & (words.fewer > 1),
        ALIKE: alike,
        _SAME_NUMBER: pairs.among(some_words | (pairs.likeness >= 0.5), lambda near: near.tokens("^[0-9]+").same),
        _SOME_WORDS: some_words,
    }


ADDRESS = Kind(
    "address", clean_address, (_SOME_WORDS, _OTHER_NUMBER, _SAME_NUMBER, ALIKE, CONTAINED, TYPO), _compare, _shortcut
)
