"""Identifiers, model numbers and postcodes: values in which every character counts."""

import re

import polars as pl

from entres_neo4j.matching.fields.folding import compact, fold, informative
from entres_neo4j.matching.fields.kind import CONTAINED, NUMBER_DIFFERS, Kind
from entres_neo4j.matching.fields.pairs import Mask, Pairs

ONE_OFF = "one character off"
TWO_OFF = "two characters off"
_SAME_REGION = "the same first two characters"
_SAME_DISTRICT = "the same first three characters"

# What people type to get past a form: one repeated digit, or a run along the keyboard.
_MADE_UP = re.compile(r"(\d)\1{6,}|0?1234567(?:8|89|890)?|9876543210?")
_ZIP_PLUS_FOUR = re.compile(r"\s*(\d{5})-\d{4}\s*")


def is_made_up(digits: str) -> bool:
    return _MADE_UP.fullmatch(digits) is not None


def clean_code(value: str) -> str | None:
    """Letters and digits, without the leading zeros that a spreadsheet drops or the ".0" that it adds."""
    code = compact(value.removesuffix(".0"))
    if is_made_up(code) or (not code.isdigit() and fold(value) is None):
        return None
    return informative(code.lstrip("0"))


def _clean_postcode(value: str) -> str | None:
    long_zip = _ZIP_PLUS_FOUR.fullmatch(value)
    return clean_code(long_zip[1] if long_zip else value)


def _shortcut(raw: pl.Expr) -> pl.Expr:
    plain = raw.str.contains("^[1-9a-zA-Z][0-9a-zA-Z]{0,40}$") & raw.str.contains("[1-8]")
    repeats = "|".join(f"^{digit}{{7}}" for digit in range(1, 9))
    return pl.when(plain & ~raw.str.contains(f"^1234567|^9876543|{repeats}")).then(raw.str.to_lowercase())


def _compare_codes(pairs: Pairs) -> dict[str, Mask]:
    return {
        ONE_OFF: (pairs.edits == 1) & (pairs.longer > 3),
        CONTAINED: (pairs.begins | (pairs.suffix == pairs.shorter)) & (pairs.shorter > 3),
        TWO_OFF: (pairs.edits == 2) & (pairs.longer > 5),
    }


def _compare_models(pairs: Pairs) -> dict[str, Mask]:
    return {NUMBER_DIFFERS: pairs.numbers_conflict(pairs.edits <= 2, "[0-9]+"), **_compare_codes(pairs)}


def _compare_postcodes(pairs: Pairs) -> dict[str, Mask]:
    return {
        ONE_OFF: (pairs.edits == 1) & (pairs.longer > 3),
        _SAME_DISTRICT: pairs.prefix >= 3,
        _SAME_REGION: pairs.prefix == 2,
    }


CODE = Kind("code", clean_code, (TWO_OFF, CONTAINED, ONE_OFF), _compare_codes, _shortcut)
MODEL_NUMBER = Kind(
    "model_number", clean_code, (NUMBER_DIFFERS, TWO_OFF, ONE_OFF, CONTAINED), _compare_models, _shortcut
)
POSTCODE = Kind("postcode", _clean_postcode, (_SAME_REGION, _SAME_DISTRICT, ONE_OFF), _compare_postcodes, _shortcut)
