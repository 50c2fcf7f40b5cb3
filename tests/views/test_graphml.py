import networkx as nx
import polars as pl
import pytest

from entres_neo4j import InputError


def test_networkx_reads_the_records_and_their_entities(customers, entres, tmp_path):
    customers.link("c01", "c04")
    entres("export", "--out", "graph.graphml")
    graph, rows = nx.read_graphml(tmp_path / "graph.graphml"), customers.export(polars=True)

    assert type(graph) is nx.Graph
    for row in rows.to_dicts():
        node = graph.nodes[f"customers.csv:{row['id']}"]
        assert node["record_id"] == row.pop("id") and isinstance(node["information"], float)
        assert {name: node.get(name) for name in row if name != "source"}.items() <= row.items()
    assert graph.nodes["customers.csv:c01"]["label"] == "Margaret Holloway"
    assert graph.edges["customers.csv:c01", "customers.csv:c04"] == {"decision": "d1", "same_entity": True}
    assert sum("score" in facts for *_, facts in graph.edges(data=True)) == customers.status()["matches"]
    inside = nx.subgraph_view(graph, filter_edge=lambda a, b: graph.edges[a, b]["same_entity"])
    entities = {frozenset(f"customers.csv:{id}" for id in ids) for ids in rows.group_by("entity_id").agg("id")["id"]}
    assert set(map(frozenset, nx.connected_components(inside))) == entities


def test_values_stay_text(resolver, tmp_path):
    values = ['</data><node id="x"/>&amp;', " two\r\nlines\t", "bell\x07"]
    resolver.load(pl.DataFrame({"id": ['a"<\n', "b\x01", "b\x02"], "Label": values, '<"k">': ["007"] * 3}), source="s")
    resolver.export(tmp_path / "odd.GraphML")
    graph = nx.read_graphml(tmp_path / "odd.GraphML")
    assert list(graph) == ['s:a"<\n', "s:b\\x01", "s:b\\x02"]
    assert [node["Label_2"] for node in graph.nodes.values()] == [*values[:2], "bell\ufffd"]
    assert {node['<"k">'] for node in graph.nodes.values()} == {"007"}
    with pytest.raises(InputError, match="does not exist"):
        resolver.export(tmp_path / "missing/graph.graphml")
