"""Turns a change to records and edges into journal steps, and queues what it touches for the next resolve."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl

from entres_neo4j.graph import decisions, journal
from entres_neo4j.graph.components import batches, component_labels
from entres_neo4j.graph.journal import CONNECT, CREATE, Step, rows_per_step, steps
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


def queue(records: list[int], *, whole: bool = False, earlier: str | None = None) -> Step:
    return Step("load/queue", pl.DataFrame({"records": [records], "whole": [whole], "earlier": [earlier]}))


def apply(project: Project, change: Change) -> None:
    """Commits the change and the project's state, all or nothing."""
    project.state.records += len(change.created) - len(change.deleted)
    stale = np.concatenate([_numbers(part) for part in (change.updated, change.rescored, change.deleted)])
    plan = [
        *change.before,
        *steps("load/unmatch_records", pl.DataFrame({"number": stale})),
        *steps("load/delete_records", pl.DataFrame({"number": _numbers(change.deleted)})),
        *steps("load/update_records", change.updated),
        *steps("load/set_information", change.rescored),
        *creation(change.created, _complete(change.edges)),
        *(decisions.waking(project, change.created["_key"]) if len(change.created) else []),
        *change.after,
    ]
    events = [Event("updated", None, None, change.updated["_key"].to_list())] if len(change.updated) else []
    if len(change.deleted):
        by_entity = change.deleted.group_by("_entity", maintain_order=True).agg("_key")
        events += [Event("deleted", entity, None, keys) for entity, keys in by_entity.rows()]
    journal.commit(project, plan, events)


def _numbers(records: pl.DataFrame) -> np.ndarray:
    return records["_number"].to_numpy() if len(records) else np.empty(0, np.int64)


def _complete(edges: pl.DataFrame) -> pl.DataFrame:
    return pl.DataFrame(
        edges[name].cast(kind) if name in edges.columns else pl.Series(name, [], kind).extend_constant(None, len(edges))
        for name, kind in EDGE_SCHEMA.items()
    )


def creation(created: pl.DataFrame, edges: pl.DataFrame) -> list[Step]:
    """Creates records component by component, so that most matches are made with their ends and need no lookup."""
    numbers, size = _numbers(created), len(created)
    first = numbers[0] if size else np.iinfo(np.int64).max
    left, right, match = edges["left"].to_numpy(), edges["right"].to_numpy(), edges["match"].to_numpy()
    inner = match & (left >= first) & (right >= first)
    a, b = np.searchsorted(numbers, left[inner]), np.searchsorted(numbers, right[inner])
    labels = component_labels(size, a, b)
    order = np.argsort(labels, kind="stable")
    step_of, position = np.divmod(np.argsort(order), per_step := rows_per_step(created))
    together = step_of[a] == step_of[b]
    local = np.flatnonzero(inner)[together]
    a, b = a[together], b[together]
    by_step = np.argsort(step_of[a], kind="stable")
    placed = edges[local[by_step]].drop("match")
    placed = placed.with_columns(left=pl.Series(position[a][by_step]), right=pl.Series(position[b][by_step]))
    bounds = np.searchsorted(step_of[a][by_step], np.arange(size // per_step + 2))
    plan = [
        Step(CREATE, created[order[start : start + per_step]], placed[int(bounds[step]) : int(bounds[step + 1])])
        for step, start in enumerate(range(0, size, per_step))
    ]
    elsewhere = np.ones(len(edges), bool)
    elsewhere[local] = False
    plan += steps(CONNECT, edges.filter(elsewhere))
    outer = match & ~inner
    if outer.any():  # these reach into stored components, whose extent only the graph knows
        touched = np.union1d(numbers, np.concatenate([left[outer], right[outer]]))
        return plan + [queue(batch) for batch in batches(touched, touched)]
    return plan + [queue(batch, whole=True) for batch in batches(numbers, labels)]
