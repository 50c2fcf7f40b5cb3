"""Turns a change to records and edges into journal steps, and queues what it touches for the next resolve."""

from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
import polars as pl

from entres_neo4j.graph import decisions, journal
from entres_neo4j.graph.components import batches, component_labels, cuts
from entres_neo4j.graph.journal import CONNECT, CREATE, Step, queue, rows_per_step, steps
from entres_neo4j.graph.project import Event, Project
from entres_neo4j.graph.records import EDGE_SCHEMA


@dataclass
class Change:
    """Records are frames of properties: `_number`, `_key`, `_source`, `_id`, `_information`, perhaps `_identifiers`
    (values that must not differ within an entity, "" where missing), and the users' own."""

    created: pl.DataFrame = field(default_factory=pl.DataFrame)
    updated: pl.DataFrame = field(default_factory=pl.DataFrame)  # these lose their edges, as do the next two
    rescored: pl.DataFrame = field(default_factory=pl.DataFrame)  # `_number`, `_information`, `_identifiers`
    deleted: pl.DataFrame = field(default_factory=pl.DataFrame)  # `_number`, `_key`, `_entity`
    edges: pl.DataFrame = field(default_factory=pl.DataFrame)  # new ones, by number: see EDGE_SCHEMA
    before: list[Step] = field(default_factory=list)
    after: list[Step] = field(default_factory=list)


def take_numbers(project: Project, count: int) -> np.ndarray:
    """Numbers for new records. They follow the input's order and are never used again."""
    first = project.first_number + project.state.numbers_used
    project.state.numbers_used += count
    return np.arange(first, first + count)


def numbered(project: Project, records: pl.DataFrame) -> pl.DataFrame:
    return records.hstack([pl.Series("_number", take_numbers(project, len(records)))])


def put_part(name: str, content: str | bytes | None) -> Step:
    return Step("project/put_parts", pl.DataFrame({"name": [name], "content": [content]}))


def apply(project: Project, change: Change) -> None:
    """Commits the change and the project's state, all or nothing."""
    project.state.records += len(change.created) - len(change.deleted)
    stale = np.concatenate([_numbers(part) for part in (change.updated, change.rescored, change.deleted)])
    waking = decisions.waking(project, change.created["_key"]) if len(change.created) else []
    plan = [
        *change.before,
        *steps("load/unmatch_records", pl.DataFrame({"number": stale})),
        *steps("load/delete_records", pl.DataFrame({"number": _numbers(change.deleted)})),
        *steps("load/update_records", change.updated),
        *steps("load/set_information", change.rescored),
        *creation(change.created, complete_edges(change.edges), decided=bool(waking)),
        *waking,
        *change.after,
    ]
    events = [Event("updated", None, None, change.updated["_key"].to_list())] if len(change.updated) else []
    if len(change.deleted):
        by_entity = change.deleted.group_by("_entity", maintain_order=True).agg("_key")
        events += [Event("deleted", entity, None, keys) for entity, keys in by_entity.rows()]
    journal.commit(project, plan, events)


def _numbers(records: pl.DataFrame) -> np.ndarray:
    return records["_number"].to_numpy() if len(records) else np.empty(0, np.int64)


def complete_edges(edges: pl.DataFrame) -> pl.DataFrame:
    return pl.DataFrame(
        edges[name].cast(kind) if name in edges.columns else pl.Series(name, [], kind).extend_constant(None, len(edges))
        for name, kind in EDGE_SCHEMA.items()
    )


def creation(created: pl.DataFrame, edges: pl.DataFrame, *, decided: bool) -> list[Step]:
    """Creates records component by component, so that most matches are made with their ends and need no lookup.

    `decided` says that decisions apply to some of them, and so may tie components together.
    """
    numbers, size = _numbers(created), len(created)
    first = numbers[0] if size else np.iinfo(np.int64).max
    left, right, match = edges["left"].to_numpy(), edges["right"].to_numpy(), edges["match"].to_numpy()
    inner = np.flatnonzero(match & (left >= first) & (right >= first))
    a, b = np.searchsorted(numbers, left[inner]), np.searchsorted(numbers, right[inner])
    labels = component_labels(size, a, b)
    order = np.argsort(labels, kind="stable")
    starts, are_whole = cuts(labels[order], rows_per_step(created))
    are_whole &= not decided and len(inner) == match.sum()  # other matches reach into stored components
    place = np.empty(size, np.int64)
    place[order] = np.arange(size)
    a, b = place[a], place[b]
    step_of = np.searchsorted(starts, a, "right") - 1
    local = np.flatnonzero((starts[step_of] <= b) & (b < starts[step_of + 1]))
    local = local[np.argsort(step_of[local], kind="stable")]
    offsets, bounds = starts[step_of[local]], np.searchsorted(step_of[local], np.arange(len(starts))).tolist()
    placed = edges[inner[local]].drop("match")
    placed = placed.with_columns(left=pl.Series(a[local] - offsets), right=pl.Series(b[local] - offsets))
    plan = [
        Step(CREATE, created[order[start:end]], placed[bounds[step] : bounds[step + 1]], bool(are_whole[step]))
        for step, (start, end) in enumerate(pairwise(starts))
    ]
    elsewhere = np.ones(len(edges), bool)
    elsewhere[inner[local]] = False
    loose = [step.rows["_number"].to_numpy() for step in plan if not step.whole]
    touched = np.unique(np.concatenate([*loose, left[elsewhere & match], right[elsewhere & match]]))
    return [*plan, *steps(CONNECT, edges.filter(elsewhere)), *map(queue, batches(touched, touched))]
