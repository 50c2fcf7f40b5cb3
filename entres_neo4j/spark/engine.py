"""`run` and `load` on Spark."""

import uuid
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import polars as pl
from pyspark import SparkContext
from pyspark.sql import SparkSession

from entres_neo4j import options as given
from entres_neo4j import tables
from entres_neo4j.connection import Connection
from entres_neo4j.errors import EntresError, InputError
from entres_neo4j.graph import changes, resolution
from entres_neo4j.graph.journal import Step
from entres_neo4j.graph.project import Project
from entres_neo4j.matching import Settings
from entres_neo4j.operations import inputs, loading, scoring
from entres_neo4j.options import LoadOptions
from entres_neo4j.spark import exporting, writing
from entres_neo4j.spark.inputs import Inputs, read_inputs
from entres_neo4j.spark.matching import match_all
from entres_neo4j.spark.pieces import Reading, described
from entres_neo4j.spark.session import session


@dataclass(frozen=True)
class Engine:
    master: str | None
    spark: SparkSession | None

    def run(
        self,
        connection: Connection,
        data: Sequence[Any],
        out: object,
        out_format: str | None,
        raw: bool,
        options: LoadOptions,
    ) -> dict[str, Any]:
        if out is None:
            raise InputError(
                "The Spark engine gives no frame, which would gather the table. Give `out`, or use `load`."
            )
        tables.check_output(str(out), data, format=out_format)
        kind = exporting.streamed_format(str(out), out_format)
        connection.name_after([str(each.path or f"frame-{uuid.uuid4().hex}") for each in _described(data, options)])
        with connection.bare_turn(creating=True) as project:
            summary = self._load(project, data, options, follow=True)
            exporting.export(project, str(out), kind, raw)
            entities = project.reader.run("spark/count_entities")["entities"]
        return {"project": project.name, "records": project.state.records, "entities": entities, **summary}

    def load(self, connection: Connection, data: Sequence[Any], options: LoadOptions) -> dict[str, Any]:
        _described(data, options)
        with connection.bare_turn(creating=True) as project:
            return {"project": project.name, **self._load(project, data, options, follow=False)}

    def _load(self, project: Project, data: Sequence[Any], options: LoadOptions, *, follow: bool) -> dict[str, Any]:
        lanes = _interrupted_lanes(project, data)
        if project.exists and not lanes:
            raise InputError(
                f"Project {project.name!r} is loaded already, and the Spark engine only makes new ones. Add to it "
                "without --engine spark, get its rows with `entres export`, or choose another --project."
            )
        with session(self.spark, self.master) as spark:
            context = spark.sparkContext
            with project.progress.task("Starting executors"):
                context.parallelize([writing.Turn.of(project)], 1).foreach(writing.Turn.check)
            if lanes:
                project.progress.note("Finishing the load that was interrupted, with the rows and options that it had.")
            else:
                lanes = _stage_or_drop(project, context, data, options, follow)
            writing.bind(project)
            writing.carry_out(project, context, lanes)
        resolution.resolve(project)  # components too large for one step
        return {"added": project.state.records, "updated": 0, "unchanged": 0, "deleted": 0, "learned": True}


def _interrupted_lanes(project: Project, data: Sequence[Any]) -> int | None:
    """The number of lanes, if a load of these paths became binding and was not finished."""
    loaded = {path for layout in project.state.layouts for path in layout.paths}
    is_same = project.has_journal and loaded == {str(described(each).path) for each in data}
    return project.reader.run("spark/count_lanes")["lanes"] if is_same else None


def _stage_or_drop(
    project: Project, context: SparkContext, data: Sequence[Any], options: LoadOptions, follow: bool
) -> int:
    naming = inputs.Naming(options.get("id_column"), options.get("source_column"), options.get("source"))
    reading = Reading(options.get("format"), options.get("encoding"), options.get("delimiter"))
    with read_inputs(context, data, naming, reading, project.progress) as read:
        try:
            return _stage(project, read, options, follow)
        except Exception:
            with suppress(EntresError):  # if Neo4j is gone too, the next load removes what was staged
                project.drop()
            raise


def _described(data: Sequence[Any], options: LoadOptions) -> list[tables.Table]:
    given.refuse_unknown(options, LoadOptions)
    if not data:
        raise InputError("Give at least one file or frame.")
    return list(map(described, data))


def _stage(project: Project, read: Inputs, options: LoadOptions, follow: bool) -> int:
    state = project.state
    inputs.remember_layouts(
        state, [inputs.Input(layout, pl.DataFrame(), None, False) for layout in read.layouts], replacing=False
    )
    names = _labelled_names(read, options)
    wishes = given.learning(options, names)
    last: list[Step] = []
    loading.accept(project, wishes, last)
    labels = None if names is None else scoring.labelled_rows(project, names["_key"], wishes.labels or [])
    if names is not None and labels is not None:
        labels = labels.with_columns(**{end: names["_key"].gather(labels[end]) for end in ("left", "right")})
    matched = match_all(
        read.parts,
        len(read),
        state.evidence_columns,
        link=state.link,
        settings=Settings.from_dict(state.settings),
        labels=labels,
        model=wishes.model,
        progress=project.progress,
    )
    state.records = state.numbers_used = len(read)
    scoring.take_model(project, matched.model, len(read), is_given=wishes.model is not None)
    last.append(changes.put_part("model", matched.model.to_json()))
    if follow:
        for layout, numbers in zip(read.layouts, read.ranges, strict=True):
            last += [loading.note_of_run(path, numbers.start, numbers.stop) for path in layout.paths]
    return writing.stage(project, matched, last)


def _labelled_names(read: Inputs, options: LoadOptions) -> pl.DataFrame | None:
    """The `_key` and `_id` of each record that a label may name."""
    labels = options.get("labels")
    if labels is None:
        return None
    cells = pl.concat([column.alias("cell") for column in tables.read_table(labels).frame]).unique()
    is_named = pl.any_horizontal(pl.all().is_in(cells.implode()))
    return pl.concat(read.parts.ask(lambda part: part["records"].select("_key", "_id").filter(is_named)))
