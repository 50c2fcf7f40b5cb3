"""People's names, whole or in parts, and their gender."""

import re
from collections import Counter

import numpy as np
import polars as pl

from entres_neo4j.matching.fields.folding import (
    NAMES_OR_BLANKS,
    SYLLABLE,
    abbreviations,
    bounded,
    fold,
    is_name,
    is_placeholder,
    plain_words,
    words_of,
)
from entres_neo4j.matching.fields.kind import ALIKE, CONTAINED, NUMBER_DIFFERS, TYPO, Kind, Samples
from entres_neo4j.matching.fields.names import same_consonants
from entres_neo4j.matching.fields.nicknames import are_both_known, are_nicknames
from entres_neo4j.matching.fields.pairs import Mask, Pairs

TITLES = frozenset(
    words_of("mr mrs ms miss mx dr prof professor rev revd sir dame herr frau mme mlle monsieur madame sra srta")
)
_DEGREES = frozenset({"phd", "esq", "dds", "mba", "cpa", "obe", "mbe"})
_GENERATIONS = abbreviations("jr junior jnr, sr senior snr")
_SPECIAL = TITLES | _DEGREES | set(_GENERATIONS)
_AFTER_COMMA = _DEGREES | set(_GENERATIONS) | {"jr", "sr", "ii", "iii", "iv", "md"}
_GENERATION = r"[1-9][0-9]*|(?-u:\b)(?:jr|sr|x*(?:ii|iii|iv|vi|vii|viii|ix)|x+[iv]|[ivx]$)(?-u:\b)"
_SURNAME_FIRST = re.compile(rf"({SYLLABLE}{{1,2}}?)\s?({SYLLABLE}{{1,2}})")
_TRAILING_GENERATION = " (?:jr|sr|ii|iii|iv)$"

_NULL_IS_BLANK = "NA and NULL are blanks"
_SAME_INITIAL = "the same first letter"
_OTHER_NAME = "alike, but another name"
_INITIAL = "an initial of the other"
_NICKNAME = "a nickname or short form"
_SAME_GIVEN = "only the given name agrees"
_SAME_SURNAME = "only the surname agrees"
_INITIALS = "the surname and an initial agree"
_REORDERED = "the same names in another order"


def clean_name(value: str, spelling: str = "") -> str | None:
    words = words_of(value)
    folded = " ".join(words)
    if is_placeholder(folded):
        may_be_name = folded in NAMES_OR_BLANKS and spelling != _NULL_IS_BLANK and value != "NaN"
        return folded if may_be_name or is_name(value, folded) else None
    if len(words) > 1 and not _SPECIAL.isdisjoint(words):
        kept = [_GENERATIONS.get(word, word) for word in words if word not in _DEGREES] or words
        # A title leads; the same word at the end is a surname.
        first = next(at for at, word in enumerate(kept) if word not in TITLES or at == len(kept) - 1)
        folded = " ".join(kept[first:])
    return bounded(folded)


def clean_person(value: str, spelling: str = "") -> str | None:
    """A whole name, with "Smith, John, Jr" turned into "john smith jr" and 王小明 into "xiaoming wang"."""
    if not value.isascii() and (eastern := _SURNAME_FIRST.fullmatch(value.strip())):
        value = f"{eastern[2]} {eastern[1]}"
    if "," in value:
        surname, rest = value.split(",", 1)
        words = words_of(rest.replace("Ph.D", "PhD").replace("M.D", "MD"))
        given = [word for word in words if word not in _AFTER_COMMA]
        value = " ".join([*given, surname, *(word for word in words if word in _AFTER_COMMA and word != "md")])
    return clean_name(value, spelling)


def _blank_spellings(samples: Samples) -> dict[str | None, str]:
    """NULL and NA are blanks where they are far more common than such names."""
    values = samples[None]
    counts = Counter(value for value in values if value.strip().lower() in NAMES_OR_BLANKS and not value.istitle())
    return {None: _NULL_IS_BLANK} if counts.total() >= max(3, len(values) / 200) else {}


def _spelt_alike(pairs: Pairs) -> Mask:
    alike = (pairs.likeness >= 0.66) | ((pairs.edits == 2) & (pairs.longer >= 5))
    near = (pairs.likeness >= np.where(pairs.prefix > 0, 0.45, 0.55)) & (pairs.longer >= 5)
    return alike | pairs.among(near & ~alike, same_consonants)


def _other_gender(pairs: Pairs) -> Mask:
    """Such as Mario and Maria, or Daniel and Daniela; but not Hannah and Hanna, where a letter was dropped."""
    left, right = pairs.halves(pairs.both)
    added_a = ((left + "a" == right) | (right + "a" == left)).to_numpy()
    return added_a | (np.logical_xor(*pairs.matches("a$")) & np.logical_or(*pairs.matches("o$")))


