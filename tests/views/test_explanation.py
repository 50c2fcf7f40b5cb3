import json

import polars as pl
import pytest

from entres_neo4j import InputError
from entres_neo4j.cli import rendering
from entres_neo4j.graph.queries import source
from tests.conftest import EXAMPLES
from tests.views.graphs import build

THIN = {"rich": 60, "other": 50, "thin": 10}, [("thin", "rich", 6), ("thin", "other", 7)]


def why(resolver, a, b):
    """The decisive reason, which does not depend on the order of the two."""
    explained = resolver.explain(a, b)
    assert not explained["together"] and resolver.explain(b, a)["reason"] == explained["reason"]
    rendering.two_records(json.loads(json.dumps(explained, allow_nan=False)))
    return explained["reasons"][0]


@pytest.mark.parametrize("link", [False, True])
def test_the_terms_of_every_stored_edge_add_up_to_its_score(resolver, cypher, link):
    table = pl.read_csv(EXAMPLES / "customers.csv", infer_schema=False)
    resolver.load(table.with_columns(source=(pl.int_range(pl.len()) % 3).cast(pl.String)), link=link)
    edges = cypher(
        "MATCH (a:EntresRecord {_project: $project})-[e:MATCHES|NEAR_MISS]->(b) WHERE a._key IS NOT NULL "
        "RETURN a._key, b._key, e.score ORDER BY e.score LIMIT 10"
    )
    assert len(edges) == 10
    for at, (*keys, score) in enumerate(edges):
        explained = resolver.explain(*(keys if at % 2 else keys[::-1]))
        (pair,) = explained.get("path") or [explained["pair"]]
        assert pair["stored"] and pair["score"] == score
        assert sum(term["bits"] for term in pair["terms"]) == pytest.approx(score, abs=0.005)
        assert "other" not in [term["name"] for term in pair["terms"]]


def test_a_path_gives_each_edge_with_its_reason(resolver, capsys):
    build(resolver, {"a": 40, "b": 39, "c": 38}, [("b", "a", 5), ("c", "b", 3), ("c", "a", -1)])
    explained = resolver.explain("a", "c")
    assert [(step["a"], step["b"], step["score"]) for step in explained["path"]] == [
        ("t:a", "t:b", 5),
        ("t:b", "t:c", 3),
    ]
    assert [(term["bits"], term["description"]) for term in explained["path"][1]["terms"]] == [(3, "c is like b")]
    rendering.two_records(explained)
    assert "Path: t:a - t:b - t:c" in capsys.readouterr().out


def test_the_search_for_a_path_never_enumerates_trails(resolver):
    with resolver.database.session() as session:
        plan = str(session.run("EXPLAIN " + source("views/path"), a=0, b=1).consume().plan)
    assert "ShortestPath" in plan and "VarLengthExpand" not in plan


def test_a_long_path_details_its_weakest_steps(resolver):
    build(resolver, {f"r{n}": 40 - n / 10 for n in range(13)}, [(f"r{n + 1}", f"r{n}", 20 - n) for n in range(12)])
    explained = resolver.explain("r0", "r12")
    assert ["terms" in step for step in explained["path"]] == [False] * 4 + [True] * 8
    rendering.two_records(explained)


def test_a_path_goes_by_the_link_and_not_by_a_match_that_was_held_back(resolver):
    build(resolver, *THIN).link("rich", "other", by="ann")
    path = resolver.explain("thin", "other")["path"]
    assert [(step["b"], step["kind"]) for step in path] == [("t:rich", "match"), ("t:other", "link")]
    assert path[1]["decision"]["by"] == "ann"


def test_held_back_by_the_self_information_rule(resolver):
    build(resolver, *THIN)
    for a in ("rich", "thin"):
        reason = why(resolver, a, "other")
        assert (reason["reason"], reason["thin"]) == ("held back", "t:thin")
        assert (reason["information"], reason["entity_information"]) == (10, 50)


def test_held_back_under_the_literal_rule(resolver):
    bits = {"top": 70, "thin": 10, "v": 50, "good": 60, "end": 48}
    edges = [("thin", "top", 5), ("thin", "v", 5), ("v", "end", 5), ("end", "good", 5)]
    build(resolver, bits, edges)
    assert resolver.explain("v", "good")["together"]
    resolver.resolve(rule="literal")
    assert "literal rule" in why(resolver, "v", "good")["text"]


