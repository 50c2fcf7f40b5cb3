"""Works off a project's queue: finds the components that changes touched, and derives their entities again.

A batch of whole components is derived and published in one transaction, which also takes it off the queue.
"""

import json
from collections import Counter
from dataclasses import dataclass, field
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
    numbers: list[np.ndarray] = field(default_factory=list)  # the records that were derived, batch by batch
    entities: list[pl.Series] = field(default_factory=list)  # and their entity ids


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

        def work(item: dict[str, Any]) -> Resolved:
            done = project.write(lambda transaction: _resolve_batch(project, transaction, item, found["has_ids"]))
            advance(len(item["records"]))
            return done

        for done in in_parallel(work, queued):
            resolved.counts += done.counts
            resolved.numbers += done.numbers
            resolved.entities += done.entities


def _resolve_batch(project: Project, transaction: Transaction, item: dict[str, Any], has_ids: bool) -> Resolved:
    queries, records, counts = transaction.queries, item["records"], Counter[str]()
    if item.get("cut"):
        counts["unlinked"] = queries.run("resolve/unlink", records=records, centres=None)["unlinked"]
    groups = derive(queries, project.state, records, counts)
    publish(project, transaction, groups, json.loads(item["earlier"] or "{}"), has_ids)
    queries.run("resolve/dequeue", ids=item.get("replaces") or [item["id"]])
    counts.update(event.kind for event in transaction.events)
    counts.update(records=len(records), entities=len(groups))
    numbers = np.array([member.number for group in groups for member in group.members], np.int64)
    return Resolved(
        counts, [numbers], [pl.Series([group.id for group in groups for _ in group.members], dtype=pl.String)]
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
