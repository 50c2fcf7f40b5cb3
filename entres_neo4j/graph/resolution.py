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

from entres_neo4j.graph import changes, journal
from entres_neo4j.graph.components import BATCH_RECORDS, batches, component_labels
from entres_neo4j.graph.database import OutOfMemory
from entres_neo4j.graph.entities import publish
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
    return [changes.queue(list(numbers[at : at + BATCH_RECORDS])) for at in range(0, len(numbers), BATCH_RECORDS)]


def resolve(project: Project) -> Resolved:
    resolved, size = Resolved(), BATCH_RECORDS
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

        def work(item: dict[str, Any]) -> None:
            resolved.add(*project.write(lambda transaction: _derive(project, transaction, item, found["has_ids"])))
            advance(len(item["records"]))

        in_parallel(work, queued)


def _derive(
    project: Project, transaction: Transaction, item: dict[str, Any], has_ids: bool
) -> tuple[Counter[str], pl.DataFrame]:
    queries, records, counts = transaction.queries, item["records"], Counter[str]()
    if item.get("cut"):
        counts["unlinked"] = queries.run("resolve/unlink", records=records, centres=None)["unlinked"]
    groups = derive(queries, project.state, records, counts)
    publish(project, transaction, groups, json.loads(item["earlier"] or "{}"), has_ids)
    queries.run("resolve/dequeue", ids=item.get("replaces") or [item["id"]])
    counts.update(event.kind for event in transaction.events)
    counts.update(records=len(records), entities=len(groups))
    derived = {
        "_number": [member.number for group in groups for member in group.members],
        "entity": [group.id for group in groups for _ in group.members],
    }
    return counts, pl.DataFrame(derived, schema={"_number": pl.Int64, "entity": pl.String})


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
