"""Drives the rounds of the self-information rule. The rule itself is in cypher/resolve/."""

from collections import Counter

from entres_neo4j.graph.database import Queries
from entres_neo4j.graph.entities import Group, read_groups
from entres_neo4j.graph.keep_apart import Constraints, Edge
from entres_neo4j.graph.state import State


def derive(queries: Queries, state: State, records: list[int], counts: Counter[str]) -> list[Group]:
    """The entities of these whole components, from their scores, matches and decisions alone."""
    if not state.constrained:
        _settle(queries, state, records, counts)
        return read_groups(queries, records, [])
    rows = queries.run("resolve/constraints", records=records)["rows"]
    constraints = Constraints(rows, one_per_source=state.link)
    stored = constraints.stored_aside
    aside = constraints.aside_for_sources_and_identifiers() if state.link or state.has_identifiers else {}
    while True:
        _set_aside(queries, stored, aside)
        _settle(queries, state, records, counts)
        groups = read_groups(queries, records, constraints.links)
        entity_of = {member.number: entity for entity, group in enumerate(groups) for member in group.members}
        more = constraints.aside_for_decisions(entity_of, aside)
        if not more:
            return groups
        stored, aside = aside, aside | more


def _settle(queries: Queries, state: State, records: list[int], counts: Counter[str]) -> None:
    """Propagates and checks connectivity, from the starting state, until the check unlinks nobody."""
    senders = matched = queries.run("resolve/reset", records=records)["matched"]
    members = {"records": matched} if state.rule == "literal" else {}  # only that reading moves whole groups
    first_pass = True
    while senders:
        shrunk: set[str] = set()  # only an entity that lost a member can have come apart
        while senders:
            moved = queries.run(
                f"resolve/propagate_{state.rule}", senders=senders, tolerance=state.tolerance, **members
            )
            senders = moved["changed"]
            shrunk.update(moved["shrunk"])
        if shrunk:
            checked = queries.run("resolve/unlink", records=matched, centres=None if first_pass else list(shrunk))
            senders = checked["senders"]
            counts["stranded"] += checked["unlinked"]
        first_pass = False


def _set_aside(queries: Queries, stored: dict[Edge, str], wanted: dict[Edge, str]) -> None:
    edges = [[*edge, wanted.get(edge)] for edge in stored | wanted if stored.get(edge) != wanted.get(edge)]
    if edges:
        queries.run("resolve/set_aside", edges=edges)
