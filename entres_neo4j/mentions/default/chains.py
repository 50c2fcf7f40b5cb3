"""Co-reference inside one document: a short name stands for a longer one that the document also uses."""

from bisect import bisect_left
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import groupby

from entres_neo4j.mentions.default import vocabulary as listed
from entres_neo4j.mentions.default.collection import Collection, Occurrence
from entres_neo4j.mentions.default.names import Name, Words, acronyms, is_slip, loosely_abbreviates, shortens
from entres_neo4j.mentions.forest import Evidence, Forest

# Higher than any score between documents, so that a steward's unlink moves a document's mentions together.
REPEATED = Evidence(14.0, "the same name in one document")
SHORTENED = Evidence(12.0, "a short form of a name in the same document")
ABBREVIATED = Evidence(12.0, "an acronym of a name in the same document")
MISSPELT = Evidence(11.0, "one letter from a name in the same document")
RIVAL = Evidence(-1.0, "a short form that fits another name in the document better")

MAX_CANDIDATES = 50  # longer names looked at for one short name; keeps a book-length document linear
INDEPENDENT_DOCUMENTS = 2  # a name that stands alone in this many documents may be a thing of its own
BUSY_WORD = 5  # a word in this many longer names, and alone as often, meets one of them by chance


@dataclass(slots=True)
class Chain:
    """The mentions of one thing in one document. The first has the fullest name."""

    occurrences: list[Occurrence]

    @property
    def head(self) -> Occurrence:
        return self.occurrences[0]


Uses = list[Occurrence]  # of one name in one document, in reading order
Option = tuple[Uses, Evidence]


def find_chains(collection: Collection, forest: Forest) -> list[Chain]:
    documents = [_by_name(list(group)) for _, group in groupby(collection.occurrences, key=lambda o: o.document)]
    options = [_longer_names(names, collection) for names in documents]
    alone: Counter[Words] = Counter()
    together: Counter[tuple[Words, Words]] = Counter()
    for names, found in zip(documents, options, strict=True):
        for uses, longer in zip(names, found, strict=True):
            alone[uses[0].name.key] += not longer
            together.update((uses[0].name.key, long[0].name.key) for long, _ in longer)

    expansions = Counter(short for short, _ in together)

    for names, found in zip(documents, options, strict=True):
        for uses, longer in zip(names, found, strict=True):
            key = uses[0].name.key
            kept = []
            for long, evidence in longer:
                met = together[key, long[0].name.key]
                independent = alone[key] >= max(INDEPENDENT_DOCUMENTS, 2 * met)
                by_chance = met == 1 and min(alone[key], expansions[key]) >= BUSY_WORD
                if evidence is not SHORTENED or not _stands_apart(uses, long, independent, by_chance, collection):
                    kept.append((long, evidence))
            _attach(uses, kept, forest)

    members = defaultdict(list)
    for occurrence in collection.occurrences:
        members[forest.root(occurrence.row)].append(occurrence)
    return [Chain(sorted(chain, key=lambda o: o.row != head)) for head, chain in sorted(members.items())]


def _stands_apart(uses: Uses, longer: Uses, independent: bool, by_chance: bool, collection: Collection) -> bool:
    """Whether a name is a thing of its own, though part of a longer name in its document."""
    short, long = uses[0].name, longer[0].name
    if long.personal or short.address:
        return False
    if short.company:
        return True  # General Motors Corp, and General Motors Acceptance Corp
    if long.company:
        return False
    if short.key in collection.settings and long.key not in collection.settings:
        return True  # New York, and the New York Times
    if len(long.words) > len(short.words) and long.words[len(short.words)] in listed.QUALIFIERS:
        return False  # the Bank of England is "the Bank"
    is_compound = "-" in longer[0].mention.text
    return independent and (by_chance or is_compound or short.key[-1] != long.key[-1])


def _by_name(occurrences: list[Occurrence]) -> list[Uses]:
    """One document's mentions by name. Mrs Smith is not Mr Smith, and no "he" need be another."""
    men = {o.name.words for o in occurrences if o.name.address in listed.MALE_ADDRESS}
    names: defaultdict[object, Uses] = defaultdict(list)
    for o in occurrences:
        is_wife = o.name.address in listed.FEMALE_ADDRESS and o.name.words in men
        is_pronoun = o.name.anaphor and len(o.name.words) == 1
        names[o.row if is_pronoun else (o.name.words, is_wife)].append(o)
    return list(names.values())


def _longer_names(names: list[Uses], collection: Collection) -> list[list[Option]]:
    """For each name of a document, the fuller names there that it can stand for."""
    index: defaultdict[str, list[Uses]] = defaultdict(list)
    for uses in names:
        name = uses[0].name
        if not name.anaphor:
            for entry in {*name.words, *acronyms(name), name.words[0][0]}:
                index[entry].append(uses)
    spellings = Counter(uses[0].name.words for uses in names)

    def options(uses: Uses) -> list[Option]:
        name = uses[0].name
        if name.anaphor or (name.address in listed.FEMALE_ADDRESS and spellings[name.words] > 1):
            return []
        near = [index[entry][:MAX_CANDIDATES] for entry in (name.words[-1], name.words[0][0])]
        others = {other[0].row: other for found in near for other in found if other is not uses}.values()
        found = [(other, evidence) for other in others if (evidence := _relation(uses, other, collection))]
        return found or [(other, ABBREVIATED) for other in others if _is_loose_acronym(name, other[0].name, collection)]

    return [options(uses) for uses in names]


def _relation(uses: Uses, other: Uses, collection: Collection) -> Evidence | None:
    short, long = uses[0].name, other[0].name
    if fullness(short) < fullness(long):
        if shortens(short.words, long.words):
            return SHORTENED
        if short.is_acronym and short.acronym in acronyms(long) and not long.personal:
            return ABBREVIATED
        if is_slip(short.words, long.words, collection.lexicon):
            return MISSPELT
    return None


def _is_loose_acronym(short: Name, long: Name, collection: Collection) -> bool:
    if long.is_acronym or long.personal or fullness(short) >= fullness(long):
        return False
    return not collection.settings & {short.key, long.key} and loosely_abbreviates(short, long.words)


def fullness(name: Name) -> tuple[int, int, Words]:
    """A total order on names. A mention only ever points up it, so there are no cycles."""
    return len(name.words), sum(map(len, name.words)), name.words


def _attach(uses: Uses, options: list[Option], forest: Forest) -> None:
    """Each use goes to the fuller name that was used last before it; failing that, to the first one after."""
    firsts: dict[int | None, Occurrence] = {}
    for use in uses:
        ranked = sorted(options, key=lambda option: _distance(use, option[0]))
        chosen = ranked[0][0][0].row if ranked else None
        if chosen in firsts:
            forest.attach(use.row, firsts[chosen].row, REPEATED)
            continue
        firsts[chosen] = use
        if chosen is not None:
            forest.attach(use.row, chosen, ranked[0][1])
            for rival, _ in ranked[1:2]:
                forest.doubt(use.row, rival[0].row, RIVAL)


def _distance(use: Occurrence, longer: Uses) -> tuple[bool, bool, int]:
    before = bisect_left(longer, use.row, key=lambda occurrence: occurrence.row)
    is_surname = longer[0].name.personal and use.name.key[-1] == longer[0].name.key[-1]
    return not is_surname, not before, abs(use.row - longer[max(before - 1, 0)].row)
