"""Invented documents for the tests, and the entities that their pairs give under the oracle."""

import random
import re
from dataclasses import replace

from entres_neo4j.mentions import Document, match_mentions
from entres_neo4j.mentions.documents import mark
from entres_neo4j.mentions.words import frequencies
from tests.oracle import entities


def document(id, marked):
    """Mentions are in brackets, with any URI after a bar: "[Paris|urn:paris] is large"."""
    text, spans = "", []
    for at, part in enumerate(re.split(r"[\[\]]", marked)):
        label, _, uri = part.partition("|") if at % 2 else (part, "", "")
        spans += [(len(text), len(text) + len(label), uri or None)] * (at % 2)
        text += label
    plain = Document(id, text)
    return replace(plain, mentions=tuple(mark(plain, start, end, uri=uri) for start, end, uri in spans))


def documents(*texts):
    return [document(f"d{number:03}", text) for number, text in enumerate(texts)]


def groups(matched, without=None):
    edges = [edge for edge in matched.pairs.filter("match").select("left", "right").rows() if without not in edge]
    return entities(dict(enumerate(matched.information)), edges, matched.tolerance)


def pattern(*texts, method=None):
    """A letter for each mention's entity, in reading order, with a space between documents: "aab b"."""
    given = documents(*texts)
    first = {row: min(group) for group in groups(match_mentions(given, method)) for row in group}
    letters, rows = {}, iter(range(len(first)))
    return " ".join(
        "".join(letters.setdefault(first[next(rows)], chr(ord("a") + len(letters))) for _ in each.mentions)
        for each in given
    )


def stories(name, counts, seed=0):
    """For each count, that many stories about another bearer of the name; and which bearer each is about."""
    chance = random.Random(seed)
    words = [word for word in frequencies("en") if word.isalpha()]
    texts, bearers = [], []
    for bearer, count in enumerate(counts):
        life = chance.sample(words[3000:], 40)
        for _ in range(count):
            story = chance.sample(life, 14) + chance.sample(words[:6000], 60)
            chance.shuffle(story)
            texts.append(f"{' '.join(story[:37])} said [{name}] {' '.join(story[37:])}")
            bearers.append(bearer)
    return texts, bearers