def test_scored_too_low_and_never_compared_without_a_model(resolver):
    build(resolver, {"a": 40, "b": 40, "c": 40}, [("a", "b", -2)])
    assert why(resolver, "a", "b")["reason"] == "scored too low"
    assert why(resolver, "a", "c")["reason"] == "never compared"
    assert resolver.explain("a", "c")["pair"]["score"] is None


def test_a_pair_with_no_edge_is_scored_on_the_spot(customers, cypher):
    assert why(customers, "c05", "c28")["reason"] == "never compared"
    pair = customers.explain("c05", "c28")["pair"]
    assert not pair["stored"] and pair["score"] == pytest.approx(sum(term["bits"] for term in pair["terms"]))
    assert pair["score"] < 0

    row = pl.read_csv(EXAMPLES / "customers.csv", infer_schema=False).filter(id="c05")
    namesake = row.select(pl.lit("namesake").alias("id"), "last_name", first_name=pl.lit("Kurt"), city=pl.lit("Ulm"))
    namesake = namesake.with_columns(date_of_birth=pl.lit("1931-12-24"), phone=pl.lit("999 123 4567"))
    customers.load(pl.concat([row.with_columns(id=pl.lit("copy")), namesake], how="diagonal"), source="more")
    cypher("MATCH (:EntresRecord {_project: $project, _key: 'customers.csv:c05'})-[e:MATCHES|NEAR_MISS]-() DELETE e")
    customers.resolve(full=True)
    assert why(customers, "c05", "namesake")["reason"] == "scored too low"
    assert why(customers, "c05", "copy")["reason"] == "not kept"


def test_kept_apart_by_a_decision_on_them_or_on_their_entities(resolver):
    build(resolver, {"a": 40, "b": 39, "c": 38, "d": 37}, [("b", "a", 9), ("c", "b", 2), ("d", "c", 9)])
    made = resolver.unlink("a", "d", by="ann")
    for pair in ("ad", "bc", "ac"):
        reason = why(resolver, *pair)
        assert (reason["reason"], reason["decision"]["id"]) == ("decision", made["id"])
    resolver.undo(made["id"])
    assert resolver.explain("a", "d")["together"]


def test_kept_apart_by_link(resolver):
    bits = {"x:1": 40, "x:2": 39, "y:1": 38, "x:3": 37, "y:3": 36}
    build(resolver, bits, [("y:1", "x:1", 9), ("y:1", "x:2", 8), ("y:3", "x:3", 9)], link=True)
    assert why(resolver, "x:1", "x:2")["reason"] == "link"
    assert set(why(resolver, "y:1", "x:2")["records"]) == {"x:1", "x:2"}
    assert [each["reason"] for each in resolver.explain("x:1", "y:3")["reasons"]] == ["never compared", "link"]


def test_kept_apart_by_a_hard_identifier(resolver):
    build(resolver, {"a": 40, "b": 39, "c": 38}, [("b", "a", 9), ("c", "b", 8)], identifiers={"a": "Q1", "c": "Q2"})
    for a in "ab":
        reason = why(resolver, a, "c")
        assert reason["reason"] == "identifier" and "t:a has Q1, and t:c has Q2" in reason["text"]


def test_a_hard_identifier_is_named_by_its_column(customers):
    customers.model(identifiers=["email"])
    assert "identifier email differs" in why(customers, "c04", "c17")["text"]


def test_one_record(resolver, capsys):
    build(resolver, THIN[0] | {"lone": 30}, THIN[1])
    explained = {name: resolver.explain(name) for name in ("thin", "rich", "lone")}
    assert [each["role"] for each in explained.values()] == ["member", "centre", "alone"]
    thin = explained["thin"]
    assert [step["b"] for step in thin["path"]] == ["t:rich"] and thin["entity_information"] == 60
    assert [(each["b"], each["reason"]) for each in thin["neighbours"]] == [("t:other", "held back"), ("t:rich", None)]
    for each in explained.values():
        rendering.one_record(each)
    printed = capsys.readouterr().out
    assert "held back by the self-information rule" in printed and "No other record came near" in printed
    with pytest.raises(InputError, match="Both names stand for t:thin"):
        resolver.explain("thin", "t:thin")
