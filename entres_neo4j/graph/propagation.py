"""Drives the rounds of the self-information rule. The rule itself is in cypher/resolve/."""

from entres_neo4j.graph.database import Queries
from entres_neo4j.graph.entities import Group, Member, grouped
from entres_neo4j.graph.keep_apart import Constraints, Edge
from entres_neo4j.graph.state import State


def derive(queries: Queries, state: State, records: list[int], fresh: list[Member] | None = None) -> list[Group]:
    """The entities of these whole components, from their scores, matches and decisions alone.

    `fresh` describes the records if they were created just now, and so are in the starting state already.
    """
    if not state.constrained:
        members = fresh or _reset(queries, records)
        return grouped(members, _settle(queries, state, members), [])
    rows = queries.run("resolve/constraints", records=records)["rows"]
    constraints = Constraints(rows, one_per_source=state.link)
    stored = constraints.stored_aside
    aside = constraints.aside_for_sources_and_identifiers() if state.link or state.has_identifiers else {}
    while True:
        _set_aside(queries, stored, aside)
        members = fresh or _reset(queries, records)
        groups = grouped(members, _settle(queries, state, members), constraints.links)
        entity_of = {member.number: entity for entity, group in enumerate(groups) for member in group.members}
        more = constraints.aside_for_decisions(entity_of, aside)
        if not more:
            return groups
        stored, aside, fresh = aside, aside | more, None


def _reset(queries: Queries, records: list[int]) -> list[Member]:
    return list(map(Member._make, queries.run("resolve/reset", records=records)["members"]))


def _settle(queries: Queries, state: State, members: list[Member]) -> dict[int, str]:
    """Propagates and checks connectivity until the check unlinks nobody. Gives the centre of each matched record."""
    own = {member.number: member.key for member in members if member.is_matched}
    centre_of, senders = dict(own), list(own)
    everyone = {"records": senders} if state.rule == "literal" else {}  # only that reading moves whole groups
    while senders:
        shrunk: set[str] = set()
        while senders:
            moved = queries.run(
                f"resolve/propagate_{state.rule}", senders=senders, tolerance=state.tolerance, **everyone
            )
            senders = moved["changed"]
            shrunk.update(map(centre_of.__getitem__, senders))
            centre_of.update(zip(senders, moved["centres"], strict=True))
        # A record joins next to a member, so only an entity that a member has left can have come apart.
        if suspects := [number for number, centre in centre_of.items() if centre in shrunk]:
            checked = queries.run("resolve/unlink", records=suspects)
            senders = checked["senders"]
            centre_of.update((number, own[number]) for number in checked["unlinked"])
    return centre_of


def _set_aside(queries: Queries, stored: dict[Edge, str], wanted: dict[Edge, str]) -> None:
    edges = [[*edge, wanted.get(edge)] for edge in stored | wanted if stored.get(edge) != wanted.get(edge)]
    if edges:
        queries.run("resolve/set_aside", edges=edges)
