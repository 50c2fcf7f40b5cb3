"""Short names of anything: places, brands, occupations, categories."""

import polars as pl

from entres_neo4j.matching.fields.folding import fold, plain_words
from entres_neo4j.matching.fields.kind import ALIKE, CONTAINED, NUMBER_DIFFERS, TYPO, Kind
from entres_neo4j.matching.fields.pairs import Mask, Pairs

_A_LITTLE_ALIKE = "a little alike"
_ABBREVIATED = "one abbreviates the other"
_REORDERED = "the same words in another order"
NAME_LEVELS = (NUMBER_DIFFERS, _A_LITTLE_ALIKE, _ABBREVIATED, ALIKE, CONTAINED, _REORDERED, TYPO)
_LONGEST_ACRONYM = 6
_DOUBLED = {letter * 2: letter for letter in "bcdfghklmnprstz"}


def consonants(values: pl.Series) -> pl.Series:
    """Transliterations differ mostly in vowels and doubled letters, and Arabic and Hebrew write neither."""
    return values.str.replace_all("[aeiouyw ]", "").str.replace_many(_DOUBLED)


def same_consonants(pairs: Pairs) -> Mask:
    skeletons = Pairs(consonants(pairs.both))
    return skeletons.equal & (skeletons.shorter >= 3)


def _initials_match(pairs: Pairs) -> Mask:
    """One value is the first letters of the other's words."""
    initials = pairs.both.str.replace_all(" (?:of|and|the|for|de) ", " ").str.replace_all(r"(?-u:\B)[a-z]| ", "")
    left, right = pairs.halves(pairs.both)
    left_initials, right_initials = pairs.halves(initials)
    return ((left == right_initials) | (right == left_initials)).to_numpy()


def compare_names(pairs: Pairs) -> dict[str, Mask]:
    words = pairs.words
    alike = (pairs.likeness >= 0.7) | (words.dice >= 0.65)
    may_be_acronym = (pairs.prefix > 0) & (pairs.shorter > 1) & (pairs.shorter <= _LONGEST_ACRONYM) & (words.more > 1)
    # Half the words is enough: "store 12" and "store 345" are alike in all but the number.
    close = ((pairs.likeness >= 0.55) | pairs.typo | (words.dice >= 0.5) | pairs.begins) & (pairs.edits > 0)
    return {
        NUMBER_DIFFERS: pairs.numbers_conflict(close),
        _REORDERED: words.same,
        CONTAINED: words.contained,
        TYPO: pairs.typo,
        ALIKE: alike | pairs.among(~alike & (pairs.likeness >= 0.5) & (words.fewer > 1), same_consonants),
        _ABBREVIATED: pairs.begins | pairs.among(may_be_acronym & (words.fewer == 1), _initials_match),
        _A_LITTLE_ALIKE: (words.dice >= 0.3) | ((pairs.likeness >= 0.55) & (pairs.shorter > 3)),
    }


NAME = Kind("name", fold, NAME_LEVELS, compare_names, plain_words())
