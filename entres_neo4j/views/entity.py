"""An entity with its records, and where they disagree."""

from collections import Counter
from collections.abc import Collection
from typing import Any

import polars as pl

from entres_neo4j.graph import decisions, records
from entres_neo4j.graph.project import Project
from entres_neo4j.views.entity_values import PASSAGE, describing_columns, meanings, require_positive, values_in


def show(project: Project, name: str | None, limit: int) -> dict[str, Any]:
    """The entity with this id or record, with up to `limit` records. With no name, the largest entities."""
    require_positive(limit)
    limit = min(limit, project.state.records + 1)
    if name is None:
        return {"largest": project.reader.run("views/largest_entities", limit=limit)["entities"]}
    found, asked, redirected = _members(project, name, "", limit), None, None
    if not found:
        if successor := records.entity(project, name):
            entity_id, redirected = successor["id"], name
        else:
            entity_id, asked = records.named(project, [name], records.NAMING).select("_entity", "_key").row(0)
        found = _members(project, entity_id, asked or "", limit)
    entity, rows = found["entity"], records.by_numbers(project, found["numbers"])
    values = values_in(project, rows)
    filled = {name for own in values for name in own}
    compared = [name for name in describing_columns(project) if name in filled]
    odd = dict(zip(compared, map(_odd_rows, meanings(project, rows, compared)), strict=True))
    return {key: entity[key] for key in ("id", "name", "size", "centre")} | {
        "asked": asked,
        "redirected_from": redirected,
        "columns": [name for name in dict.fromkeys([*project.state.columns, PASSAGE]) if name in filled],
        "disagreements": [name for name in compared if odd[name]],
        "records": [
            {
                "record": record["_key"],
                "information": record["_information"],
                "values": values[at],
                "differs": [name for name in compared if at in odd[name]],
            }
            for at, record in enumerate(rows.to_dicts())
        ],
        "decisions": decisions_on(project, set(rows["_key"])),
    }


def decisions_on(project: Project, keys: Collection[str]) -> list[dict[str, Any]]:
    """The decisions in force that name any of these records."""
    verdicts = decisions.in_force(decisions.stored(project))
    found = {made.id: made for (a, b), made in verdicts.items() if a in keys or b in keys}
    return [made._asdict() for made in found.values()]


def entities_of(project: Project, numbers: list[int]) -> dict[int, dict[str, Any]]:
    """The id, name, centre and size of each record's entity, by the record's number."""
    return dict(project.reader.run("views/entities_of", numbers=numbers)["rows"])


def _members(project: Project, entity_id: str, asked: str, limit: int) -> dict[str, Any]:
    return project.reader.run("views/members", id=entity_id, asked=asked, limit=limit)


def _odd_rows(meaning: pl.Series) -> set[int]:
    """The rows that differ from the commonest value. Of equally common ones that is the earliest, the centre's."""
    values = meaning.to_list()
    counts = Counter(value for value in values if value is not None)
    usual = max(counts, key=counts.__getitem__, default=None)
    return {at for at, value in enumerate(values) if value not in (None, usual)}
