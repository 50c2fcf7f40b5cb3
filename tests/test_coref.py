"""Mentions in the graph: documents come and go, stewards decide, and ids stay."""

import csv
import io
import json
import random

import polars as pl
import pytest

from entres_neo4j import InputError
from entres_neo4j.mentions import Latent, match_mentions
from entres_neo4j.mentions.reading import read_documents
from tests.conftest import EXAMPLES
from tests.mentions.texts import document, documents, groups
from tests.oracle import partition

EXAMPLE = EXAMPLES / "documents.jsonl"
INGRID, CONDUCTOR, WINGER = "port-1:98-114", "choir-1:14-24", "rugby-1:0-10"


def column(resolver, name="entity_id"):
    return dict(resolver.export(polars=True).select("id", name).rows())


def expected(collection, method=None):
    matched = match_mentions(collection, method)
    return {frozenset(matched.mentions["id"].gather(list(group))) for group in groups(matched)}


@pytest.fixture
def example(resolver):
    resolver.coref(EXAMPLE, polars=True)
    return resolver


def test_the_command_writes_a_table_and_nif(entres, tmp_path):
    printed = entres("coref", EXAMPLE, "--base-uri", "https://example.org/id").stdout
    rows = {row["id"]: row for row in csv.DictReader(io.StringIO(printed))}
    assert list(rows[INGRID]) == ["id", "document", "start", "end", "text", "entity_id", "uri"]
    assert list(rows) == [mention.id for each in read_documents([EXAMPLE]) for mention in each.mentions]
    assert (
        rows[INGRID]["uri"] == rows["hafen-1:117-127"]["uri"] == f"https://example.org/id/{rows[INGRID]['entity_id']}"
    )
    assert rows[CONDUCTOR]["uri"] != rows[WINGER]["uri"]
    assert rows["hafen-1:38-47"]["uri"] == "http://dbpedia.org/resource/Rotterdam"
    entres("export", "--out", "all.ttl")
    written = {m.id: m.uri for each in read_documents([tmp_path / "all.ttl"]) for m in each.mentions}
    assert written == {id: row["uri"] for id, row in rows.items()}


def test_mentions_are_records_linked_to_their_documents(example, cypher):
    linked = cypher("MATCH (r:EntresRecord)-[:IN_DOCUMENT]->(d:EntresDocument {project: $project}) RETURN r._id, d.id")
    assert sorted(linked) == sorted(column(example, "document").items())


def test_cypher_arrives_at_each_methods_clusters(example):
    collection = read_documents([EXAMPLE])
    assert partition(column(example)) == expected(collection)
    example.coref(*collection[:4], method="latent", rank=5, polars=True)
    assert partition(column(example)) == expected(collection, Latent(rank=5)) != expected(collection)
    more = document("more", "[Meridian Freight] will open a container terminal")
    example.coref(more, polars=True)
    assert partition(column(example)) == expected([*collection, more], Latent(rank=5))
    assert example.check() == []


def test_any_sequence_of_changes_equals_one_load(resolver, cypher):
    chance, pool, held = random.Random(0), read_documents([EXAMPLE]), {}
    names = ["[John Smith]", "[Smith]", "[Mary Smith]", "[Rotterdam|urn:other]", "[EPA]", "choir", "rugby"]
    for _ in range(14):
        new = chance.choice(pool)
        if new.id in held and chance.random() < 0.4:
            resolver.delete(held.pop(new.id).id)
        else:
            held[new.id] = document(new.id, " ".join(chance.choices(names, k=4))) if new.id in held else new
            resolver.coref(held[new.id], polars=True)
        assert partition(column(resolver)) == expected(held.values())
    edges = cypher("MATCH (:EntresRecord {_project: $project})-[e:MATCHES|NEAR_MISS]->() RETURN count(e)")
    assert edges == [(len(match_mentions(held.values()).pairs),)]
    assert resolver.check() == []


def test_ids_and_uris_stay_when_a_file_is_edited(resolver, tmp_path):
    rows = [json.loads(line) for line in EXAMPLE.read_text(encoding="utf-8").splitlines()]
    file = tmp_path / "documents.jsonl"
    pl.DataFrame(rows[1:]).write_ndjson(file)
    before = resolver.coref(file, polars=True)
    for row in rows:  # shifts, and so renames, every mention
        row["text"] = "News: " + row["text"]
        row["mentions"] = [m | {"start": m["start"] + 6, "end": m["end"] + 6, "uri": None} for m in row["mentions"]]
    pl.DataFrame(rows[:-1]).write_ndjson(file)
    done = resolver.coref(file, out=tmp_path / "out.csv")
    assert (done["added"], done["replaced"], done["deleted"]) == (1, 6, 1)
    after = resolver.export(polars=True).filter(pl.col("document") != "port-1")
    assert after["uri"].to_list() == before.filter(pl.col("document") != "hafen-1")["uri"].to_list()
    assert resolver.check() == []


