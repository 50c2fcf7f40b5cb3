"""Different names for one thing in different documents: short forms, acronyms and slips."""

import math
from collections import defaultdict
from collections.abc import Iterator

from entres_neo4j.mentions.default.chains import fullness
from entres_neo4j.mentions.default.collection import Collection
from entres_neo4j.mentions.default.contexts import Contexts, Vector, log_odds, similarity
from entres_neo4j.mentions.default.names import (
    SHORTEST_SLIP,
    Name,
    acronyms,
    inflection_bases,
    is_slip,
    shortens,
)
from entres_neo4j.mentions.default.senses import Sense
from entres_neo4j.mentions.forest import Evidence, Forest

# The odds before contexts are compared.
ATTESTED = Evidence(2.0, "a short form that other documents use for this name")
SLIP = Evidence(1.0, "one letter from this name")
NEAR_WORD = Evidence(-1.0, "one letter from this word")
ACRONYM = Evidence(0.5, "an acronym of this name")
PLACE_ACRONYM = Evidence(3.0, "an acronym of this place")
SHORT_ACRONYM = Evidence(-2.0, "the initials of this name")
PERSON = Evidence(0.0, "a short form of this person's name")
PART = Evidence(-1.5, "most of this name")
WORD = Evidence(-3.0, "one word of this name")

MAX_CANDIDATES = 40  # for one sense, the most used first; a form that fits more names than this decides little
LEAST_MARGIN = 1.0  # bits by which the best candidate must beat a different thing
VARIANT_BITS = 0.1
NEAR_MISS_BITS = -1.0
LONGEST_SLIP = 60  # letters; a name is indexed once for each


def join_variants(senses: list[Sense], collection: Collection, contexts: Contexts, forest: Forest) -> None:
    """Attaches each sense to at most one with a fuller name, so that a thin name never joins two things."""
    index: defaultdict[object, list[Sense]] = defaultdict(list)
    aliases = {s.row: {o.name.key for chain in s.chains for o in chain.occurrences} - {s.name.key} for s in senses}
    for sense in sorted(senses, key=lambda sense: -len(sense.chains)):
        for entry in {*sense.name.key, *acronyms(sense.name), *aliases[sense.row], *_slip_entries(sense.name)}:
            index[entry].append(sense)
    means: dict[int, Vector] = {}

    def mean(sense: Sense) -> Vector:
        if sense.row not in means:
            means[sense.row] = contexts.mean(sense.chains)
        return means[sense.row]

    # Fullest first: by a short name's turn, it is known which of its candidates are one thing.
    for sense in sorted(senses, key=lambda sense: fullness(sense.name), reverse=True):
        name = sense.name
        found = (index.get(entry, [])[:MAX_CANDIDATES] for entry in (name.key, name.key[-1], *_slip_entries(name)))
        homes = {chain.head.document for chain in sense.chains}
        scored = []
        for other in {other.row: other for listed in found for other in listed}.values():
            if other.name.key == name.key or forest.root(other.row) == sense.row:
                continue
            prior = None
            if is_slip(name.key, other.name.key, collection.lexicon):
                if (len(sense.chains), fullness(name)) < (
                    len(other.chains),
                    fullness(other.name),
                ):  # the rarer is wrong
                    prior = SLIP if len(name.key) > 1 else NEAR_WORD
            elif fullness(name) < fullness(other.name):
                prior = ATTESTED if name.key in aliases[other.row] else _prior(name, other.name, collection)
            if prior is None or (prior in (PART, WORD, PERSON) and _share_a_document(homes, other)):
                continue
            one, two = mean(sense), mean(other)
            bits = prior.score + log_odds(similarity(one, two), min(one.fullness, two.fullness))
            if prior in (ATTESTED, WORD) and len(name.key) == 1 and not name.is_acronym:
                # One word is rarely used in more documents than the name that it is short for.
                bits -= 2 * max(math.log2(len(sense.chains) / len(other.chains)), 0.0)
            scored.append((bits, other.row, prior.reason))
        if scored:
            _decide(sense, sorted(scored, reverse=True), forest)


def _share_a_document(homes: set[int], other: Sense) -> bool:
    """Two names that one document kept apart share its context, which is then no evidence."""
    return any(chain.head.document in homes for chain in other.chains[:MAX_CANDIDATES])


def _slip_entries(name: Name) -> Iterator[tuple[str, str]]:
    """Two names one slip apart have one of these in common: each is the name with at most one letter left out."""
    spelt = " ".join(name.key)
    if SHORTEST_SLIP <= len(spelt) <= LONGEST_SLIP:
        yield "slip", spelt
        for at in range(len(spelt)):
            yield "slip", spelt[:at] + spelt[at + 1 :]


def _prior(short: Name, long: Name, collection: Collection) -> Evidence | None:
    if short.is_acronym and short.acronym in acronyms(long) and not long.personal:
        if {short.key, long.key} & collection.settings:
            return PLACE_ACRONYM
        return ATTESTED if short.acronym == long.acronym else ACRONYM if len(short.acronym) > 2 else SHORT_ACRONYM
    if short.key in inflection_bases(long.key):
        return NEAR_WORD
    if not shortens(short.words, long.words) or (short.key in collection.settings and not long.personal):
        return None
    if long.personal and short.key[-1] == long.key[-1]:
        return PERSON
    return PART if len(short.key) > 1 else WORD


def _decide(sense: Sense, scored: list[tuple[float, int, str]], forest: Forest) -> None:
    bits, best, reason = scored[0]
    rival = next((bits for bits, row, _ in scored if forest.root(row) != forest.root(best)), -math.inf)
    if bits > 0 and bits - rival >= LEAST_MARGIN:
        # So that an entity's centre, which gives it its caption, has the usual spelling.
        forest.bits[sense.row] = min(forest.bits[sense.row], forest.bits[best] - VARIANT_BITS)
        forest.attach(sense.row, best, Evidence(math.ceil(bits), f"{reason}, and their contexts allow it"))
    elif bits > 0:
        forest.doubt(sense.row, best, Evidence(0.0, f"{reason}, but it fits another as well"))
    elif bits > NEAR_MISS_BITS:
        forest.doubt(sense.row, best, Evidence(round(bits, 1), f"{reason}, but their contexts share little"))
