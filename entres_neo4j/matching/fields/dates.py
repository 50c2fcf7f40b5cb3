"""Dates and years.

A date with a slip in it, such as 1945-13-02, is kept: it is still one digit from the true one. Calendar libraries
refuse such dates and complete partial ones, so the parts are read here.
"""

import re
from collections.abc import Sequence
from datetime import date, timedelta

import numpy as np
import polars as pl
from numpy.typing import NDArray

from entres_neo4j.matching.fields.folding import abbreviations, to_ascii
from entres_neo4j.matching.fields.kind import Kind, Samples
from entres_neo4j.matching.fields.numbers import INTEGER_LEVELS, compare_integers
from entres_neo4j.matching.fields.pairs import Mask, Pairs

_DAY_FIRST, _MONTH_FIRST = "day first", "month first"
# The starts of months' names in English, German, French, Spanish, Italian, Portuguese, Dutch and Russian.
_MONTHS = abbreviations("""
    1 jan ene gen yan, 2 feb fev, 3 mar mae mrz maa, 4 apr avr abr, 5 may mai mag mei, 6 jun juin giu iyun,
    7 jul juil lug iyul, 8 aug aou ago avg, 9 sep set sen, 10 oct okt ott out, 11 nov noy, 12 dec dez dic dek
""")
# What databases and spreadsheets write for no date.
_PLACEHOLDERS = frozenset({"1900-01-01", "1899-12-30", "1899-12-31", "1800-01-01", "1753-01-01", "1970-01-01"})
_TIME = re.compile(r"t?(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?(?:([ap])\.?m\b)?(?: ?[+-]\d\d:?\d\d)?")
_YEAR = re.compile(r"(?<!\d)(?:1\d|2[01])\d\d(?!\d)")
_SHORT_YEAR = re.compile(r"\W*(\d\d)\W*")
_DIGITS, _LETTERS = re.compile(r"\d+"), re.compile("[a-z]{3,}")
_LONGEST = 60  # characters
# Two-digit years under this are read as 20xx. It is fixed so that a saved model always reads a value alike.
_CENTURY_PIVOT = 35
_SPREADSHEET_EPOCH = date(1899, 12, 30)

_WITHIN_YEAR = "within a year"
_TWO_DIGITS = "two digits or one part off"
_PARTIAL = "one is a less exact form of the other"
_ONE_DIGIT = "one digit off"
_SWAPPED = "day and month swapped"
_SAME_DAY = "the same day"
_REWRITTEN = "less exact, or day and month swapped"
_DAYS = {"a day apart": 1, "within 3 days": 3, "within a week": 7, "within 2 weeks": 14, "within a month": 31}


def _full_year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) > 2 else year + (2000 if year < _CENTURY_PIVOT else 1900)


def _split_digits(digits: str) -> list[str]:
    """The parts of a date written with no separators."""
    if len(digits) == 5:  # a spreadsheet's count of days
        return (_SPREADSHEET_EPOCH + timedelta(int(digits))).isoformat().split("-")
    if len(digits) != 8:
        return [digits]
    year_first = digits[4:6] not in ("19", "20") or (digits[:2] in ("18", "19") and int(digits[2:4]) > 12)
    return [digits[:4], digits[4:6], digits[6:]] if year_first else [digits[:2], digits[2:4], digits[4:]]


def _named_month(text: str) -> int | None:
    months = (_MONTHS.get(word[:4]) or _MONTHS.get(word[:3]) for word in _LETTERS.findall(text))
    return next((int(month) for month in months if month), None)


def _parts(text: str, spelling: str) -> tuple[int, int, int] | None:
    """Year, month and day, with 0 for one that is not given."""
    numbers = _DIGITS.findall(text)
    if len(numbers) == 1:
        numbers = _split_digits(numbers[0])
    if not 0 < len(numbers) <= 3:
        return None
    year = numbers.pop(0 if len(numbers[0]) == 4 else -1)
    year_first = text.lstrip().startswith(year) and len(year) == 4
    rest = [int(number) for number in numbers]
    month = _named_month(text) if len(rest) < 2 else None
    if len(year) not in (2, 4) or any(number > 99 for number in rest):
        return None
    if month:
        return _full_year(year), month, rest[0] if rest else 0
    if len(rest) < 2:
        return (int(year), rest[0] if rest else 0, 0) if len(year) == 4 else None
    first, second = rest
    day_first = not year_first and second <= 12 and (first > 12 or spelling != _MONTH_FIRST)
    return (_full_year(year), second, first) if day_first else (_full_year(year), first, second)


