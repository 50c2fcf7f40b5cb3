"""Gives derived groups of records the ids that users see, and writes their entity nodes and history."""

from collections import defaultdict
from dataclasses import dataclass
from hashlib import blake2b
from typing import NamedTuple

from entres_neo4j.graph.database import Queries
from entres_neo4j.graph.keep_apart import Edge, Groups
from entres_neo4j.graph.project import Event, Project, Transaction
from entres_neo4j.graph.records import property_of


class Member(NamedTuple):
    """A record, with the entity that it was in before."""

    number: int
    key: str
    information: float
    is_matched: bool
    entity: str | None = None
    was_centre: bool | None = None
    entity_created: int | None = None


@dataclass(slots=True)
class Group:
    centre: Member
    members: list[Member]
    id: str = ""


def grouped(members: list[Member], centre_of: dict[int, str], links: list[Edge]) -> list[Group]:
    """The groups that propagation left, united where a steward linked them, under the highest centre."""
    by_centre = {
        member.key: Group(member, []) for member in members if centre_of.get(member.number, member.key) == member.key
    }
    for member in members:
        by_centre[centre_of.get(member.number, member.key)].members.append(member)
    groups = list(by_centre.values())
    if not links:
        return groups
    groups.sort(key=lambda group: (group.centre.information, group.centre.key), reverse=True)
    group_of = {member.number: at for at, group in enumerate(groups) for member in group.members}
    unions = Groups()
    for a, b in links:
        unions.join(group_of[a], group_of[b])
    united: dict[int, Group] = {}
    for at, group in enumerate(groups):
        highest = united.setdefault(unions.find(at), group)
        if highest is not group:
            highest.members += group.members
    return list(united.values())


def publish(
    project: Project, transaction: Transaction, groups: list[Group], earlier: dict[str, str], has_ids: bool
) -> None:
    """Makes the groups the visible entities. `earlier` gives, by key, the ids that an undo should bring back."""
    queries = transaction.queries
    standing = {member.entity for group in groups for member in group.members if member.entity}
    retired = _retired(queries, groups, earlier, standing)
    heirs = _heirs(groups, {}) if standing else {}
    _inherit(
        _heirs(groups, {key: old for key, old in earlier.items() if old in standing or old in retired})
        if earlier
        else heirs
    )
    _mint(queries if has_ids else None, [group for group in groups if not group.id])
    kept = {group.id for group in groups}
    redirects = {old: claim.group.id for old, claim in heirs.items() if old not in kept}

    created: list[list[object]] = []
    updated: list[list[object]] = []
    leaving = []
    for group in groups:
        joining = [member for member in group.members if member.entity != group.id]
        leaving += [member.number for member in joining if member.entity]
        row = [group.id, group.centre.number, len(group.members), [member.number for member in joining]]
        (updated if group.id in standing or group.id in retired else created).append(row)
        transaction.events += _events(group.id, joining, group.id in standing, redirects)

    caption = [property_of(column) for column in project.state.caption]
    if leaving:
        queries.run("entities/leave", records=leaving)
    if revived := list(retired & kept):
        queries.run("entities/revive", ids=revived)
    if redirects:
        queries.run("entities/retire", redirects=list(redirects.items()))
    if created:
        queries.run("entities/create", entities=created, caption=caption, version=project.version)
    if updated:
        queries.run("entities/update", entities=updated, caption=caption)


class Claim(NamedTuple):
    """An old id's claim on the group that holds most of its records."""

    group: Group
    holders: list[Member]


def _heirs(groups: list[Group], earlier: dict[str, str]) -> dict[str, Claim]:
    claims: dict[str, list[Claim]] = defaultdict(list)
    for group in groups:
        holders: dict[str, list[Member]] = defaultdict(list)
        for member in group.members:
            if old := earlier.get(member.key, member.entity):
                holders[old].append(member)
        for old, members in holders.items():
            claims[old].append(Claim(group, members))

    def strength(claim: Claim) -> tuple[int, bool, float, str]:
        had_centre = any(member.was_centre for member in claim.holders)
        return len(claim.holders), had_centre, claim.group.centre.information, claim.group.centre.key

    return {old: max(rivals, key=strength) for old, rivals in claims.items()}


def _inherit(heirs: dict[str, Claim]) -> None:
    """A group takes the id with the largest overlap; on a tie its centre's, then the older."""

    def precedence(old: str) -> tuple[int, bool, int, str]:
        group, holders = heirs[old]
        return -len(holders), group.centre not in holders, holders[0].entity_created or 0, old

    for old in sorted(heirs, key=precedence):
        heirs[old].group.id = heirs[old].group.id or old


def _retired(queries: Queries, groups: list[Group], earlier: dict[str, str], standing: set[str]) -> set[str]:
    wanted = {earlier.get(member.key) for group in groups for member in group.members} if earlier else set()
    ids = list(wanted - standing - {None})
    return set(queries.run("entities/known_ids", ids=ids)["retired"]) if ids else set()


def _mint(queries: Queries | None, groups: list[Group]) -> None:
    """An id comes from the centre's key, so a rerun gives the same, and is tried again until it was never used."""
    attempt = 0
    while groups:
        for group in groups:
            group.id = "e" + blake2b(f"{attempt} {group.centre.key}".encode(), digest_size=8).hexdigest()
        if queries is None:
            return
        known = queries.run("entities/known_ids", ids=[group.id for group in groups])
        taken = {*known["live"], *known["retired"]}
        groups = [group for group in groups if group.id in taken]
        attempt += 1


def _events(entity: str, joining: list[Member], stood: bool, redirects: dict[str, str]) -> list[Event]:
    arrivals: dict[str | None, list[str]] = defaultdict(list)
    for member in joining:
        arrivals[member.entity].append(member.key)

    def kind(origin: str | None) -> str:
        if origin is None:
            return "added" if stood or len(arrivals) > 1 else "created"
        if redirects.get(origin) == entity:
            return "merged"
        return "moved" if stood else "split"

    return [Event(kind(origin), origin, entity, keys) for origin, keys in arrivals.items()]
