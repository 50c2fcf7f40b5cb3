import pytest

from entres_neo4j import InputError
from entres_neo4j.cli import rendering
from entres_neo4j.views import searching
from tests.people import people
from tests.views.graphs import build


def test_a_misspelt_description_finds_the_entity_and_stores_nothing(customers):
    before = customers.status()
    hits = customers.search(name="margret holoway", City="springfield")
    assert hits[0]["entity"] == customers.show("c03")["id"]
    assert hits[0]["searched"] == ["first_name", "last_name", "city"]
    assert [hit["score"] for hit in hits] == sorted((hit["score"] for hit in hits), reverse=True)
    assert len({hit["entity"] for hit in hits}) == len(hits)
    assert len(customers.search(city="springfield", limit=1)) == 1
    assert customers.search(name="qqqxzz") == []
    assert customers.status() == before


def test_a_scan_finds_part_of_a_word(customers):
    assert customers.search(last_name="lindq", scan=True)[0]["values"]["last_name"] == "Lindqvist"


def test_a_column_that_is_no_evidence_can_be_searched(customers):
    customers.model(ignore=["email"])
    assert customers.search(email="dvolkof@example.org")[0]["record"] == "customers.csv:c28"


def test_without_a_model_values_are_ranked_by_likeness(resolver, capsys, monkeypatch):
    values = {"text": ["Barack Obama", "Obama", "Alabama State", "Merkel"], "limit": ["x' OR *", "y", "y", "y"]}
    build(resolver, dict.fromkeys("abcd", 20), [("a", "b", 5)], values=values)
    hits = resolver.search(name="barak obama")
    assert hits[0]["size"] == 2 and "t:d" not in [hit["record"] for hit in hits]
    assert [hit["record"] for hit in resolver.search({"limit": "x' OR *"})] == ["t:a"]
    monkeypatch.setenv("COLUMNS", "60")
    rendering.found(hits)
    assert hits[0]["entity"] in capsys.readouterr().out


def test_an_unknown_column_or_an_empty_description_is_refused(resolver):
    build(resolver, {"a": 20}, values={"city": ["Leeds"]})
    with pytest.raises(InputError, match="Did you mean 'city'"):
        resolver.search(cty="leeds")
    with pytest.raises(InputError, match="something to search for"):
        resolver.search(city=" ")


def test_one_misspelt_word_of_a_longer_value_is_found_through_the_index(resolver, monkeypatch):
    rows = people(600)[0].drop_nulls()
    resolver.load(rows)
    monkeypatch.delattr(searching, "_scan")
    for row in rows.head(5).to_dicts():
        word = row["street"].split()[1]
        hits = resolver.search(street=word[:2] + word[3:], surname=row["surname"] + "x")
        assert hits[0]["entity"] == resolver.show(row["id"])["id"]
        assert word in resolver.search(street=word)[0]["values"]["street"]


def test_words_too_common_for_the_index_are_found_by_a_scan(resolver, monkeypatch):
    monkeypatch.setattr("entres_neo4j.matching.searching.MOST_HOLDERS", 20)
    resolver.load(people(200)[0])
    assert len(resolver.search(street="road")) == 10
