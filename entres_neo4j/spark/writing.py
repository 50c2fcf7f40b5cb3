"""Executors write the graph through the journal, so a load is all or nothing, and each step happens exactly once.

Each part is a lane of the journal: a run of steps that shares no node with any other lane. Executors stage their lanes,
the driver makes them binding in one commit, and executors then carry them out side by side.
"""

import uuid
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl
from pyspark import SparkContext

from entres_neo4j.graph import changes, journal, resolution
from entres_neo4j.graph.candidate_index import CandidateIndex
from entres_neo4j.graph.database import Database, Queries
from entres_neo4j.graph.journal import Step
from entres_neo4j.graph.project import Project, Transaction
from entres_neo4j.graph.state import State
from entres_neo4j.matching.arrays import unpack
from entres_neo4j.matching.pipeline import identifiers_of
from entres_neo4j.operations.scoring import numbered_edges, scored_properties
from entres_neo4j.progress import QUIET
from entres_neo4j.server import Address
from entres_neo4j.spark.candidates import filed
from entres_neo4j.spark.components import by_component
from entres_neo4j.spark.matching import Matched
from entres_neo4j.spark.outlines import FACTS, records_of
from entres_neo4j.spark.parts import Parcel, Part, Parts


@dataclass(frozen=True)
class Turn:
    """The driver's turn, as executors share it. It travels inside tasks, never in Spark's configuration."""

    address: Address
    name: str
    serial: int
    version: int
    writer: str
    state: str

    @classmethod
    def of(cls, project: Project) -> "Turn":
        state = project.state.to_json()
        return cls(project.database.address, project.name, project.serial, project.version, project.writer, state)

    @contextmanager
    def joined(self) -> Iterator[Project]:
        with closing(Database(self.address)) as database, database.session() as session:
            project = Project(database, self.name, Queries(session, project=self.name), QUIET, {})
            project.serial, project.version, project.writer = self.serial, self.version, self.writer
            project.state, project.exists = State.from_json(self.state), False
            yield project

    def check(self) -> None:
        """Fails if Neo4j cannot be reached from here, which is better known before the matching than after it."""
        Database(self.address).close()


def stage(project: Project, matched: Matched, last: Sequence[Step]) -> int:
    """Writes the index and stages the journal, neither of which anybody reads yet. Gives the number of lanes."""
    journal.discard_staged(project)
    project.write(lambda transaction: None)  # from here on, only this turn's token is accepted
    with project.progress.task("Indexing"):
        retire = _write_index(project, matched.homes)
    turn, model, columns = Turn.of(project), matched.model, project.state.evidence_columns

    def carried(rows: pl.DataFrame) -> pl.DataFrame:
        scores = scored_properties(rows["_information"].to_numpy(), identifiers_of(model, records_of(rows, columns)))
        return rows.drop(*FACTS, "_information").hstack(scores)

    def stage_lane(part: Part) -> None:
        with turn.joined() as project:
            _stage_lane(project, part.index, _creation(part, project.first_number))

    with project.progress.task("Staging"):
        lanes = by_component(matched.homes, matched.edges, carried)
        lanes.ask(stage_lane)
        _stage_lane(project, lanes.count, [*last, *retire])
    return lanes.count + 1


def bind(project: Project) -> None:
    """Makes the staged load binding. The token changes, so that a task that outlived its stage can stage no more."""
    writer = uuid.uuid4().hex
    properties = {"state": project.state.to_json(), "journal": True, "writer": writer}
    project.write(lambda transaction: transaction.properties.update(properties))
    project.writer, project.exists, project.has_pending = writer, True, True


def carry_out(project: Project, context: SparkContext, lanes: int) -> None:
    turn = Turn.of(project)
    with project.progress.task("Writing and resolving"):
        context.parallelize(range(lanes), lanes).foreach(partial(work_off, turn))
    project.write(lambda transaction: transaction.properties.update(journal=None))


def work_off(turn: Turn, lane: int) -> None:
    """Carries out what is left of a lane, in order. Another attempt at it may have died, or may still be running."""

    def is_due(queries: Queries, position: str) -> bool:
        queries.run("spark/hold_lane", lane=_prefix(lane))
        return queries.run("spark/next_position", lane=_prefix(lane)).get("position") == position

    with turn.joined() as project:
        resolution.eagerly(project)
        while stored := project.reader.run("spark/next_step", lane=_prefix(lane)):
            journal.apply_step(project, stored["position"], journal.staged_step(stored["step"]), is_due)


def _prefix(lane: int) -> str:
    return f"{lane:06}-"


def _stage_lane(project: Project, lane: int, steps: Sequence[Step]) -> None:
    def put(position: str, step: Step, transaction: Transaction) -> None:
        transaction.queries.run("spark/hold_lane", lane=_prefix(lane))
        transaction.queries.run("project/remove_step", position=position)  # an earlier attempt's, which is the same
        journal.stage(transaction.queries, position, step)

    for at, step in enumerate(steps):
        project.write(partial(put, f"{_prefix(lane)}{at:08}", step))


def _creation(part: Part, first_number: int) -> list[Step]:
    records = part["records"].sort("_number").with_columns(pl.col("_number") + first_number)
    numbers, edges = records["_number"], part["edges"].sort("left", "right")
    rows = {
        end: np.searchsorted(numbers.to_numpy() - first_number, unpack(edges[end].to_numpy())[1])
        for end in ("left", "right")
    }
    edges = changes.complete_edges(numbered_edges(edges.with_columns(**rows), numbers))
    return changes.creation(records, edges, decided=False)


def _write_index(project: Project, homes: Parts) -> list[Step]:
    """Each part writes its own range of buckets. Gives the steps that remove an earlier index."""
    count = homes.count
    postings = homes.send(lambda part: [Parcel("filed", filed(part), part.index)])
    retire = CandidateIndex(project).start_anew(sum(postings.ask(lambda part: len(part["filed"]))))
    turn, bits = Turn.of(project), project.state.index_bits
    firsts = np.linspace(0, 1 << bits, count + 1, dtype=np.int64)

    def by_bucket(part: Part) -> Iterator[Parcel]:
        rows = part["filed"]
        buckets = rows["key"].to_numpy().astype(np.int64) >> (32 - bits)
        yield Parcel("filed", rows, np.searchsorted(firsts, buckets, "right") - 1)

    def write(part: Part) -> None:
        with turn.joined() as project:

            def put(step: Step, transaction: Transaction) -> None:
                transaction.queries.run("spark/hold_lane", lane=_prefix(part.index))
                step.run(project, transaction)

            rows = part["filed"].with_columns(pl.col("number").cast(pl.Int64) + project.first_number)
            for step in CandidateIndex(project).filling(rows, np.arange(*firsts[part.index : part.index + 2])):
                project.write(partial(put, step))

    postings.send(by_bucket).ask(write)
    return retire
