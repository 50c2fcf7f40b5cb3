"""Telephone numbers, as national numbers: a table seldom says which country an unprefixed number is from."""

import re

import polars as pl

from entres_neo4j.matching.fields.codes import ONE_OFF, TWO_OFF, is_made_up
from entres_neo4j.matching.fields.folding import to_ascii
from entres_neo4j.matching.fields.kind import Kind
from entres_neo4j.matching.fields.pairs import Mask, Pairs

_SAME_EXCHANGE = "the same area and exchange"
_SAME_LOCAL = "the same but for a prefix"

# No country code starts another, so its first digits give its length.
_COUNTRY = re.compile(r"[17]|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|\d{3}")
# Ends at an extension or at a second number.
_FIRST_NUMBER = re.compile(r"\+?\(?\d[\d\s().-]{8,}(?=/(?:\D{0,2}\d){8})|\+?\(?\d[\d\s()./-]{3,}")
_NOT_DIGIT = re.compile(r"\D")
_FEWEST_DIGITS, _MOST_DIGITS = 5, 15
_LOCAL_DIGITS = 7


def clean_phone(value: str) -> str | None:
    found = _FIRST_NUMBER.search(to_ascii(value).removesuffix(".0").replace("+ ", "+"))
    if not found:
        return None
    digits = _NOT_DIGIT.sub("", found[0])
    if found[0][0] == "+" or digits.startswith("00"):
        digits = digits.lstrip("0")
        country = _COUNTRY.match(digits)
        digits = digits[country.end() :] if country else digits
    elif len(digits) == 11 and digits[:2] in ("83", "84", "88", "89"):  # Russia's trunk prefix
        digits = digits[1:]
    digits = digits.lstrip("0")
    if len(digits) == 11 and digits[0] == "1":  # North America's trunk prefix
        digits = digits[1:]
    return None if len(digits) < _FEWEST_DIGITS or is_made_up(digits) else digits[:_MOST_DIGITS]


def _shortcut(raw: pl.Expr) -> pl.Expr:
    digits = raw.str.replace_all("[ ()-]", "").str.strip_prefix("0")
    repeats = "|".join(f"^{digit}{{7}}" for digit in range(2, 10))
    plain = raw.str.contains(r"^\(?[0-9]{2}") & digits.str.contains("^(?:[2-9][0-9]{6,14}|1[0-9]{6,9})$")
    return pl.when(plain & ~digits.str.contains(f"^8.{{10}}$|^1{{7}}|^1234567|^9876543|{repeats}")).then(digits)


def _compare(pairs: Pairs) -> dict[str, Mask]:
    return {
        _SAME_LOCAL: (pairs.suffix == pairs.shorter) & (pairs.shorter >= _LOCAL_DIGITS - 1),
        ONE_OFF: pairs.edits == 1,
        TWO_OFF: pairs.edits == 2,
        _SAME_EXCHANGE: (pairs.prefix >= pairs.longer - 4) & (pairs.prefix >= 3),
    }


PHONE = Kind("phone", clean_phone, (_SAME_EXCHANGE, TWO_OFF, ONE_OFF, _SAME_LOCAL), _compare, _shortcut)
