"""A graph of a user's own, under a label that no other test has."""

import uuid

import polars as pl
import pytest

from tests.conftest import EXAMPLES


class UsersGraph:
    def __init__(self, cypher):
        self.cypher, self.label = cypher, f"Person{uuid.uuid4().hex[:8]}"
        self.owner = f"Owned{self.label}"  # on every node, whatever its other labels

    def run(self, text, **parameters):
        """Runs Cypher in which :Person stands for the label, and :Owned marks other nodes for removal."""
        text = text.replace(":Owned", f":{self.owner}").replace(":Person", f":{self.label}:{self.owner}")
        return self.cypher(text, **parameters)

    def add(self, rows):
        self.run("UNWIND $rows AS row CREATE (n:Person) SET n = row", rows=rows)

    def add_customers(self):
        self.add(pl.read_csv(EXAMPLES / "customers.csv", infer_schema=False).to_dicts())

    def entities(self, key="id", project=None):
        """Each adopted node's entity, by one of its properties."""
        rows = self.run(
            """MATCH (n:Owned)-[:ADOPTED_AS]->(:EntresRecord)-[:IN_ENTITY]->(e:EntresEntity)
               WHERE e.project = coalesce($name, $project) RETURN n[$key], e.id""",
            key=key,
            name=project,
        )
        assert len(dict(rows)) == len(rows), "a node has two records"
        return dict(rows)

    def snapshot(self, besides=()):
        return self.run(
            """MATCH (n:Owned)
               RETURN elementId(n) AS id, labels(n), properties(n), COLLECT {
                 MATCH (n)-[r]-(m) WHERE NOT type(r) IN $besides
                 RETURN [elementId(r), type(r), properties(r), elementId(m)] ORDER BY elementId(r)
               } ORDER BY id""",
            besides=list(besides),
        )


@pytest.fixture
def graph(cypher):
    graph = UsersGraph(cypher)
    yield graph
    graph.run("MATCH (n:Owned) DETACH DELETE n")
