"""Amounts, and the small whole numbers that label things."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from entres_neo4j.matching.fields.folding import fold, to_ascii
from entres_neo4j.matching.fields.kind import Kind, Samples
from entres_neo4j.matching.fields.pairs import Mask, Pairs, Shares

_DECIMAL_COMMA, _DECIMAL_POINT = "decimal comma", "decimal point"
_NUMBER = re.compile(r"[.,]?\d+(?:[.,]\d+|[ ']\d{3}(?!\d))*(?:e[+-]?\d{1,2}\b)?", re.IGNORECASE)
# "1,234" is a thousand in one country and about one in another.
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_LONGEST = 60  # characters; anything longer is prose
_TOLERANCES = {"within 0.1%": 0.001, "within 1%": 0.01, "within 3%": 0.03, "within 10%": 0.1, "within 30%": 0.3}
_NEXT = "one apart"
_ONE_DIGIT = "one digit off"


def _decimal_mark(number: str) -> str | None:
    """The mark that the number itself shows to be its decimal one."""
    last = max(number.rfind("."), number.rfind(","))
    if last < 0 or _AMBIGUOUS.fullmatch(number):
        return None
    mark = number[last]
    return mark if number.count(mark) == 1 else {".": ",", ",": "."}[mark]


def parse_number(value: str, spelling: str = "") -> float | None:
    """The first number in a value, whatever currency or unit stands around it."""
    text = to_ascii(value).strip()
    found = _NUMBER.search(text) if len(text) <= _LONGEST else None
    if not found:
        return None
    number = found[0].replace(" ", "").replace("'", "")
    mark = _decimal_mark(number) or ("," if spelling == _DECIMAL_COMMA else ".")
    number = number.replace(".", "").replace(",", ".") if mark == "," else number.replace(",", "")
    negative = "-" in text[: found.start()] or (text[0] == "(" and text[-1] == ")")
    try:
        return -float(number) if negative else float(number)
    except ValueError:
        return None


def clean_amount(value: str, spelling: str = "") -> str | None:
    number = parse_number(value, spelling)
    return None if number is None else f"{number + 0.0:.15g}"


def _amount_shortcut(raw: pl.Expr) -> pl.Expr:
    cents = raw.str.contains(r"^[1-9][0-9]{0,11}\.[0-9]{1,2}$")
    whole = raw.str.contains("^[1-9][0-9]{0,11}$")
    return pl.when(cents).then(raw.str.strip_chars_end("0").str.strip_suffix(".")).when(whole).then(raw)


def _spelling(values: Sequence[str]) -> str | None:
    numbers = (_NUMBER.search(value[:_LONGEST]) for value in values)
    marks = [_decimal_mark(number[0]) for number in numbers if number]
    commas, points = marks.count(","), marks.count(".")
    return None if commas == points else _DECIMAL_COMMA if commas > points else _DECIMAL_POINT


def _decimal_spellings(samples: Samples) -> dict[str | None, str]:
    return {source: spelling for source, values in samples.items() if (spelling := _spelling(values))}


def relative_difference(pairs: Pairs) -> Shares:
    left, right = pairs.numbers
    return np.abs(left - right) / np.maximum(np.maximum(np.abs(left), np.abs(right)), np.finfo(float).tiny)


def _compare_amounts(pairs: Pairs) -> dict[str, Mask]:
    difference = relative_difference(pairs)
    return {level: difference <= tolerance for level, tolerance in _TOLERANCES.items()}


def _clean_integer(value: str) -> str | None:
    """A number without leading zeros; a label such as "12b" stays as it is."""
    text = value.strip().removesuffix(".0")
    folded = (text.lstrip("0") or "0") if text.isascii() and text.isdigit() and len(text) <= _LONGEST else fold(text)
    return f"-{folded}" if folded and text[0] == "-" else folded


def compare_integers(pairs: Pairs) -> dict[str, Mask]:
    left, right = pairs.numbers
    return {_NEXT: np.abs(left - right) == 1, _ONE_DIGIT: (pairs.edits == 1) & (pairs.longer > 1)}


INTEGER_LEVELS = (_ONE_DIGIT, _NEXT)
AMOUNT = Kind(
    "amount", clean_amount, tuple(reversed(_TOLERANCES)), _compare_amounts, _amount_shortcut, _decimal_spellings
)
INTEGER = Kind("integer", _clean_integer, INTEGER_LEVELS, compare_integers)
