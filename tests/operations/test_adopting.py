import json
from collections import defaultdict
from contextlib import suppress

import pytest

from entres_neo4j import InputError
from entres_neo4j.graph import journal
from entres_neo4j.graph.project import Project
from tests.conftest import EXAMPLES
from tests.nodes import graph  # noqa: F401

# ruff: noqa: F811


def groups(entities):
    members = defaultdict(set)
    for name, entity in entities.items():
        members[entity].add(name)
    return set(map(frozenset, members.values()))


def test_nodes_resolve_as_their_file_does_and_drop_leaves_no_trace(graph, resolver, new_resolver):
    graph.add_customers()
    graph.run("MATCH (a:Person {id: 'c01'}), (b:Person {id: 'c04'}) CREATE (a)-[:KNOWS {since: 2001}]->(b)")
    before = graph.snapshot()
    done = resolver.adopt(graph.label, id_property="id")
    with new_resolver() as other:
        from_file = dict(other.run(EXAMPLES / "customers.csv", polars=True).select("id", "entity_id").rows())

    assert groups(graph.entities()) == groups(from_file)
    assert (done["records"], done["added"], done["entities"]) == (60, 60, len(groups(from_file)))
    assert dict(resolver.export(polars=True).select("id", "entity_id").rows()) == graph.entities()
    assert graph.snapshot(besides=["ADOPTED_AS"]) == before
    assert resolver.check() == []
    resolver.drop()
    assert graph.snapshot() == before


@pytest.mark.parametrize("id_property", [None, "id"])
def test_again_it_follows_added_changed_and_deleted_nodes(graph, resolver, id_property):
    graph.add_customers()
    resolver.adopt(graph.label, id_property=id_property)
    first, sequence = graph.entities(), resolver.status()["sequence"]
    assert resolver.adopt()["unchanged"] == 60
    assert resolver.status()["sequence"] == sequence

    graph.run("MATCH (n:Person {id: 'c60'}) DETACH DELETE n")
    graph.run("MATCH (n:Person {id: 'c01'}) CREATE (copy:Person) SET copy = properties(n), copy.id = 'c60b'")
    graph.run("MATCH (n:Person {id: 'c02'}) SET n.street = '48 Alder Street', n.id = 'c02b'")
    graph.run(f"MATCH (n:Person {{id: 'c59'}}) REMOVE n:{graph.label}")
    done = resolver.adopt(graph.label)

    assert (done["added"], done["updated"], done["deleted"]) == (1, 1, 2)
    expected = {name: entity for name, entity in first.items() if name not in ("c02", "c59", "c60")}
    assert graph.entities() == expected | {"c02b": first["c02"], "c60b": first["c01"]}
    assert resolver.check() == []

    graph.run("MATCH (n:Person) DETACH DELETE n")
    assert resolver.adopt()["records"] == 0


def test_decisions_hold_for_a_node_that_is_made_again(graph, resolver):
    graph.add_customers()
    resolver.adopt(graph.label, id_property="id")
    resolver.link("c01", "c04")
    graph.run("MATCH (n:Person {id: 'c04'}) CREATE (copy:Person) SET copy = properties(n) DETACH DELETE n")
    resolver.adopt()
    assert graph.entities()["c04"] == graph.entities()["c01"]


def test_nodes_that_were_merged_or_cloned_end_with_one_record_each(graph, resolver):
    graph.add_customers()
    resolver.adopt(graph.label)
    graph.run("""MATCH (a:Person {id: 'c01'}), (b:Person {id: 'c02'})-[:ADOPTED_AS]->(r)
                 CREATE (a)-[:ADOPTED_AS]->(r) DETACH DELETE b""")
    graph.run("""MATCH (a:Person {id: 'c04'})-[:ADOPTED_AS]->(r)
                 CREATE (b:Person)-[:ADOPTED_AS]->(r) SET b = properties(a), b.id = 'clone'""")
    assert resolver.adopt()["records"] == len(graph.entities()) == 60
    assert graph.run("MATCH (:Person)-[:ADOPTED_AS]->(r) RETURN count(DISTINCT r)") == [(60,)]


class Killed(BaseException):
    pass


