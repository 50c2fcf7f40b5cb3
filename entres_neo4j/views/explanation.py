"""Why two records are together or apart, and why one record is where it is."""

from typing import Any

from entres_neo4j.errors import InputError
from entres_neo4j.graph import records
from entres_neo4j.graph.project import Project
from entres_neo4j.views import explanation_apart
from entres_neo4j.views.entity import decisions_on, entities_of
from entres_neo4j.views.explanation_evidence import Edge, Evidence

DETAILED_STEPS = 8  # of a longer path, only the weakest steps come with their terms
EDGES_OF_A_KIND = 3  # between two entities
NEIGHBOURS = 10

Explained = dict[str, Any]


def explain(project: Project, a: str, b: str | None) -> Explained:
    """An entity's id stands for its centre."""
    numbers, keys = _named(project, [a] if b is None else [a, b])
    entities = entities_of(project, numbers)
    if b is None:
        return _place(project, numbers[0], keys[0], entities[numbers[0]])
    if keys[0] == keys[1]:
        raise InputError(f"Both names stand for {keys[0]}. Name two records, or one to see why it is where it is.")
    pair, (ours, theirs) = Edge(numbers[0], numbers[1]), (entities[number] for number in numbers)
    explained = {"a": keys[0], "b": keys[1], "together": ours == theirs, "entities": [ours, theirs]}
    if ours == theirs:
        path = _path(project, pair)
        return explained | {"path": _steps(Evidence(project, path), path)}
    between = _between(project, pair, ours, theirs)
    pair = next((edge for edge in between if edge[:2] == pair[:2] and edge.score is not None), pair)
    evidence = Evidence(project, [pair, *between])
    scored = evidence.full(pair)
    reasons = explanation_apart.reasons(evidence, pair, scored, between)
    return explained | {"reason": reasons[0]["reason"], "reasons": reasons, "pair": scored}


def _named(project: Project, names: list[str]) -> tuple[list[int], list[str]]:
    found, keys = records.candidates_named(project, names, records.NAMING)
    if all(len(keys[name]) == 1 for name in names):
        number_of = dict(found.select("_key", "_number").rows())
        return [number_of[keys[name][0]] for name in names], [keys[name][0] for name in names]
    entities = {name: records.entity(project, name) for name in names if not keys[name]}
    names = [entity["centre"] if (entity := entities.get(name)) else name for name in names]
    found = records.named(project, names, records.NAMING)
    return found["_number"].to_list(), found["_key"].to_list()


def _place(project: Project, number: int, key: str, entity: dict[str, Any]) -> Explained:
    path = []
    if key != entity["centre"]:
        path = _path(project, Edge(number, records.by_keys(project, [entity["centre"]], [])["_number"][0]))
    around = project.reader.run("views/edges_of_record", number=number, limit=NEIGHBOURS)
    edges = [Edge.read(stored) for stored in around["edges"]]
    evidence = Evidence(project, [Edge(number, number), *path, *edges])

    def neighbour(edge: Edge) -> Explained:
        theirs = evidence.records[edge.b]["_entity"]
        why_not = None
        if theirs != entity["id"]:
            is_match = edge.kind == "match"
            why_not = explanation_apart.not_followed(evidence, edge)["reason"] if is_match else "scored too low"
        return evidence.brief(edge) | {"entity": theirs, "reason": why_not}

    return {
        "record": key,
        "entity": entity,
        "role": "alone" if entity["size"] == 1 else "member" if path else "centre",
        "information": evidence.records[number]["_information"],
        "entity_information": evidence.records[path[-1].b if path else number]["_information"],
        "path": _steps(evidence, path),
        "edges": around["count"],
        "neighbours": [neighbour(edge) for edge in edges],
        "decisions": decisions_on(project, {key}),
    }


def _path(project: Project, ends: Edge) -> list[Edge]:
    found = project.reader.run("views/path", a=ends.a, b=ends.b)
    if not found:
        raise InputError("The entity's records are not connected. `entres resolve --full` derives it again.")
    numbers = found["numbers"]
    return [Edge.read(stored | {"a": numbers[at], "b": numbers[at + 1]}) for at, stored in enumerate(found["edges"])]


def _steps(evidence: Evidence, path: list[Edge]) -> list[Explained]:
    detailed = sorted(path, key=lambda edge: (edge.score is not None, edge.score))[:DETAILED_STEPS]
    return [evidence.full(edge) if edge in detailed else evidence.brief(edge) for edge in path]


def _between(project: Project, pair: Edge, ours: dict[str, Any], theirs: dict[str, Any]) -> list[Edge]:
    """Edges from the first record's entity to the second's."""
    smaller, larger = sorted((ours, theirs), key=lambda entity: entity["size"])
    found = project.reader.run(
        "views/edges_between", ours=smaller["id"], theirs=larger["id"], pair=[pair.a, pair.b], limit=EDGES_OF_A_KIND
    )
    edges = [Edge.read(stored) for stored in found["edges"]]
    return edges if smaller is ours else [edge.turned() for edge in edges]
