"""Which columns of different sources hold the same field, under other headers or split into other parts."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import combinations
from statistics import fmean

import polars as pl
from rapidfuzz.fuzz import token_sort_ratio

from entres_neo4j.matching.fields.columns import Column
from entres_neo4j.matching.fields.folding import fold
from entres_neo4j.matching.fields.headers import header_words
from entres_neo4j.matching.fields.kinds import KINDS
from entres_neo4j.matching.fields.names import consonants

Layout = list[Column]

# Kinds that can be one field. Those not listed are words, or labels that can stand among words.
_FAMILIES = {
    **dict.fromkeys(("date", "event_date"), "date"),
    **dict.fromkeys(("amount", "duration"), "quantity"),
    **{kind: kind for kind in ("email", "url", "phone", "coordinates", "gender")},
}
# Two columns of one of these kinds, alone in their sources, are one field even if the samples share no value.
_TELLING_KINDS = frozenset({"email", "url", "phone", "coordinates", "gender", "date", "postcode"})
_NAME_PARTS = ("given_name", "middle_name", "surname")
_ADDRESS_PARTS = ("house_number", "address", "city", "state", "postcode", "country")
_DATE_PARTS = (("birth_year", "year"), ("birth_month", "month"), ("birth_day", "day", "birth_date"))
# What the same concept in the headers, or the same telling kind, counts for beside the share of common words.
_CONCEPT, _KIND = 0.5, 0.25
_ENOUGH = 0.25


class _Words:
    """The words in a sample of a column."""

    def __init__(self, column: Column) -> None:
        self.column = column

    @cached_property
    def values(self) -> list[list[str]]:
        kind = self.column.kind
        clean = KINDS[kind].clean if kind in _FAMILIES or kind in ("person", "address", "company") else fold
        return [cleaned.split() for value in self.column.wide_sample if (cleaned := clean(value))] or [[""]]

    @cached_property
    def transliterated(self) -> bool:
        return sum(not value.isascii() for value in self.column.sample) > 0.9 * len(self.column.sample)

    @cached_property
    def skeletons(self) -> Counter[str]:
        return Counter(consonants(pl.Series(list(self.counts.elements()))).to_list())

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(word for words in self.values for word in words)

    @cached_property
    def length(self) -> float:
        return fmean(map(len, self.values))

    def share_in(self, other: "_Words") -> float:
        own, theirs = self.counts, other.counts
        found = sum(own[word] for word in own.keys() & theirs.keys())
        if self.transliterated != other.transliterated:
            own, theirs = self.skeletons, other.skeletons
            found = max(found, sum(own[word] for word in own.keys() & theirs.keys() if len(word) >= 3))
        return found / own.total()

    def position_in(self, whole: "_Words") -> float:
        """Where in the whole's values these words stand, from 0 to 1."""
        places = [at / len(words) for words in whole.values for at, word in enumerate(words) if word in self.counts]
        return fmean(places) if places else 1


def align(columns: Sequence[Column]) -> list[list[Layout]]:
    """Groups the columns into fields, each a list of layouts. No source fills two layouts of one field."""
    words = {column: _Words(column) for column in columns}
    groups = {column: [[column]] for column in columns}
    _join_dates(columns, groups)
    for first, second in _likely_pairs([column for column in columns if column in groups], words):
        one, other = groups[first], groups[second]
        if _sources(one).isdisjoint(_sources(other)):
            one.extend(other)
            groups.update({layout[0]: one for layout in other})
    for group in _distinct(groups):
        if len(group) > 1:
            _add_parts(group, groups, words)
    return _distinct(groups)


def _distinct(groups: dict[Column, list[Layout]]) -> list[list[Layout]]:
    return list({id(group): group for group in groups.values()}.values())


def _sources(group: list[Layout]) -> frozenset[str]:
    return frozenset().union(*(layout[0].sources for layout in group))


