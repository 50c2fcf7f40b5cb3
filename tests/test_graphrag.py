"""The adapter in a real neo4j-graphrag pipeline, after the package's own writer."""

import asyncio

import pytest

from tests.nodes import graph  # noqa: F401

pytest.importorskip("neo4j_graphrag")

from neo4j_graphrag.components.kg_writer import Neo4jWriter
from neo4j_graphrag.components.types import Neo4jGraph, Neo4jNode
from neo4j_graphrag.experimental.pipeline import Pipeline

from entres_neo4j.graphrag import EntresResolver

# Invented, as a language model would extract them from two texts.
FIRST = [
    ("Author", "Odalys Brightwater"),
    ("Author", "Henrik Vasquez"),
    ("Author", "Morgan Ashby"),
    ("Company", "Morgan Ashby"),
    ("Company", "Quillon Robotics"),
    ("City", "Port Selwyn"),
]
SECOND = [
    ("Author", "Odalys Brightwater"),
    ("Author", "Priya Lindqvist"),
    ("Company", "Morgan Ashby"),
    ("Company", "QUILLON ROBOTICS"),
    ("City", "Tarnmouth"),
]


def test_it_resolves_what_the_pipeline_writes(graph, resolver, address):  # noqa: F811
    driver, auth = resolver.database.driver, (address.username, address.password)
    adapter = EntresResolver(address.uri, auth, neo4j_database=address.database, project=resolver.project)
    if graph.run("MATCH (n:__Entity__) RETURN n LIMIT 1"):
        pytest.skip("the server holds a GraphRAG graph of its own")
    assert asyncio.run(adapter.run()).number_of_nodes_to_resolve == 0

    pipeline = Pipeline()
    pipeline.add_component(Neo4jWriter(driver, neo4j_database=address.database), "writer")
    pipeline.add_component(adapter, "resolver")
    pipeline.connect("writer", "resolver", {})

    def write(extracted):
        nodes = [
            Neo4jNode(id=str(at), label=label, properties={"name": name}, embedding_properties={"v": [at + 0.5] * 32})
            for at, (label, name) in enumerate(extracted)
        ]
        try:
            return asyncio.run(pipeline.run({"writer": {"graph": Neo4jGraph(nodes=nodes)}})).result["resolver"]
        finally:
            graph.run("MATCH (n:__Entity__) SET n:Owned")

    def entities():
        return graph.run("""MATCH (n:Owned)-[:ADOPTED_AS]->()-[:IN_ENTITY]->(e)
                            RETURN DISTINCT [l IN labels(n) WHERE l IN ['Author', 'Company', 'City']][0],
                                            toLower(n.name), e.id""")

    write(FIRST)
    earlier = entities()
    graph.run("MATCH (n:Owned) REMOVE n:Owned")  # it would be part of the type
    stats = write(SECOND)

    things = {(label, name.lower()) for label, name in FIRST + SECOND}
    assert stats == {"number_of_nodes_to_resolve": 11, "number_of_created_nodes": len(things)}
    assert sorted(row[:2] for row in entities()) == sorted(things)
    assert set(earlier) <= set(entities())
    assert "v" not in resolver.export(polars=True).columns