def kill_at_write(monkeypatch, writes):
    """Lets this many transactions commit, with changes so split that they go through the journal."""
    write, left = Project.write, iter(range(writes))

    def dying(project, work):
        if next(left, None) is None:
            raise Killed
        return write(project, work)

    monkeypatch.setattr(journal, "STEP_ROWS", 40)
    monkeypatch.setattr(Project, "write", dying)


def test_a_kill_at_any_write_loses_nothing(graph, new_resolver, monkeypatch):
    graph.add_customers()
    results, finished, writes = [], False, 0
    while not finished:
        with new_resolver() as resolver:
            with monkeypatch.context() as patch, suppress(Killed):
                kill_at_write(patch, writes)
                finished = bool(resolver.adopt(graph.label, id_property="id"))
            with suppress(InputError):  # nothing was stored yet
                resolver.status()
            assert len(graph.entities(project=resolver.project)) in (0, 60)
            resolver.adopt(graph.label, id_property="id")
            assert resolver.check() == []
            results.append(graph.entities(project=resolver.project))
        writes += 2  # each kind of write comes at least twice
    assert len(results) > 4
    assert all(len(result) == 60 and result == results[0] for result in results)


def test_a_journal_does_not_tie_a_record_to_another_node_under_the_same_internal_id(graph, resolver, monkeypatch):
    graph.add_customers()
    run = journal.Step.run

    def dying(step, *context):
        if step.query == "adopt/attach":
            raise Killed
        run(step, *context)

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(journal, "STEP_ROWS", 40)
        patch.setattr(journal.Step, "run", dying)
        resolver.adopt(graph.label)
    graph.run("MATCH (n:Person {id: 'c01'}) SET n.id = 'other', n.last_name = 'Stranger'")  # as a reused id looks
    resolver.status()  # finishes the journal
    assert len(graph.entities()) == 59 and "other" not in graph.entities()
    assert resolver.adopt()["records"] == len(graph.entities()) == 60


def test_two_projects_adopt_the_same_nodes(graph, resolver, new_resolver):
    graph.add_customers()
    resolver.adopt(graph.label)
    ours = graph.entities()
    with new_resolver() as other:
        other.adopt(graph.label, properties=["email", "phone"])
        assert len(graph.entities(project=other.project)) == 60
        assert other.export(polars=True).columns == ["email", "phone", "entity_id", "source", "id"]
        assert other.adopt()["unchanged"] == 60  # the choice is stored
    assert graph.entities() == ours


def test_a_node_with_two_adopted_labels_has_one_record(graph, resolver):
    graph.add_customers()
    graph.run("CREATE (:Owned {id: 'x', first_name: 'Ines', last_name: 'Duarte'})")
    resolver.adopt(graph.label)
    assert resolver.adopt(graph.owner)["added"] == 1
    assert resolver.adopt()["records"] == len(graph.entities()) == 61


def test_values_of_every_type_are_read_and_embeddings_are_not(graph, resolver):
    graph.run(
        """CREATE (:Person {name: 'Ann Lee', born: date('1980-02-03'), age: 46, height: 1.5, unknown: 0.0/0.0,
                   member: true, tags: ['a', 'b'], years: [1999, 2004], home: point({latitude: 53.8, longitude: -1.5}),
                   embedding: [i IN range(1, 384) | rand()], photo: $photo, __tmp_internal_id: '7', blank: '',
                   _key: 'mine', entity_id: 'theirs', source: 'crm'})""",
        photo=bytes(range(200)),
    )
    resolver.adopt(graph.label)
    [row] = resolver.export(polars=True).drop("entity_id", "id").to_dicts()
    assert row == {
        "name": "Ann Lee",
        "born": "1980-02-03",
        "age": "46",
        "height": "1.5",
        "member": "true",
        "tags": "a; b",
        "years": "1999; 2004",
        "home": "53.8, -1.5",
        "_key": "mine",
        "input_entity_id": "theirs",
        "source": "crm",
        "record_source": graph.label,
    }
    assert len(graph.entities("name")) == 1