def _compare_given(pairs: Pairs) -> dict[str, Mask]:
    nickname = are_nicknames(pairs)
    alike = _spelt_alike(pairs)
    other = alike & ~nickname & ~pairs.begins
    last_letter = (pairs.edits == 1) & (pairs.prefix == pairs.longer - 1) & (pairs.shorter > 3)
    return {
        _INITIAL: pairs.begins & (pairs.shorter == 1),
        _OTHER_NAME: pairs.among(last_letter, _other_gender) | pairs.among(other, are_both_known),
        TYPO: pairs.typo,
        _NICKNAME: nickname | pairs.begins | pairs.holds,
        ALIKE: alike,
        _SAME_INITIAL: pairs.prefix > 0,
    }


def _compare_surnames(pairs: Pairs) -> dict[str, Mask]:
    alike = _spelt_alike(pairs)
    return {
        NUMBER_DIFFERS: pairs.numbers_conflict(alike & (pairs.edits > 0), _GENERATION),
        TYPO: pairs.typo,
        _INITIAL: pairs.begins & (pairs.shorter == 1),
        CONTAINED: pairs.holds | (pairs.begins & (pairs.shorter > 2)),
        ALIKE: alike,
        _SAME_INITIAL: pairs.prefix > 0,
    }


def _ends(pairs: Pairs) -> tuple[Pairs, Pairs]:
    """The first and the last word of each name."""
    words = pairs.without(_TRAILING_GENERATION).both.str.split(" ")
    return Pairs(words.list.first()), Pairs(words.list.last())


def _crossed_initial(pairs: Pairs) -> Mask:
    """Such as "smith j" and "john smith"."""
    firsts, lasts = _ends(pairs)
    left_first, right_first = firsts.halves(firsts.both)
    left_last, right_last = lasts.halves(lasts.both)
    crossed = Pairs(pl.concat([left_first, left_last, right_last, right_first]))
    whole = crossed.equal & (crossed.shorter > 1)
    one, other = firsts.halves(whole)
    one_begins, other_begins = firsts.halves(crossed.among(np.concatenate([other, one]), lambda ends: ends.begins))
    return one_begins | other_begins


def _compare_people(pairs: Pairs) -> dict[str, Mask]:
    return pairs.levels_among((pairs.words.shared > 0) | (pairs.likeness >= 0.5), _compare_related_people)


def _compare_related_people(pairs: Pairs) -> dict[str, Mask]:
    words = pairs.words
    firsts, lasts = _ends(pairs)
    given = _compare_given(firsts)
    same_given = firsts.edits == 0
    same_surname = (lasts.edits == 0) | lasts.typo
    both_whole = words.fewer > 1
    other_given = given[_OTHER_NAME] & ~same_given
    like_given = same_given | given[TYPO] | given[_NICKNAME] | given[ALIKE]
    respelt = like_given & both_whole & ~same_surname
    respelt = lasts.among(respelt, _spelt_alike) | pairs.among(words.shared == 0, same_consonants)
    crossed = pairs.among((words.shared > 0) & ~same_given & ~same_surname, _crossed_initial)
    other_middle = pairs.among(
        same_given & (lasts.edits == 0) & (pairs.edits == 1) & (pairs.shorter == pairs.longer),
        lambda close: close.without(" [a-z] ").equal,
    )
    return {
        NUMBER_DIFFERS: pairs.numbers_conflict((same_given | same_surname) & (pairs.edits > 0), _GENERATION),
        _REORDERED: words.same,
        _SAME_SURNAME: same_surname & both_whole & ~words.contained & (other_given | ~(like_given | firsts.begins)),
        TYPO: pairs.typo & ~other_middle & ~words.contained,
        _INITIALS: (same_surname & both_whole & given[_INITIAL]),
        _NICKNAME: both_whole & (words.contained | (same_surname & like_given & ~other_middle)),
        ALIKE: words.contained | (pairs.likeness >= 0.75) | (words.shared > 1) | respelt | crossed,
        _SAME_GIVEN: same_given,
    }


_GENDERS = abbreviations("""
    m male man masculine mannlich homme masculino hombre,
    f female woman feminine w weiblich femme femenino feminino mujer
""")


def clean_gender(value: str) -> str | None:
    folded = fold(value)
    return None if folded in (None, "u") else _GENDERS.get(folded or "", folded)


GIVEN_NAME = Kind(
    "given_name",
    clean_name,
    (_SAME_INITIAL, _OTHER_NAME, ALIKE, _INITIAL, _NICKNAME, TYPO),
    _compare_given,
    plain_words(_SPECIAL),
    _blank_spellings,
)
SURNAME = Kind(
    "surname",
    clean_name,
    (NUMBER_DIFFERS, _SAME_INITIAL, _INITIAL, ALIKE, CONTAINED, TYPO),
    _compare_surnames,
    plain_words(_SPECIAL),
    _blank_spellings,
)
PERSON = Kind(
    "person",
    clean_person,
    (NUMBER_DIFFERS, _SAME_GIVEN, _SAME_SURNAME, ALIKE, _INITIALS, _NICKNAME, TYPO, _REORDERED),
    _compare_people,
    plain_words(_SPECIAL),
    _blank_spellings,
)
GENDER = Kind("gender", clean_gender, (), lambda pairs: {})
