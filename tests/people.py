"""Invented people with duplicates, for tests that need more rows than the example has."""

import random
import string

import polars as pl

SYLLABLES = [consonant + vowel for consonant in "bdfghklmnprstvz" for vowel in ("a", "e", "i", "o", "u", "an", "or")]


def person(rng):
    def word(length):
        return "".join(rng.choices(SYLLABLES, k=length))

    return {
        "first_name": word(2),
        "surname": word(3),
        "born": f"{rng.randint(1930, 2005)}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}",
        "street": f"{rng.randint(1, 200)} {word(3)} road",
        "phone": f"07{rng.randrange(10**9):09}",
    }


def noisy(rng, row):
    row = dict(row)
    column = rng.choice(["first_name", "surname", "street"])
    at = rng.randrange(3, len(row[column]))
    row[column] = row[column][:at] + rng.choice(string.ascii_lowercase) + row[column][at + 1 :]
    if rng.random() < 0.4:
        row[rng.choice(list(row))] = None
    return row


def people(count, seed=0):
    """`count` rows with an `id`, and the true entity of each id."""
    rng, rows = random.Random(seed), []
    while len(rows) < count:
        original, entity = person(rng), len(rows)
        rows += [(entity, original), *((entity, noisy(rng, original)) for _ in range(rng.choice([0, 0, 1, 1, 2, 3])))]
    rows = rows[:count]
    rng.shuffle(rows)
    frame = pl.DataFrame([{"id": f"p{seed}-{at}"} | row for at, (_, row) in enumerate(rows)])
    return frame, dict(zip(frame["id"], (entity for entity, _ in rows), strict=True))
