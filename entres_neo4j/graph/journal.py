"""Makes a change of any size all or nothing.

A small change is one transaction. A large one is first stored as a journal of steps, which nobody reads; one commit
then makes it binding. Each step is carried out in the transaction that deletes it, so whoever next takes a turn
can finish what a dead process began, and the result is the same.
"""

import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import polars as pl

from entres_neo4j.graph.database import OutOfMemory, Queries
from entres_neo4j.graph.project import Event, Project, Transaction, in_parallel

STEP_ROWS = 5_000  # larger transactions are no faster, and need more of the server's heap
STEP_BYTES = 4_000_000
STAGED_AT_ONCE = 4
CREATE = "load/create_records"
CONNECT = "load/connect_records"
NODE_DISJOINT = {CREATE, "load/update_records", "load/set_information", "load/put_buckets"}  # cannot deadlock


@dataclass(frozen=True)
class Step:
    """A named query, with its `$rows` as maps and, when it creates records, the `$edges` among them."""

    query: str
    rows: pl.DataFrame
    edges: pl.DataFrame | None = None
    whole: bool = False  # it creates entire components, and sees to their being resolved

    def run(self, project: Project, transaction: Transaction) -> None:
        edges = [] if self.edges is None else list(map(list, self.edges.iter_rows()))  # lists pack faster
        transaction.queries.run(self.query, rows=self.rows.to_dicts(), edges=edges)
        if self.whole and project.resolve_created:
            project.resolve_created(transaction, self)
        elif self.whole:
            queue(self.rows["_number"].to_list(), whole=True).run(project, transaction)

    def pieces(self) -> list["Step"]:
        """Smaller steps that do the same."""
        half = (len(self.rows) + 1) // 2
        pieces = [Step(self.query, rows) for rows in self.rows.iter_slices(half)]
        if self.edges is not None:
            ends = [self.rows["_number"].gather(self.edges[end]).alias(end) for end in ("left", "right")]
            pieces += steps(CONNECT, self.edges.with_columns(*ends, match=True))
        return [*pieces, queue(self.rows["_number"].to_list(), whole=True)] if self.whole else pieces


def queue(records: list[int], *, whole: bool = False, earlier: str | None = None) -> Step:
    return Step("load/queue", pl.DataFrame({"records": [records], "whole": [whole], "earlier": [earlier]}))


def rows_per_step(rows: pl.DataFrame) -> int:
    return max(1, min(STEP_ROWS, int(STEP_BYTES * len(rows) / max(rows.estimated_size(), 1))))


def steps(query: str, rows: pl.DataFrame) -> list[Step]:
    return [Step(query, piece) for piece in rows.iter_slices(rows_per_step(rows))]


def commit(project: Project, change: Sequence[Step], events: Sequence[Event] = ()) -> None:
    """Stores the project's state and the events, and carries out the steps in order."""

    def bind(transaction: Transaction, at_once: Sequence[Step], journal: bool | None) -> None:
        for step in at_once:
            step.run(project, transaction)
        transaction.events[:0] = events
        transaction.properties.update(state=project.state.to_json(), journal=journal)

    project.exists = project.has_pending = True
    if sum(len(step.rows) for step in change) <= STEP_ROWS:
        try:
            return project.write(lambda transaction: bind(transaction, change, None))
        except OutOfMemory:
            pass  # the journal can split it
    discard_staged(project)
    journal = {f"{position:08}": step for position, step in enumerate(change)}
    entries = list(journal.items())

    def stage_some(transaction: Transaction, start: int) -> None:
        for entry in entries[start : start + STAGED_AT_ONCE]:
            stage(transaction.queries, *entry)

    starts = range(0, len(entries), STAGED_AT_ONCE)
    in_parallel(lambda start: project.write(lambda transaction: stage_some(transaction, start)), starts)
    project.write(lambda transaction: bind(transaction, (), True))
    _carry_out(project, [(position, step.query) for position, step in journal.items()], journal.__getitem__)


def finish(project: Project) -> None:
    """Carries out what is left of a binding journal."""
    left = [(row["position"], row["query"]) for row in project.reader.rows("project/list_steps")]
    _carry_out(project, left, lambda position: staged_step(project.read("project/get_step", position=position)))
    project.has_journal, project.has_pending = False, True


def discard_staged(project: Project) -> None:
    """Removes a journal that never became binding."""
    for row in project.reader.rows("project/list_steps"):
        project.reader.run("project/remove_step", position=row["position"])


def stage(queries: Queries, position: str, step: Step) -> None:
    stored = {"position": position, "query": step.query, "rows": _pack(step.rows), "edges": _pack(step.edges)}
    queries.run("project/stage_step", step=stored | {"whole": step.whole})


def _carry_out(project: Project, journal: list[tuple[str, str]], step_at: Callable[[str], Step]) -> None:
    with project.progress.task("Writing", len(journal)) as advance:

        def carry_out(position: str) -> None:
            apply_step(project, position, step_at(position))
            advance(1)

        for positions in _waves(journal):
            in_parallel(carry_out, positions)
    project.write(lambda transaction: transaction.properties.update(journal=None))


def _waves(journal: list[tuple[str, str]]) -> Iterator[list[str]]:
    """Runs of steps that may go at the same time."""
    for query, entries in groupby(journal, key=lambda entry: entry[1]):
        positions = [position for position, _ in entries]
        yield from [positions] if query in NODE_DISJOINT else ([position] for position in positions)


def apply_step(
    project: Project, position: str, step: Step, is_due: Callable[[Queries, str], bool] = lambda *_: True
) -> None:
    """`is_due` is for workers that may be running twice: it says whether the step is still theirs to do."""

    def work(transaction: Transaction) -> None:
        if is_due(transaction.queries, position):
            step.run(project, transaction)
            transaction.queries.run("project/remove_step", position=position)

    try:
        return project.write(work)
    except OutOfMemory:
        if len(step.rows) < 2:
            raise
    pieces = {f"{position}.{number:04}": piece for number, piece in enumerate(step.pieces())}

    def replace(transaction: Transaction) -> None:
        if is_due(transaction.queries, position):
            transaction.queries.run("project/remove_step", position=position)
            for entry in pieces.items():
                stage(transaction.queries, *entry)

    project.write(replace)
    for entry in pieces.items():
        apply_step(project, *entry, is_due)


def staged_step(stored: dict[str, Any]) -> Step:
    edges = pl.read_parquet(stored["edges"]) if stored["edges"] else None
    return Step(stored["query"], pl.read_parquet(stored["rows"]), edges, stored["whole"])


def _pack(frame: pl.DataFrame | None) -> bytes | None:
    if frame is None:
        return None
    buffer = io.BytesIO()
    frame.write_parquet(buffer, compression_level=1, statistics=False)
    return buffer.getvalue()
