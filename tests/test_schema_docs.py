"""The documented schema is the real one, and the Cypher in the docs runs."""

import re
from pathlib import Path

from entres_neo4j.graph.queries import FOLDER
from tests.conftest import EXAMPLES
from tests.nodes import graph  # noqa: F401

DOCS = Path(__file__).parents[1] / "docs"
SCHEMA = (DOCS / "schema.md").read_text(encoding="utf-8")


def examples(page):
    return re.findall(r"```cypher\n(.*?)```", page, re.DOTALL)


def test_the_examples_give_rows(resolver, cypher):
    settled, same, *others, projection = examples(SCHEMA)
    resolver.load(EXAMPLES / "customers.csv")
    assert cypher(settled)[0][0] is False
    resolver.link("c01", "c04")
    assert cypher(settled) == [(True, resolver.status()["sequence"])]

    rows = resolver.export(polars=True).select("id", "first_name", "last_name", "entity_id")
    assert set(cypher(same)) == set(rows.filter(entity_id=rows["entity_id"][0]).rows())
    assert others and all(cypher(example) for example in others)
    clauses = projection.partition("RETURN gds.")[0]
    assert cypher(clauses + "RETURN count(DISTINCT a), count(m)") == [(60, resolver.status()["matches"])]


def test_the_examples_for_adopted_nodes(graph, resolver):  # noqa: F811
    duplicates, retrieval = examples((DOCS / "your-graph.md").read_text(encoding="utf-8"))
    graph.add_customers()
    resolver.adopt(graph.label, id_property="id")
    resolver.link("c01", "c04")
    assert any({"c01", "c04"} <= {node["id"] for node in nodes} for _, nodes in graph.run(duplicates))
    graph.run("MATCH (a:Person {id: 'c01'}) SET a.name = 'Margaret'")
    graph.run("MATCH (a:Person {id: 'c04'}) CREATE (a)-[:OWNS]->(:Person {name: 'Acme'})")
    facts = graph.run(retrieval.replace(":__Entity__", ":Person"), name="Margaret")
    assert [fact[1:] for fact in facts] == [("OWNS", "Acme")]


def test_every_label_relationship_and_property_is_listed(customers, cypher):
    source = "".join(path.read_text(encoding="utf-8") for path in FOLDER.rglob("*.cypher"))
    names = set(re.findall(r"[:|](Entres[A-Z]\w+|[A-Z][A-Z_]{5,})\b", source))
    customers.undo(customers.link("c01", "c04")["id"])
    customers.unlink("c01", "c02")
    stored = cypher("""
        CALL () {
          MATCH (r:EntresRecord {_project: $project}) WHERE r._key IS NOT NULL
          RETURN [key IN keys(r) WHERE key STARTS WITH '_'] + [(r)-[edge]-() | keys(edge)] AS found
          UNION MATCH (n:EntresEntity|EntresRetired|EntresDecision {project: $project}) RETURN keys(n) AS found
        }
        UNWIND found AS some UNWIND some AS key RETURN DISTINCT key""")
    assert len(names) > 15 and len(stored) > 15
    assert (names | {key for (key,) in stored}) - set(re.findall(r"`(\w+)`", SCHEMA)) == set()
