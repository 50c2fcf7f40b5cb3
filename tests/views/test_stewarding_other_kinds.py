"""The steward's commands on mentions and on adopted nodes."""

import polars as pl

from entres_neo4j.cli import rendering
from tests.conftest import EXAMPLES


def test_mentions_come_with_their_passages_and_reasons(resolver):
    resolver.coref(EXAMPLES / "documents.jsonl")
    hit = resolver.search(name="ingrid halvorsn")[0]
    shown = resolver.show(hit["entity"])
    assert shown["disagreements"] == ["text"]
    assert all(record["values"]["text"] in record["values"]["passage"] for record in shown["records"])
    rendering.entity(shown)
    explained = resolver.explain(shown["records"][-1]["record"], shown["centre"])
    for step in explained["path"]:
        (term,) = step["terms"]
        assert term["bits"] == step["score"] and term["description"] != "as stored"
    rendering.two_records(explained)
    golden = resolver.export(golden=True, polars=True)
    assert "start" not in golden.columns and "Halvors" in golden.filter(entity_id=shown["id"])["text"].item()
    question = resolver.review()[0]
    resolver.unlink(question["a"], question["b"])
    assert resolver.explain(question["a"], question["b"])["reason"] == "decision"


def test_adopted_nodes(resolver, cypher):
    label = "Person" + resolver.project.replace("-", "")
    rows = pl.read_csv(EXAMPLES / "customers.csv", infer_schema=False).to_dicts()
    cypher(f"UNWIND $rows AS row CREATE (n:{label}) SET n = row", rows=rows)
    try:
        resolver.adopt(label)
        hit = resolver.search(first_name="margaret", last_name="holloway")[0]
        shown = resolver.show(hit["record"])
        assert shown["size"] > 1
        assert resolver.explain(shown["records"][-1]["record"])["path"][-1]["b"] == shown["centre"]
        assert resolver.export(golden=True, polars=True)["records"].sum() == len(rows)
        assert resolver.review()
    finally:
        cypher(f"MATCH (n:{label}) DETACH DELETE n")
