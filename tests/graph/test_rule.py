"""The Cypher of the self-information rule, against the oracle and the promises."""

import itertools
import math
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entres_neo4j.graph.queries import query
from tests import oracle
from tests.graphs import entities, groups, ids, store

RULES = ["edgewise", "literal"]


@st.composite
def graphs(draw):
    """Many small graphs side by side, since a database round costs the same for one as for all."""
    rng = random.Random(draw(st.integers(0, 2**32)))
    information, edges = {}, []
    for graph in range(25):
        names = [f"{graph}.{at}" for at in range(rng.randint(1, 14))]
        information |= {name: rng.randint(1, 6) * 3.0 for name in names}
        density = rng.choice([0.12, 0.2, 0.4])
        edges += [pair for pair in itertools.combinations(names, 2) if rng.random() < density]
    return information, edges


@pytest.mark.parametrize("rule", RULES)
@settings(max_examples=8)
@given(graph=graphs(), tolerance=st.sampled_from([0.0, 3.0, 7.0]))
def test_cypher_agrees_with_the_oracle(new_resolver, rule, graph, tolerance):
    with new_resolver() as resolver:
        store(resolver, *graph, tolerance)
        resolver.resolve(rule=rule)
        assert entities(resolver) == oracle.entities(*graph, tolerance, rule)
        assert resolver.check() == []


@pytest.mark.parametrize("rule", RULES)
@settings(max_examples=3)
@given(graph=graphs())
def test_infinite_tolerance_gives_connected_components(new_resolver, rule, graph):
    with new_resolver() as resolver:
        store(resolver, *graph)
        resolver.resolve(rule=rule, tolerance=math.inf)
        assert entities(resolver) == oracle.components(*graph)


@settings(max_examples=4)
@given(graph=graphs(), rng=st.randoms(use_true_random=True))
def test_order_and_pieces_do_not_matter(new_resolver, graph, rng):
    information, edges = graph
    names = rng.sample(list(information), len(information))
    with new_resolver() as resolver:
        for start in range(0, len(names), 70):
            piece, so_far = names[start : start + 70], set(names[: start + 70])
            ready = [edge for edge in edges if so_far.issuperset(edge) and not set(piece).isdisjoint(edge)]
            store(resolver, {name: information[name] for name in piece}, ready)
            resolver.resolve()
        assert entities(resolver) == oracle.entities(information, edges, 5.0)


@pytest.mark.parametrize("rule", RULES)
def test_a_thin_record_does_not_join_two_rich_ones(resolver, rule):
    store(resolver, {"a": 60, "t": 20, "b": 55}, ["at", "tb"])
    resolver.resolve(rule=rule)
    assert entities(resolver) == groups("at", "b")


def test_identical_records_join(resolver):
    store(resolver, dict.fromkeys("abc", 40), ["ab", "bc"], tolerance=0)
    assert entities(resolver) == groups("abc")


def test_a_thin_neighbour_hides_a_good_one_only_under_the_literal_reading(resolver):
    store(resolver, {"a": 60, "t": 20, "v": 40, "m": 39, "g": 50}, ["at", "tv", "vm", "mg"])
    assert entities(resolver) == groups("at", "vmg")
    resolver.resolve(rule="literal")
    assert entities(resolver) == groups("at", "v", "mg")


def test_a_member_that_leaves_strands_those_who_hung_on_it(resolver):
    # m follows b and passes it to x; then a's entity takes m, and x, cut off from b, starts again.
    information = {"a": 60, "p": 36, "q": 36, "r": 36, "m": 30, "x": 34, "b": 40}
    store(resolver, information, ["ap", "pq", "qr", "rm", "bm", "mx"])
    assert entities(resolver) == groups("apqrmx", "b")
    assert resolver.check() == []


def test_a_clique_of_200_finishes(resolver):
    names = [f"n{at}" for at in range(200)]
    store(resolver, {name: 50 + at % 3 for at, name in enumerate(names)}, itertools.combinations(names, 2))
    assert entities(resolver) == {frozenset(names)}
    assert resolver.check() == []


def test_a_chain_of_2000_finishes_and_splits(resolver):
    names, rng = [f"n{at}" for at in range(2000)], random.Random(0)
    store(resolver, {name: 50 + rng.random() for name in names}, itertools.pairwise(names))
    assert len(set(ids(resolver).values())) == 1
    assert resolver.delete("n40")["unlinked"] > 0
    assert entities(resolver) == {frozenset(names[:40]), frozenset(names[41:])}


@pytest.mark.parametrize("name", ["resolve/unlink", "check/entities"])
def test_the_path_query_plans_as_a_pruning_expand(resolver, name):
    def operators(plan):
        return [plan["operatorType"], *(found for child in plan.get("children", []) for found in operators(child))]

    with resolver.database.session() as session:
        parameters = {"records": [1], "project": "p", "link": False}
        plan = session.run("EXPLAIN " + query(name), parameters).consume().plan
    expands = [operator for operator in operators(plan) if "VarLength" in operator]
    assert expands
    assert all("Pruning,BFS" in operator for operator in expands)


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        ("MATCH (r)-[m:IN_ENTITY]->() DELETE m", "is not in exactly one entity"),
        ("MATCH (r)-[m:MATCHES]-() DELETE m", "is not connected"),
        ("SET r._centre = r._key, r._entity_information = r._information", "would adopt"),
        ("DETACH DELETE r", "should hold 3 records"),
    ],
)
def test_check_finds_damage(resolver, cypher, damage, fault):
    store(resolver, {"a": 50, "b": 49, "c": 48}, ["ab", "bc"])
    assert resolver.check() == []
    cypher("MATCH (r:EntresRecord {_project: $project, _key: 's:c'}) " + damage)
    assert any(fault in found for found in resolver.check())