def clean_date(value: str, spelling: str = "") -> str | None:
    """YYYY, YYYY-MM or YYYY-MM-DD, and THH:MM:SS after it for a time other than midnight."""
    if len(value) > _LONGEST:
        return None
    text, clock = to_ascii(value).lower().removesuffix(".0"), ""
    if ":" in text and (time := _TIME.search(text)):
        hour = int(time[1]) % 12 + 12 * (time[4] == "p") if time[4] else int(time[1])
        clock = f"T{hour:02}:{time[2]}:{time[3] or '00'}".removesuffix("T00:00:00")
        text = f"{text[: time.start()]} {text[time.end() :]}"
    parts = _parts(text, spelling)
    if parts is None or not 1 < parts[0] < 9000:
        return None
    year, month, day = parts
    if not month or not day:
        return f"{year:04}-{month:02}" if month else f"{year:04}"
    iso = f"{year:04}-{month:02}-{day:02}"
    return None if iso in _PLACEHOLDERS else iso + clock


def _shortcut(raw: pl.Expr) -> pl.Expr:
    iso = raw.str.contains("^[12][0-9]{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[1-3][0-9])$")
    return pl.when(iso & ~raw.is_in(list(_PLACEHOLDERS))).then(raw)


def _spelling(values: Sequence[str]) -> str | None:
    """The order that the values with a day over 12 show."""
    votes = 0
    for value in values:
        numbers = _DIGITS.findall(value[:_LONGEST])
        numbers = _split_digits(numbers[0]) if len(numbers) == 1 else numbers
        if len(numbers) >= 3 and len(numbers[0]) <= 2 and len(numbers[1]) <= 2:
            votes += (int(numbers[0]) > 12) - (int(numbers[1]) > 12)
    return None if not votes else _DAY_FIRST if votes > 0 else _MONTH_FIRST


def _order_spellings(samples: Samples) -> dict[str | None, str]:
    return {source: spelling for source, values in samples.items() if (spelling := _spelling(values))}


def clean_year(value: str) -> str | None:
    if found := _YEAR.search(value):
        return found[0]
    short = _SHORT_YEAR.fullmatch(value[:_LONGEST])
    return str(_full_year(short[1])) if short else None


class _Calendar:
    """The parts of paired dates, read from the bytes of their canonical forms."""

    def __init__(self, pairs: Pairs) -> None:
        characters = np.array(pairs.strings, dtype="S10").view(np.uint8).reshape(-1, 10)
        digits = (characters[:, [0, 1, 2, 3, 5, 6, 8, 9]] & 15).astype(np.int32)
        year = digits[:, :4] @ np.array([1000, 100, 10, 1], dtype=np.int32)
        month, day = digits[:, 4] * 10 + digits[:, 5], digits[:, 6] * 10 + digits[:, 7]
        self.digits_off = np.not_equal(*pairs.halves(digits)).sum(axis=1)
        self.same_year, self.same_month, self.same_day = (np.equal(*pairs.halves(part)) for part in (year, month, day))
        self.whole = np.logical_and(*pairs.halves(day > 0))
        (left_month, right_month), (left_day, right_day) = pairs.halves(month), pairs.halves(day)
        self.swapped = self.same_year & (left_month == right_day) & (left_day == right_month)
        # 1 January often stands for a year alone.
        year_only = np.logical_or(*pairs.halves((month == 0) | ((month == 1) & (day == 1))))
        self.partial = self.same_year & (year_only | (self.same_month & ~self.whole))
        first_days = ((year - 1970) * 12 + month - 1).astype("datetime64[M]").astype("datetime64[D]")
        self.days_apart: NDArray[np.int64] = np.abs(np.subtract(*pairs.halves(first_days.astype(np.int64) + day)))


def _compare_dates(pairs: Pairs) -> dict[str, Mask]:
    dates = _Calendar(pairs)
    agreeing = dates.same_year.astype(np.int8) + dates.same_month + dates.same_day
    return {
        _SAME_DAY: dates.digits_off == 0,
        _SWAPPED: dates.swapped,
        _ONE_DIGIT: dates.whole
        & ((dates.digits_off == 1) | pairs.among(dates.digits_off == 2, lambda near: near.edits == 1)),
        _PARTIAL: dates.partial,
        _TWO_DIGITS: dates.whole & ((agreeing == 2) | (dates.digits_off == 2)),
        _WITHIN_YEAR: dates.days_apart <= 366,
    }


def _compare_events(pairs: Pairs) -> dict[str, Mask]:
    dates = _Calendar(pairs)
    near = {level: dates.whole & (dates.days_apart <= days) for level, days in _DAYS.items()}
    return {_SAME_DAY: dates.digits_off == 0, **near, _REWRITTEN: dates.partial | dates.swapped}


DATE = Kind(
    "date",
    clean_date,
    (_WITHIN_YEAR, _TWO_DIGITS, _PARTIAL, _ONE_DIGIT, _SWAPPED, _SAME_DAY),
    _compare_dates,
    _shortcut,
    _order_spellings,
)
EVENT_DATE = Kind(
    "event_date", clean_date, (_REWRITTEN, *reversed(_DAYS), _SAME_DAY), _compare_events, _shortcut, _order_spellings
)
YEAR = Kind("year", clean_year, INTEGER_LEVELS, compare_integers)
