"""Time and memory of `entres coref` on invented documents.

python -m benchmarks.coref_speed [MENTIONS]

The time includes writing the input and dropping the project. The memory is the command's, without Neo4j's.
"""

import argparse
import random
import resource
import time
from dataclasses import replace
from itertools import accumulate

from benchmarks.coref_corpora import b_cubed, coref
from entres_neo4j.mentions import Document
from entres_neo4j.mentions.default.vocabulary import given_names
from entres_neo4j.mentions.documents import mark
from entres_neo4j.mentions.words import frequencies

PEOPLE_IN_A_DOCUMENT = 5  # each named in full and then by surname
MENTIONS_OF_A_PERSON = 10  # on average; their fame follows Zipf's law
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def invent(mentions: int) -> tuple[list[Document], dict[str, int]]:
    chance = random.Random(0)
    words = [word for word in frequencies("en") if word.isalpha()]
    by_frequency = list(accumulate(frequencies("en")[word] for word in words))
    given = sorted(name for name in given_names() if name.isalpha())
    surnames = ["".join(chance.choices(SYLLABLES, k=4)) for _ in range(mentions // MENTIONS_OF_A_PERSON // 2)]
    people = [
        (f"{chance.choice(given)} {chance.choice(surnames)}".title(), chance.sample(words[2_000:], 20))
        for _ in range(mentions // MENTIONS_OF_A_PERSON)
    ]
    by_fame = list(accumulate(1 / rank for rank in range(10, len(people) + 10)))
    documents, truth = [], {}
    for number in range(mentions // (2 * PEOPLE_IN_A_DOCUMENT)):
        text, spans = "", []
        for person in chance.choices(range(len(people)), cum_weights=by_fame, k=PEOPLE_IN_A_DOCUMENT):
            name, topic = people[person]
            for label in (name, name.split()[-1]):
                spans.append((len(text), len(text) + len(label), person))
                sentence = chance.sample(topic, 4) + chance.choices(words, cum_weights=by_frequency, k=20)
                text += f"{label} {' '.join(sentence)}. "
        document = Document(f"d{number}", text)
        marked = {mark(document, start, end): person for start, end, person in spans}
        documents.append(replace(document, mentions=tuple(marked)))
        truth |= {mention.id: person for mention, person in marked.items()}
    return documents, truth


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mentions", type=int, nargs="?", default=100_000)
    documents, truth = invent(parser.parse_args().mentions)
    coref(documents[:1])  # starts the server
    start = time.perf_counter()
    found = coref(documents)
    seconds = time.perf_counter() - start
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(f"{len(truth):,} mentions: {seconds:.0f} s, {megabytes:,.0f} MB, B³ F1 {b_cubed(truth, found):.3f}")


if __name__ == "__main__":
    main()
