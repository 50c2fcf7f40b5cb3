"""Invented people and companies, with duplicates whose truth is known."""

# ruff: noqa: SIM905

import random
from datetime import date, timedelta

GIVEN = """james mary robert patricia john jennifer michael linda david elizabeth william barbara richard susan joseph
jessica thomas sarah charles karen daniel nancy matthew lisa anthony betty mark sandra donald ashley steven kimberly
paul emily andrew donna joshua michelle kenneth carol kevin amanda brian melissa george deborah timothy stephanie
ronald rebecca edward sharon jason laura jeffrey cynthia ryan kathleen jacob amy gary angela""".split()
SYLLABLES = "bar cal den fer gil hol kin lam mor nes pol ras sut tor vin wal ash bro cro dun".split()
ENDINGS = "ton son ley man ford well by ski ez ini".split()


def word(rng, syllables=2):
    return "".join(rng.choices(SYLLABLES, k=syllables)) + rng.choice(ENDINGS)


def mistype(rng, text):
    at = rng.choice([at for at in range(1, len(text)) if text[at].isalnum()])
    return text[:at] + rng.choice("0123456789" if text[at].isdigit() else "abcdefghijklmnop") + text[at + 1 :]


def person(rng):
    town = rng.randrange(40)
    return {
        "first_name": rng.choice(GIVEN),
        "surname": word(rng),
        "born": str(date(1940, 1, 1) + timedelta(rng.randrange(22_000))),
        "street": f"{rng.randint(1, 200)} {word(rng, 1)} road",
        "town": word(random.Random(town)),
        "postcode": str(10_000 + 977 * town + rng.randrange(2)),
        "phone": f"{rng.randint(201, 989)} {rng.randint(201, 989)} {rng.randint(1000, 9999)}",
    }


def variant(rng, row, typos=0.1, blanks=0.1):
    """Another record of the same thing."""
    return {
        column: None if rng.random() < blanks else mistype(rng, value) if rng.random() < typos else value
        for column, value in row.items()
    }


def people(count, copies=(1, 1, 2, 3), seed=0):
    """The rows of so many people, and the person of each row."""
    rng, rows, truth = random.Random(seed), [], []
    for number in range(count):
        original = person(rng)
        for copy in range(rng.choice(copies)):
            rows.append(variant(rng, original) if copy else original)
            truth.append(number)
    return rows, truth


def two_sources(count, overlap, seed=0):
    """Rows, truth and sources, where this share of the people is in both."""
    rng, rows, truth, sources = random.Random(seed), [], [], []
    for number in range(count):
        original = person(rng)
        for source in "ab" if rng.random() < overlap else rng.choice("ab"):
            rows.append(variant(rng, original))
            truth.append(number)
            sources.append(source)
    return rows, truth, sources


def companies(count, seed=0):
    rng = random.Random(seed)
    trades = "Logistics Foods Software Partners Energy Textiles Motors Bank".split()
    stems = sorted({(word(rng), word(rng, 1)) for _ in range(count)})
    return [f"{first.title()} {second.title()} {rng.choice(trades)}" for first, second in stems]