def _likely_pairs(columns: Sequence[Column], words: dict[Column, _Words]) -> list[tuple[Column, Column]]:
    """Pairs of columns that no source fills together, the likeliest to be one field first."""
    kind_counts = Counter((column.kind, column.sources) for column in columns)
    headers = {column: header_words(column.name) for column in columns}
    scored = []
    for one, other in combinations(sorted(columns, key=lambda column: column.name), 2):
        if not one.sources.isdisjoint(other.sources):
            continue
        same_header = headers[one].replace(" ", "") == headers[other].replace(" ", "")
        same_concept = bool(one.concept) and one.concept == other.concept
        if _FAMILIES.get(one.kind) != _FAMILIES.get(other.kind) and not (same_header or same_concept):
            continue
        shares = words[one].share_in(words[other]), words[other].share_in(words[one])
        score = fmean(shares) + same_header
        # Small numbers and yes or no are alike in any two columns.
        vague = "integer" in (one.kind, other.kind) or min(len(words[one].counts), len(words[other].counts)) <= 2
        header_likeness = token_sort_ratio(headers[one], headers[other]) / 100
        if vague and one.kind != "gender" and not same_concept and header_likeness < 0.8:
            continue
        # Each source has identifiers of its own, so there the header proves nothing.
        if same_concept and (one.concept != "code" or max(shares) > 0):
            score += _CONCEPT
        alone = kind_counts[one.kind, one.sources] == kind_counts[other.kind, other.sources] == 1
        if one.kind == other.kind and alone and (one.kind in _TELLING_KINDS or min(shares) > 0.05):
            score += _KIND
        if any(whole.kind == "person" and part.concept == "surname" for whole, part in ((one, other), (other, one))):
            score += _KIND
        if score >= _ENOUGH:
            scored.append((score + header_likeness / 10, one, other))
    return [(one, other) for _, one, other in sorted(scored, key=lambda entry: -entry[0])]


def _add_parts(group: list[Layout], groups: dict[Column, list[Layout]], words: dict[Column, _Words]) -> None:
    """Extends each shorter layout with the spare columns that the longest one holds within its values."""
    whole = words[max((layout[0] for layout in group), key=lambda column: (words[column].length, column.name))]
    if any(layout[0].kind in _FAMILIES for layout in group):
        return
    for layout in group:
        spare = [
            words[column]
            for column, own in groups.items()
            if own == [[column]] and column.sources <= layout[0].sources and column.kind not in _FAMILIES
        ]
        length = words[layout[0]].length
        fits = {part: _fit(part, whole) for part in spare}
        for part in sorted(spare, key=lambda part: (-fits[part], part.column.name)):
            added = part.length * part.column.filled / layout[0].filled
            if fits[part] >= _ENOUGH and abs(length + added - whole.length) < abs(length - whole.length):
                layout.append(part.column)
                length += added
                del groups[part.column]
        if all(column.concept in _NAME_PARTS for column in layout):
            layout.sort(key=lambda column: _NAME_PARTS.index(column.concept))
        elif len(layout) > 1:
            layout.sort(key=lambda column: (words[column].position_in(whole), column.name))


def _fit(part: _Words, whole: _Words) -> float:
    concept = part.column.concept
    expected = concept in _NAME_PARTS if whole.column.kind != "address" else concept in _ADDRESS_PARTS
    found = part.share_in(whole)
    named_person = whole.column.kind == "person" and expected
    return found + _CONCEPT * (named_person or (expected and found > 0.02))


def _join_dates(columns: Sequence[Column], groups: dict[Column, list[Layout]]) -> None:
    """Joins year, month and day columns where another source has the date in one."""
    numbers = defaultdict(list)
    for column in columns:
        if column.kind in ("year", "integer"):
            numbers[column.sources].append(column)
    for sources, own in numbers.items():
        parts = [column for concepts in _DATE_PARTS for column in own if column.concept in concepts]
        wholes = [column for column in columns if _FAMILIES.get(column.kind) == "date" and not column.sources & sources]
        if len(parts) == len(_DATE_PARTS) and wholes:
            groups[min(wholes, key=lambda column: (column.concept != "birth_date", column.name))].append(parts)
            for part in parts:
                del groups[part]