def test_another_name_at_the_same_offsets_gets_another_uri(resolver):
    paris, tokyo = (resolver.coref(document("d", f"[{name}]"), polars=True) for name in ("Paris", "Tokyo"))
    assert paris["id"].equals(tokyo["id"])
    assert paris["uri"][0] != tokyo["uri"][0]


def test_the_same_file_again_writes_nothing(example):
    before = example.status()
    example.coref(EXAMPLE, polars=True)
    assert example.status() == before


@pytest.mark.parametrize("method", ["default", "latent"])
def test_decisions_hold_through_new_documents_and_are_in_the_history(resolver, method):
    texts = documents(*["[Ingrid Halvorsen] sails the Baltic"] * 4, "[Puff Daddy] raps")
    first, *others, rapper = resolver.coref(*texts, method=method, polars=True)["id"]
    resolver.unlink(first)
    resolver.link(rapper, others[0])
    resolver.coref(document("more", "[Ingrid Halvorsen] sails the Baltic"), polars=True)
    entity = column(resolver)
    assert entity[first] != entity[rapper]
    assert {entity[id] for id in others} == {entity[rapper]}
    assert "unlink" in json.dumps(resolver.history(first), default=str)
    assert resolver.check() == []


def test_two_links_never_share_an_entity_unless_they_are_ignored(resolver):
    texts = documents("[Paris|urn:fr] Seine", "[Paris|urn:tx] rodeo", "[Paris] rodeo", "[Lutetia]")
    found = resolver.coref(*texts, polars=True)
    assert found["uri"].to_list()[:3] == ["urn:fr", "urn:tx", "urn:tx"]
    with pytest.raises(InputError, match="urn:fr and urn:tx"):
        resolver.link(found["id"][0], found["id"][2])
    resolver.link(found["id"][0], found["id"][3])
    assert column(resolver, "uri")[found["id"][3]] == "urn:fr"
    assert not set(resolver.coref(*texts, ignore_links=True, polars=True)["uri"]) & {"urn:fr", "urn:tx"}


def test_a_link_that_new_uris_contradict_is_reported(resolver, caplog):
    resolver.link(*resolver.coref(*documents("[Paris|urn:fr]", "[Lutetia]"), polars=True)["id"])
    with caplog.at_level("INFO", "entres"):
        found = resolver.coref(*documents("[Paris|urn:fr]", "[Lutetia|urn:asteroid]"), polars=True)
    assert found["uri"].to_list() == ["urn:fr", "urn:asteroid"]
    assert "different knowledge-base URIs" in caplog.text


def test_deleting_a_mention_or_a_document(example, cypher):
    before = column(example)
    assert example.delete(INGRID, "rugby-2")["deleted"] == 3
    assert column(example) == {id: e for id, e in before.items() if id != INGRID and not id.startswith("rugby-2")}
    assert cypher("MATCH (d:EntresDocument {project: $project, id: 'rugby-2'}) RETURN d") == []


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda r: r.delete("rugby-3"), "no document or mention 'rugby-3'. Did you mean 'rugby-"),
        (lambda r: r.coref(EXAMPLE, out=EXAMPLE), "is also an input"),
        (lambda r: r.coref(EXAMPLE.with_name("document.jsonl")), "Did you mean 'documents.jsonl'"),
        (lambda r: r.coref(EXAMPLE, rank=3), "Add --method latent"),
        (lambda r: r.coref(EXAMPLE, method="latnet"), "Did you mean 'latent'"),
        (lambda r: r.coref(EXAMPLE, base_uri="http://x/> <y"), "is not a URI"),
        (lambda r: r.coref(*(document(d.id, "[Other] words") for d in read_documents([EXAMPLE]))), "add --replace"),
        (lambda r: r.load(EXAMPLES / "customers.csv"), "holds mentions, not rows"),
    ],
)
def test_an_error_leaves_the_project_as_it_was(example, call, message):
    before = example.export(polars=True)
    with pytest.raises(InputError, match=message):
        call(example)
    assert example.export(polars=True).equals(before)


def test_text_stays_text(resolver, tmp_path):
    odd = "=1+1 `'\" }) DETACH DELETE n //"
    resolver.coref(document(odd, f"[{odd}]"), document("empty", ""), out=tmp_path / "out.csv")
    assert resolver.export(polars=True).select("document", "text").rows() == [(odd, odd)]
    assert pl.read_csv(tmp_path / "out.csv")["text"].to_list() == ["'" + odd]