def test_labels_and_property_names_stay_text(graph, resolver):
    label, name = f"{graph.label}`) DETACH DELETE n //: $x", "^a`b.c $d*$"
    rows = [{name: "Ann Lee"}, {name: "Bo Diaz"}]
    graph.run("UNWIND $rows AS row CREATE (n:Owned) SET n = row, n:$($label)", rows=rows, label=label)
    assert resolver.adopt(label, properties=[name])["records"] == 2
    assert graph.entities(name).keys() == {"Ann Lee", "Bo Diaz"}


def test_neighbours_are_evidence_and_are_followed(graph, resolver):
    graph.add_customers()
    graph.run("""MATCH (n:Person) WHERE n.email IS NOT NULL
                 CREATE (n)-[:HAS_EMAIL]->(:Owned {address: n.email, checked: true}) REMOVE n.email""")
    graph.run("MATCH (n:Person {id: 'c01'}) UNWIND ['Zed', 'Acme'] AS name CREATE (n)<-[:PAYS]-(:Owned {name: name})")
    resolver.adopt(graph.label, id_property="id", neighbours=True)
    rows = resolver.export(polars=True)
    assert rows.filter(id="c01").select("HAS_EMAIL", "PAYS (incoming)").row(0) == (
        "m.holloway@example.com",
        "Acme; Zed",
    )
    assert any(field["columns"] == ["HAS_EMAIL"] for field in resolver.model()["fields"])
    assert resolver.adopt()["updated"] == 0  # the relationship to its record is no neighbour
    graph.run("MATCH (:Person {id: 'c04'})-[:HAS_EMAIL]->(m) SET m.address = 'new@example.org'")
    assert resolver.adopt()["updated"] == 1
    resolver.adopt(via=["HAS_EMAIL"])
    assert "PAYS (incoming)" not in resolver.export(polars=True).columns


def test_types_keep_identical_nodes_apart_also_after_learning_again(graph, resolver):
    graph.add_customers()
    graph.run("MATCH (n:Person) SET n:Customer")
    graph.run("MATCH (n:Person {id: 'c01'}) CREATE (c:Person:Ship) SET c = properties(n), c.id = 'ship'")
    graph.run("MATCH (n:Person {id: 'c02'}) SET n:__Bookkeeping__")
    resolver.adopt(graph.label, id_property="id")
    assert graph.entities()["ship"] == graph.entities()["c01"]
    for change in (lambda: resolver.adopt(types=True), lambda: resolver.model(learn=True)):
        change()
        entities = graph.entities()
        assert entities["ship"] != entities["c01"] == entities["c02"]
        assert resolver.check() == []


def test_refusals_leave_no_project(graph, resolver):
    graph.add([{"id": "1", "name": "Ann", "code": "x"}, {"id": "1", "name": "Bo"}])
    for label, options, message in [
        ("EntresRecord", {}, "entres's own labels"),
        ("", {}, "cannot be a label"),
        (None, {}, "Name them with --label"),
        (graph.label.lower(), {}, f"Did you mean '{graph.label}'"),
        (graph.label, {"id_property": "id"}, "2 .* nodes have the id '1'"),
        (graph.label, {"id_property": "code"}, "1 of the 2 .* no property 'code'"),
        (graph.label, {"properties": ["nome"]}, "property 'nome'"),
        (graph.label, {"via": ["KNOWS"]}, "relationship 'KNOWS'"),
    ]:
        with pytest.raises(InputError, match=message):
            resolver.adopt(label, **options)
    assert resolver.project not in [each["project"] for each in resolver.projects()]
    resolver.adopt(graph.label)
    with pytest.raises(InputError, match="To change --id"):
        resolver.adopt(id_property="name")
    with pytest.raises(InputError, match="holds nodes"):
        resolver.load(EXAMPLES / "customers.csv")


def test_the_command(graph, entres):
    graph.add_customers()
    assert entres("adopt", "--label", graph.label, "--id", "id", "--ignore", "city").stdout.startswith("60 nodes in ")
    assert json.loads(entres("adopt", "--json").stdout)["unchanged"] == 60


def test_a_restored_project_finds_its_nodes_again(graph, resolver, tmp_path):
    graph.add_customers()
    resolver.adopt(graph.label, id_property="id")
    before = graph.entities()
    resolver.dump(tmp_path / "project.dump")
    resolver.drop()
    resolver.restore(tmp_path / "project.dump")
    assert resolver.adopt()["unchanged"] == 60
    assert graph.entities() == before
