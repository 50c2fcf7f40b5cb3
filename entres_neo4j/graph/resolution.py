"""Works off a project's queue: finds the components that changes touched, and derives their entities again.

A batch of whole components is derived and published in one transaction, which also takes it off the queue.
"""

import json
from collections import Counter
from dataclasses import dataclass, field
from threading import Lock
from typing import Any

import numpy as np
import polars as pl

from entres_neo4j.graph import journal
from entres_neo4j.graph.components import BATCH_RECORDS, batches, component_labels
from entres_neo4j.graph.database import OutOfMemory
from entres_neo4j.graph.entities import Group, Member, publish
from entres_neo4j.graph.project import Project, Transaction, in_parallel
from entres_neo4j.graph.propagation import derive
from entres_neo4j.graph.records import number_range


@dataclass
class Resolved:
    counts: Counter[str] = field(default_factory=Counter)
    derived: list[pl.DataFrame] = field(default_factory=list)  # `_number` and `entity`, batch by batch
    _adding: Lock = field(default_factory=Lock)

    def add(self, counts: Counter[str], derived: pl.DataFrame) -> None:
        with self._adding:
            self.counts += counts
            self.derived.append(derived)


def queue_everything(project: Project) -> list[journal.Step]:
    numbers = number_range(project)
    return [journal.queue(list(numbers[at : at + BATCH_RECORDS])) for at in range(0, len(numbers), BATCH_RECORDS)]


def eagerly(project: Project) -> Resolved:
    """From now on, new components are resolved in the transaction that creates them, which saves writing them twice."""
    resolved, has_ids = Resolved(), project.exists and project.reader.run("resolve/pending")["has_ids"]

    def resolve_created(transaction: Transaction, step: journal.Step) -> None:
        assert step.edges is not None
        is_matched = np.zeros(len(step.rows), bool)
        is_matched[step.edges.select("left", "right").to_numpy()] = True
        numbers, keys, information = (step.rows[name].to_list() for name in ("_number", "_key", "_information"))
        groups = derive(
            transaction.queries,
            project.state,
            numbers,
            list(map(Member, numbers, keys, information, is_matched.tolist())),
        )
        _publish(project, transaction, groups, {}, has_ids, resolved, 0)

    project.resolve_created = resolve_created
    return resolved


def resolve(project: Project, resolved: Resolved | None = None) -> Resolved:
    resolved, size = resolved or Resolved(), BATCH_RECORDS
    while project.has_pending:
        try:
            _work_off(project, resolved, size)
            project.has_pending = False
        except OutOfMemory:
            if not (size := size // 8):
                raise
    return resolved


def _work_off(project: Project, resolved: Resolved, size: int) -> None:
    found = project.reader.run("resolve/pending")
    queued = found["queued"]
    if size < BATCH_RECORDS or not all(item["whole"] for item in queued):
        queued = _regroup(project, queued, size)
    with project.progress.task("Resolving", sum(len(item["records"]) for item in queued)) as advance:

        def work(transaction: Transaction, item: dict[str, Any]) -> None:
            queries, records = transaction.queries, item["records"]
            unlinked = queries.run("resolve/unlink", records=records)["unlinked"] if item["cut"] else []
            groups = derive(queries, project.state, records)
            _publish(
                project,
                transaction,
                groups,
                json.loads(item["earlier"] or "{}"),
                found["has_ids"],
                resolved,
                len(unlinked),
            )
            queries.run("resolve/dequeue", ids=item.get("replaces") or [item["id"]])
            transaction.on_commit.append(lambda: advance(len(records)))

        in_parallel(lambda item: project.write(lambda transaction: work(transaction, item)), queued)


def _publish(
    project: Project,
    transaction: Transaction,
    groups: list[Group],
    earlier: dict[str, str],
    has_ids: bool,
    resolved: Resolved,
    unlinked: int,
) -> None:
    publish(project, transaction, groups, earlier, has_ids)
    derived: dict[str, list[Any]] = {
        "_number": [member.number for group in groups for member in group.members],
        "entity": [group.id for group in groups for _ in group.members],
    }
    counts = Counter(event.kind for event in transaction.events)
    counts.update(records=len(derived["entity"]), entities=len(groups), unlinked=unlinked)
    transaction.on_commit.append(
        lambda: resolved.add(counts, pl.DataFrame(derived, {"_number": pl.Int64, "entity": pl.String}))
    )


def _regroup(project: Project, queued: list[dict[str, Any]], size: int) -> list[dict[str, Any]]:
    """The queue as batches of whole components."""
    replaced = [item["id"] for item in queued]
    earlier: dict[str, str] = {}
    for text in {item["earlier"] for item in queued} - {None}:
        earlier |= json.loads(text)
    shared = {"earlier": json.dumps(earlier) if earlier else None, "cut": any(item["cut"] for item in queued)}
    regions = _regions(project, {number for item in queued for number in item["records"]}, size)
    if len(regions) < 2:
        return [{"records": regions[0] if regions else [], "replaces": replaced, **shared}]

    def replace(transaction: Transaction) -> None:
        transaction.queries.run("resolve/dequeue", ids=replaced)
        for records in regions:
            transaction.queries.run("load/queue", rows=[{"records": records, "whole": True, **shared}])

    project.write(replace)
    return project.reader.run("resolve/pending")["queued"]


def _regions(project: Project, seeds: set[int], size: int) -> list[list[int]]:
    """Walks from the seeds along matches, links and present entities, and batches all that it finds."""
    seen, frontier = set(seeds), sorted(seeds)
    firsts, members = [], []

    def surroundings(numbers: list[int]) -> tuple[np.ndarray, np.ndarray]:
        groups = project.read("resolve/surroundings", numbers=numbers)["groups"]
        heads = np.repeat(np.array([group[0] for group in groups], np.int64), [len(group) for group in groups])
        return heads, np.array([number for group in groups for number in group], np.int64)

    while frontier:
        reached: set[int] = set()
        for heads, numbers in in_parallel(
            surroundings, [frontier[at : at + size] for at in range(0, len(frontier), size)]
        ):
            firsts.append(heads)
            members.append(numbers)
            reached.update(numbers.tolist())
        frontier = sorted(reached - seen)
        seen |= reached
    if not members:
        return []
    numbers, right = np.unique(np.concatenate(members), return_inverse=True)
    left = np.searchsorted(numbers, np.concatenate(firsts))
    return batches(numbers, component_labels(len(numbers), left, right), size)
