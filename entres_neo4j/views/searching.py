"""Ranks entities for a partial description. Nothing is stored."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from entres_neo4j import matching
from entres_neo4j.errors import InputError
from entres_neo4j.graph import records
from entres_neo4j.graph.project import Project
from entres_neo4j.operations.scoring import StoredRecords
from entres_neo4j.views.entity import entities_of
from entres_neo4j.views.entity_values import column_named, model_if_any, require_column, require_positive, values_in

NAME = "name"  # stands for the columns that name a record, where no column is called so
RECORDS_FOR_AN_ENTITY = 30  # how many ranked records are looked at for each entity asked for
FRAGMENT = 3  # letters: short enough that a word with a slip keeps some
MOST_FRAGMENTS = 60
LEAST_ALIKE = 60  # of 100


def search(project: Project, description: Mapping[str, object], limit: int, scan: bool) -> list[dict[str, Any]]:
    """Entities, best first, each with its record that fits best. `scan` looks at every record, not in the index."""
    require_positive(limit)
    query, model = _by_column(project, description), model_if_any(project)
    wanted = min(limit * RECORDS_FOR_AN_ENTITY, project.state.records)
    ranked = None
    if model and not scan and query.keys() <= {column for field in model.schema.fields for column in field.columns}:
        ranked = matching.search(model, query, StoredRecords(project))
    ranked = _scan(project, query, wanted) if ranked is None else ranked.head(wanted)
    entities = entities_of(project, ranked["number"].to_list())
    best: dict[str, tuple[int, float]] = {}
    for number, score in ranked.select("number", "score").rows():
        best.setdefault(entities[number]["id"], (number, score))
    scores = dict(list(best.values())[:limit])
    rows = records.by_numbers(project, list(scores))
    return [
        {
            "entity": entities[number]["id"],
            "name": entities[number]["name"],
            "size": entities[number]["size"],
            "score": scores[number],
            "record": key,
            "values": values,
            "searched": list(query),
        }
        for number, key, values in zip(rows["_number"], rows["_key"], values_in(project, rows), strict=True)
    ]


def _by_column(project: Project, description: Mapping[str, object]) -> dict[str, str]:
    state = project.state
    query: dict[str, str] = {}
    for name, value in description.items():
        text = "" if value is None else str(value).encode(errors="replace").decode().strip()
        if name.casefold() == NAME and state.caption and not column_named(name, state.columns):
            # The last word is the surname's, and a single word is tried as one.
            words = text.rsplit(None, len(state.caption) - 1)
            query |= dict(zip(state.caption[len(state.caption) - len(words) :], words, strict=True))
        elif (column := require_column(project, name)) and text:
            query[column] = text
    if not query:
        raise InputError('Give something to search for, such as name="jon smth" city=leeds.')
    return query


def _scan(project: Project, query: dict[str, str], wanted: int) -> pl.DataFrame:
    """For values that the candidate index lacks. The server picks records by fragments, and likeness ranks them."""
    from rapidfuzz import fuzz, utils

    properties = [records.property_of(column) for column in query]
    fragments = [
        [name, word[at : at + FRAGMENT]]
        for name, text in zip(properties, query.values(), strict=True)
        for word in text[: MOST_FRAGMENTS + FRAGMENT].lower().split()
        for at in range(max(len(word) - FRAGMENT, 0) + 1)
    ]
    span = records.number_range(project)
    found = project.reader.run("views/containing", first=span.start, end=span.stop, fragments=fragments, limit=wanted)
    rows = records.by_numbers(project, found["numbers"], properties)
    alike = [
        [fuzz.WRatio(text, value, processor=utils.default_process) for value in rows.get_column(name)]
        for name, text in zip(properties, query.values(), strict=True)
    ]
    ranked = pl.DataFrame({"number": rows["_number"], "score": np.mean(alike, axis=0)})
    return ranked.filter(pl.col("score") >= LEAST_ALIKE).sort("score", descending=True, maintain_order=True)
