"""Reads stored records, and names their properties.

In frames, as in the graph, the product's own properties start with one underscore. A user's column that starts with
an underscore gets one more, so the two never collide.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import polars as pl

from entres_neo4j.errors import InputError, suggestion
from entres_neo4j.graph.database import OutOfMemory
from entres_neo4j.graph.project import Project, in_parallel
from entres_neo4j.tables import record_key

PAGE_CELLS = 100_000
NAMING = ("_key", "_source", "_id")
_TYPES: dict[str, Any] = {
    "_information": pl.Float64,
    "_entity_information": pl.Float64,
    "_identifiers": pl.List(pl.String),
}
EDGE_SCHEMA = pl.Schema(
    {
        "left": pl.Int64,
        "right": pl.Int64,
        "score": pl.Float64,
        "context": pl.Float64,
        "reason": pl.String,
        "match": pl.Boolean,
    }
)


def property_of(column: str) -> str:
    return "_" + column if column.startswith("_") else column


def as_properties(values: pl.DataFrame) -> pl.DataFrame:
    return values.rename(property_of)


def values_of(records: pl.DataFrame, columns: Iterable[str]) -> pl.DataFrame:
    """The users' columns of these records, under their own names."""
    return pl.DataFrame(
        [records[property_of(column)].alias(column) for column in columns if property_of(column) in records.columns]
    )


def all_properties(project: Project) -> list[str]:
    return [*NAMING, "_information", *map(property_of, project.state.columns)]


def by_numbers(project: Project, numbers: Sequence[int], properties: Sequence[str] | None = None) -> pl.DataFrame:
    """Records as `_number`, `_entity` and the properties (by default, all), in the order asked for."""
    return _read(project, "read/records_by_numbers", "numbers", numbers, properties)


def by_keys(project: Project, keys: Sequence[str], properties: Sequence[str] | None = None) -> pl.DataFrame:
    return _read(project, "read/records_by_keys", "keys", keys, properties)


def everything(project: Project, properties: Sequence[str] | None = None) -> pl.DataFrame:
    """Every record, in the order in which they were first loaded."""
    return by_range(project, number_range(project), properties)


def by_range(project: Project, numbers: range, properties: Sequence[str] | None = None) -> pl.DataFrame:
    return _read(project, "read/records_by_range", None, numbers, properties).sort("_number")


def number_range(project: Project) -> range:
    return range(project.first_number, project.first_number + project.state.numbers_used)


def of_source(project: Project, source: str) -> list[int]:
    return project.reader.run("read/source_numbers", prefix=record_key(source, ""))["numbers"]


def edges_at(project: Project, numbers: Sequence[int]) -> pl.DataFrame:
    """The scored edges at these records, each of which is the `left` of its own, with `aside`."""
    pages = _pages(
        project, "read/edges", "numbers", numbers, PAGE_CELLS // 20, schema={**EDGE_SCHEMA, "aside": pl.Boolean}
    )
    return pl.concat(pages)


def named(project: Project, names: Sequence[str], properties: Sequence[str] | None = None) -> pl.DataFrame:
    """The record that each name (SOURCE:ID, or an unambiguous ID) stands for, in order."""
    found, keys = candidates_named(project, names, properties)
    for name in names:
        if len(keys[name]) > 1:
            raise InputError(f"{name!r} is an id in several sources. Name one of: {', '.join(keys[name][:5])}.")
        if not keys[name]:
            raise InputError(f"Project {project.name!r} has no record {name!r}.{_nearest(project, name)}")
    position = {key: row for row, key in enumerate(found["_key"])}
    return found[[position[keys[name][0]] for name in names]]


def candidates_named(
    project: Project, names: Sequence[str], properties: Sequence[str] | None = None
) -> tuple[pl.DataFrame, dict[str, list[str]]]:
    """The records that the names could stand for, and the keys of those of each name. A whole key comes first."""
    sources = project.state.sources
    readings = {name: [record_key(source, name) for source in sources] for name in names}
    found = by_keys(project, list({*names, *(key for keys in readings.values() for key in keys)}), properties)
    stored = set(found["_key"])
    return found, {
        name: [name] if name in stored else [key for key in keys if key in stored] for name, keys in readings.items()
    }


def entity(project: Project, entity_id: str) -> dict[str, Any] | None:
    """The entity's id, name, centre, size and record `numbers`, after any redirects; None for an unknown id."""
    while True:
        found = project.reader.run("read/entity", id=entity_id)
        if found["entity"]:
            return found["entity"] | {"numbers": sorted(found["numbers"])}
        if not found["retired"]:
            return None
        if not found["retired"]["redirect"]:
            raise InputError(
                f"Entity {entity_id} ended when its last record was deleted. See `entres history {entity_id}`."
            )
        entity_id = found["retired"]["redirect"]


def entity_named(project: Project, name: str) -> dict[str, Any]:
    """The entity with this id, or of the record with this name."""
    found = entity(project, name) or entity(project, named(project, [name], NAMING)["_entity"][0])
    assert found, "every record has an entity once the project is resolved"
    return found


def _nearest(project: Project, name: str) -> str:
    from rapidfuzz import fuzz, process

    known = _read(project, "read/records_by_range", None, number_range(project)[:200_000], ["_key", "_id"])
    nearest = process.extractOne(name, known["_key" if ":" in name else "_id"].to_list(), scorer=fuzz.ratio)
    return suggestion(name, [nearest[0]] if nearest else []) or " `entres search` finds records by their values."


def _read(
    project: Project, query: str, parameter: str | None, items: Sequence[Any], properties: Sequence[str] | None
) -> pl.DataFrame:
    names = all_properties(project) if properties is None else list(properties)
    schema = {"_number": pl.Int64, "_entity": pl.String} | {name: _TYPES.get(name, pl.String) for name in names}
    return pl.concat(
        _pages(project, query, parameter, items, max(1, PAGE_CELLS // len(schema)), schema, properties=names)
    )


def _pages(
    project: Project,
    query: str,
    parameter: str | None,
    items: Sequence[Any],
    size: int,
    schema: dict[str, Any],
    **shared: Any,
) -> list[pl.DataFrame]:
    """The query's rows for the items, a page at a time. With no parameter named, the items are a range."""

    def read(page: Sequence[Any]) -> pl.DataFrame:
        asked = {parameter: list(page)} if parameter else {"first": page[0], "end": page[-1] + 1}
        try:
            return pl.DataFrame(project.read(query, **asked, **shared)["rows"], schema=schema, orient="row")
        except OutOfMemory:
            if len(page) < 2:
                raise
            return pl.concat([read(page[: len(page) // 2]), read(page[len(page) // 2 :])])

    pages = in_parallel(read, [items[start : start + size] for start in range(0, len(items), size)])
    return pages or [pl.DataFrame(schema=schema)]
