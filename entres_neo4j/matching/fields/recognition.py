"""The type of one column, from a sample of its values and then its header."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from statistics import fmean, median

from entres_neo4j.matching.fields.addresses import STREET_WORDS
from entres_neo4j.matching.fields.companies import company_words, without_legal_form
from entres_neo4j.matching.fields.coordinates import clean_point
from entres_neo4j.matching.fields.dates import clean_date
from entres_neo4j.matching.fields.durations import stated_seconds
from entres_neo4j.matching.fields.folding import SYLLABLE, compact, words_of
from entres_neo4j.matching.fields.nicknames import given_names
from entres_neo4j.matching.fields.people import TITLES, clean_gender
from entres_neo4j.matching.fields.texts import LIST_SEPARATOR

# Real columns are dirty: this share of the values is enough to give a column their type.
_MOST = 0.7
# Dates that lie within this many years are of events, where nearness counts; the others, like births, have typos.
_EVENT_YEARS = 5
# In fewer distinct values, a pattern can be chance.
_FEWEST_NAMES = _FEWEST_SERIALS = 25

_EMAIL = re.compile(r"[^@]+@[^@\s]+\.[^@\s]+").fullmatch
_URL = re.compile(r"(?:https?://|www\.)\S+|[\w.-]+\.(?:com|org|net|edu|gov|io|[a-z]{2})(?:/\S*)?", re.I).fullmatch
_POINT = re.compile(r"(?:point ?)?[(\[]?-?\d+\.\d{3,}[ ,;NS]+-?\d+\.\d{3,}[ EW]*[)\]]?|.*°.*°.*", re.I).fullmatch
_CURRENCY = r"(?:[A-Z]{0,2}[^\w\s.,]|[A-Z]{3} |Rs\.?)"
_UNIT = r"(?:[^\w\s]|[A-Z]{3}|zł|kr|Kč|руб|円|元|kg|km|cm|mm|lbs?|g|m)"
_FIGURES = r"(?:\d+|\d{1,3}(?:[.,'\s]\d{2,3})*[.,'\s]\d{3})(?:[.,]\d+)?"
_NUMERIC = re.compile(rf"[-+(]?{_CURRENCY}?\s?-?{_FIGURES}\s?{_UNIT}?").fullmatch
_INTEGER = re.compile(r"-?\d+(?:\.0)?").fullmatch
_YEAR = re.compile(r"\W*(?:(?:1[5-9]|20)\d\d(?:\.0|[a-z])?|'\d\d)\W*").fullmatch
_PHONE = re.compile(r"\+?\(?\+?\d[\d\s()./-]{5,20}\d(?: ?(?:x|ext\.?) ?\d+)?", re.I).fullmatch
_PHONE_LAYOUT = re.compile(r"(?s)[+(].*|0\d+[ ./-].*|(?:1[ .-])?\d{3}[ ./-]+\d{3}[ .-]\d{4}.*|\d{3}-\d{4}").fullmatch
_POSTCODE = re.compile(
    r"[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}|[a-z]\d[a-z] ?\d[a-z]\d|\d{5}-\d{4}|\d{4} [a-z]{2}", re.I
).fullmatch
_CODE = re.compile(r"(?=.*\d)[\w./#-]+(?: [\d./-]+)*|[A-Z]{2}\d\d(?: \w{1,4}){3,}").fullmatch
_ORGANISATION_WORDS = frozenset(
    words_of("""
        university institute college school academy hospital bank group holdings association foundation center centre
        services industries laboratory department
    """)
)
_NAME_KINDS = {"given_name": "given_name", "middle_name": "given_name", "surname": "surname"}
_PATRONYMICS = ("ovich", "evich", "ovna", "evna")
# The commonest Chinese and Korean surnames, which between them cover about half the people.
_EASTERN_NAME = re.compile(
    rf"[王李张張刘劉陈陳杨楊黄黃赵趙吴吳周徐孙孫马馬朱胡郭何林高김이박최정강조윤]\s?{SYLLABLE}{{1,2}}"
).fullmatch
_PLACES = frozenset({"city", "place", "state", "country"})


def share(values: Sequence, test: Callable[..., object]) -> float:
    return sum(1 for value in values if test(value)) / len(values)


def recognise(values: Sequence[str], concept: str) -> str:
    """The kind of a column, given some of its values (none a placeholder) and the concept that its header names."""
    if share(values, _EMAIL) >= (0.3 if concept == "email" else 0.5):
        return "email"
    if share(values, _URL) >= (0.3 if concept == "url" else _MOST):
        return "url"
    if share(values, re.compile(r"\d").search) >= 0.5 and (kind := _with_digits(values, concept)):
        return kind
    return _of_words(values, concept)


def _is_date(value: str) -> bool:
    cleaned = clean_date(value) or ""
    plausible = "1000" < cleaned < "2200" and "01" <= cleaned[5:7] <= "12" and cleaned[8:10] <= "31"
    return plausible and not (value.isdigit() and len(value) != 8) and len(words_of(value)) <= 10


def _date_kind(values: Sequence[str], concept: str) -> str | None:
    named = concept in ("date", "birth_date")
    if not (share(values, clean_date) if named else share(values, _is_date)) >= _MOST:
        return None
    dates = sorted(filter(None, map(clean_date, values)))
    if share(dates, lambda date: len(date) == 4) > _MOST:
        return "year"
    # "1234.5" and "1999-12" could be a year and a month, but seldom are.
    if not named and share(dates, lambda date: len(date) >= 10) < 0.5:
        return None
    margin = len(dates) // 10
    years = int(dates[-1 - margin][:4]) - int(dates[margin][:4])
    return "event_date" if years <= _EVENT_YEARS and concept != "birth_date" else "date"


def _with_digits(values: Sequence[str], concept: str) -> str | None:
    if share(values, lambda value: (concept == "coordinates" or _POINT(value)) and clean_point(value)) >= _MOST:
        return "coordinates"
    if concept == "postcode" or share(values, _POSTCODE) >= _MOST:
        return "postcode"
    phone_like = share(values, _PHONE) >= _MOST
    if concept in ("phone", "fax") and share(values, _PHONE) >= 0.3:
        return "phone"
    if kind := _date_kind(values, concept):
        return kind
    if share(values, _YEAR) >= (0.4 if concept in ("year", "birth_year") else _MOST):
        return "year"
    if phone_like and share(values, _PHONE_LAYOUT) >= 0.5:
        return "phone"
    numeric, timed = share(values, _NUMERIC), share(values, stated_seconds)
    if timed >= 0.1 and share(values, lambda text: _NUMERIC(text) or stated_seconds(text)) >= _MOST:
        return "duration"
    if numeric >= _MOST:
        return _of_numbers(values, concept)
    if share(values, _CODE) >= _MOST:
        shapes = Counter(re.sub(r"\d", "0", re.sub("[a-z]", "a", compact(text))) for text in values)
        varied = shapes.most_common(1)[0][1] < len(values) / 4 and len({len(shape) for shape in shapes}) > 3
        lettered = share(values, lambda text: text[0].isalpha()) >= _MOST
        return "model_number" if concept == "model_number" or (varied and lettered) else "code"
    return None


def _of_numbers(values: Sequence[str], concept: str) -> str:
    if concept in ("code", "model_number"):
        return "code"
    if concept in ("amount", "duration") or share(values, re.compile(r"[.,]\d*[1-9]|[.,]\d\d|[^\d\s.-]").search) > 0.3:
        return "amount"
    lengths = [len(compact(value.removesuffix(".0"))) for value in values]
    if median(lengths) <= 4:
        return "integer"
    # Identifiers have one length; quantities spread over several.
    usual = Counter(lengths).most_common(1)[0][1] / len(lengths)
    numbers = [int(value.removesuffix(".0")) for value in values if _INTEGER(value)]
    # Serial numbers, as in a sample of a long table's row numbers, fill their range evenly.
    serial = len(set(numbers)) == len(numbers) >= _FEWEST_SERIALS and median(numbers) > 0.4 * max(numbers)
    return "code" if serial or usual >= _MOST or median(lengths) > 8 or share(values, _INTEGER) < _MOST else "amount"


def _is_person(words: Sequence[str]) -> bool:
    known = words[0] in given_names() or words[0] in TITLES or words[-1] in given_names()
    known = known or words[-1].endswith(_PATRONYMICS)
    return 2 <= len(words) <= 5 and known and "".join(words).isalpha()


def _is_street(words: Sequence[str]) -> bool:
    numbered = words[0][0].isdigit() or words[-1][0].isdigit()
    if numbered and any(word in STREET_WORDS or word.endswith(("strasse", "str", "weg")) for word in words):
        return True
    return len(words) > 1 and words[-1] in STREET_WORDS


def _is_list(value: str) -> bool:
    items = [words for item in LIST_SEPARATOR.split(value) if (words := words_of(item))]
    if len(items) < 2 or max(map(len, items)) > 4:
        return False
    named = sum(_is_person(item) or (len(item) > 1 and len(item[0]) == 1) for item in items)
    return named > 1 or ";" in value or "|" in value


def _of_words(values: Sequence[str], concept: str) -> str:
    worded = [words for value in values if (words := words_of(value))]
    length = fmean(map(len, worded))
    genders = Counter(map(clean_gender, values))
    if (genders["m"] + genders["f"] >= 0.9 * len(values) and genders["f"] and genders["m"]) or (
        concept == "gender" and length < 2
    ):
        return "gender"
    if share(worded, _is_street) >= 0.4 or (concept == "address" and share(worded, _is_street) >= 0.1):
        return "address"
    if share(values, _is_list) >= (0.1 if concept == "list" else 0.25):
        return "list"
    if concept in _PLACES and length <= 5:
        return "name"
    # A few labels used over and over ("May", "half day") are no names, whatever they look like.
    labels = len(set(map(tuple, worded))) < min(_FEWEST_NAMES, len(worded) / 4)
    people = 0 if labels else share(worded, _is_person) + share(values, _EASTERN_NAME)
    if concept in _NAME_KINDS and people < 0.5:
        return _NAME_KINDS[concept]
    undotted = list(filter(None, map(company_words, values)))
    firms = share(undotted, lambda words: without_legal_form(words) != words or _ORGANISATION_WORDS.intersection(words))
    # A long value that ends in a legal form is still a name.
    incorporated = share(undotted, lambda words: without_legal_form(words) != words) >= 0.5
    if incorporated or (length <= 6 and (firms >= 0.25 or concept == "company")):
        return "company"
    if length <= 4.5 and (people >= 0.35 or (concept == "person" and length > 1.5)):
        return "given_name" if concept == "given_name" else "person"
    if length < 1.5 and not labels and share(worded, lambda words: words[0] in given_names()) >= 0.35:
        return "given_name"
    if concept == "address" and share(values, re.compile(r"\d").search) >= 0.5:
        return "address"
    return "text" if length > 4.5 else "name"
