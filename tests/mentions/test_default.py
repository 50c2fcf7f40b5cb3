import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entres_neo4j.graph.components import component_labels
from entres_neo4j.mentions import match_mentions
from entres_neo4j.mentions.default import senses
from tests.mentions.texts import documents, groups, pattern, stories

SINGER = "the rapper and producer, released an album on his Harlem label"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[Ingrid Halvorsen] spoke. [Halvorsen] left, and [Ms. Halvorsen's] car too.", "aaa"),
        ("[Halvorsen] resigns. [Ingrid Halvorsen] left on Monday.", "aa"),
        ("[John Smith] met [Mary Smith]. [Smith] smiled at [John].", "abba"),
        ("[Mr Smith] and [Mrs Smith] came. [Mr. Smith] drove.", "aba"),
        ("[William Okafor] is [Bill Okafor], or [W. Okafor].", "aaa"),
        ("[John A. Smith] sued [John B. Smith].", "ab"),
        ("[Acme Tools Inc.] and [ACME TOOLS] and [Acme].", "aaa"),
        ("[Acme Corp] owns [Acme Finance Corp].", "ab"),
        ("The [World Trade Organization] is the [WTO].", "aa"),
        ("The [Bank of Norway] is the richest in [Norway].", "ab"),
        ("She lives in [New York] and reads the [New York Times].", "ab"),
        ("[Apollo 11] and [Apollo 12] were part of [Apollo].", "abc"),
        ("[Mario Rossi] married [Maria Rossi].", "ab"),
        ("Der Hafen von [Lübeck] ist der Stolz [Lübecks] und der Region.", "aa"),
        ("Die [Deutsche Bahn] fährt nicht, und bei der [Deutschen Bahn] ist das so.", "aa"),
        ("[He] said that [he] saw [the company].", "abc"),
    ],
)
def test_names_within_a_document(text, expected):
    assert pattern(text) == expected


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["[Ingrid Halvorsen] sailed.", "We asked [INGRID HALVORSEN]."], "a a"),
        (["[He] sailed with [the company].", "[He] sailed with [the company]."], "ab cd"),
        (["Trade in the [U.S.] grew.", "Snow fell in the [United States]."], "a a"),
        ([f"[Dexter Quillfeather], {SINGER}.", f"[Dexter Quilfeather], {SINGER}."], "a a"),
        ([f"[Dexter Quillfeather], {SINGER}.", f"[Quillfeather], {SINGER}."], "a a"),
        ([f"[Dexter Quillfeather], {SINGER}.", "[Quillfeather] breeds alpacas on a farm."], "a b"),
        (["[David] scored a goal.", "[David] painted it.", "[Acme] grew.", "[Acme] fell.", "[Oslo]"], "a b c c d"),
        (["[John Williams] composed.", "[John William] farmed."], "a b"),
        (["[John A. Smith] composed.", "[John B. Smith] composed."], "a b"),
    ],
)
def test_names_across_documents(texts, expected):
    assert pattern(*texts) == expected


def test_a_bare_surname_that_fits_two_people_joins_neither_and_is_offered_for_review():
    texts = [f"[John Smith], {SINGER}.", f"[Mary Smith], {SINGER}.", f"[Smith], {SINGER}."]
    assert pattern(*texts) == "a b c"
    assert match_mentions(documents(*texts)).pairs["match"].to_list() == [False]


def test_the_usual_spelling_carries_more_than_a_slip():
    texts = [f"[Dexter {surname}], {SINGER}." for surname in ("Quillfeather", "Quillfeather", "Quillfeathher")]
    matched = match_mentions(documents(*texts))
    assert len(groups(matched)) == 1
    assert matched.information[0] == matched.information[1] > matched.information[2]


def partition(labels):
    return {frozenset(at for at, other in enumerate(labels) if other == label) for label in labels}


@pytest.mark.parametrize("name", ["John Smith", "Zebulon Quarrington", "Mercury", "ACA"])
def test_one_name_throughout_is_split_among_its_bearers(name):
    texts, bearers = stories(name, [40, 12, 6, 3, 2, *[1] * 10])
    assert groups(match_mentions(documents(*texts))) == partition(bearers)


@pytest.mark.parametrize("name", ["John Smith", "Zebulon Quarrington", "Mercury"])
def test_a_collection_about_one_person_stays_whole(name):
    texts, _ = stories(name, [60])
    assert len(groups(match_mentions(documents(*texts)))) == 1


def test_more_namesakes_than_are_clustered_at_once_join_the_nearest_group(monkeypatch):
    monkeypatch.setattr(senses, "CLUSTERED_AT_ONCE", 20)
    texts, bearers = stories("John Smith", [40, 20, 10, 1, 1])
    assert groups(match_mentions(documents(*texts))) == partition(bearers)


def test_a_place_is_one_thing_under_every_topic():
    texts, _ = stories("Ingrid Halvorsen", [10, 10, 10])
    matched = match_mentions(documents(*(f"{text} in [Norway] with [Acme Ltd]" for text in texts)))
    norway = frozenset(matched.mentions["text"].eq("Norway").arg_true())
    assert norway in groups(matched)


def test_links_join_what_names_cannot_and_part_what_they_would_join():
    assert pattern("[Sean Combs|urn:a] or [Combs]", "[Puff Daddy|urn:a]", "[Puff Daddy]") == "aa a a"
    france, texas = "on the Seine, by the Louvre", "has a rodeo and cattle ranches"
    texts = [f"[Paris|urn:fr] {france}", f"[Paris|urn:tx] {texas}", f"[Paris] {texas}", f"[Paris] {france}"]
    assert pattern(*texts) == "a b b a"


NAMES = [
    "John Smith",
    "Smith",
    "J. Smith",
    "John F. Smith",
    "Mary Smith",
    "Smiths",
    "Acme Inc",
    "Acme",
    "JS",
    "he",
    "?",
]
MENTIONS = st.tuples(st.sampled_from(NAMES), st.sampled_from(["", "", "", "", "|urn:a", "|urn:b"]))
FILLERS = st.sampled_from([" ", " in ", " violin sonata ", " und der Hafen ist nicht "])
COLLECTIONS = st.lists(st.lists(st.tuples(FILLERS, MENTIONS), max_size=5), max_size=6).map(
    lambda texts: documents(*("".join(f"{filler}[{name}{uri}]" for filler, (name, uri) in text) for text in texts))
)


@settings(max_examples=60)
@given(COLLECTIONS)
def test_the_pairs_are_few_order_free_and_survive_the_loss_of_any_mention(collection):
    matched = match_mentions(collection)
    assert match_mentions(random.Random(0).sample(collection, len(collection))).pairs.equals(matched.pairs)
    matches, found = matched.pairs.filter("match"), groups(matched)
    assert len(matches) <= 2 * len(matched.mentions)
    assert found == partition(component_labels(len(matched.mentions), *matches.select("left", "right").to_numpy().T))
    for row in range(len(matched.mentions)):
        assert groups(matched, without=row) == ({group - {row} for group in found} | {frozenset([row])}) - {frozenset()}
    links = [{matched.mentions["uri"][row] for row in group} - {None} for group in found]
    assert sorted(map(sorted, filter(None, links))) == [[uri] for uri in sorted(set().union(*links))]
