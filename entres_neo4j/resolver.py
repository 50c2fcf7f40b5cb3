"""The Python API: a method for each command."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from hashlib import blake2b
from pathlib import Path
from typing import Any, Unpack

import polars as pl

from entres_neo4j import options as given
from entres_neo4j import tables
from entres_neo4j.connection import Connection
from entres_neo4j.errors import InputError, suggestion
from entres_neo4j.graph import journal, records, resolution
from entres_neo4j.graph.project import Project
from entres_neo4j.graph.state import RULES
from entres_neo4j.operations import deciding, evaluation, history, inputs, inspection, loading, results, scoring
from entres_neo4j.operations.deciding import Wish
from entres_neo4j.options import Data, FilePath, LoadOptions, ModelOptions
from entres_neo4j.spark import chosen_engine
from entres_neo4j.views import entity, explanation, review, searching
from entres_neo4j.views.golden import golden_records

Summary = dict[str, Any]


class Resolver(Connection):
    """One project in Neo4j. Use it as a context manager.

    With no name, the project is `ENTRES_PROJECT`, or the one last used in this folder; `run` picks one by its inputs.
    A method that returns a table gives a pandas frame, or with `polars=True` a Polars one, or with `out` writes a file.
    """

    def run(
        self,
        *data: Data,
        out: FilePath | None = None,
        out_format: str | None = None,
        raw: bool = False,
        polars: bool = False,
        engine: str = "local",
        master: str | None = None,
        spark: Any = None,
        **options: Unpack[LoadOptions],
    ) -> Any:
        """Loads and resolves the tables, and gives their rows with `entity_id`; with `out`, a summary.

        Records that an earlier run took from the same path, and that are gone from it, are removed.
        `engine="spark"` makes a new project on the executors of a `master` or a `spark` session, and needs `out`.
        """
        if cluster := chosen_engine(engine, master, spark):
            return cluster.run(self, data, out, out_format, raw, options)
        if out is not None:
            tables.check_output(str(out), data, format=out_format)
        read = self._read(data, options)
        self.name_after(
            [str(table.path or blake2b(table.frame.write_json().encode()).hexdigest()[:8]) for table in read]
        )
        with self.turn(creating="rows") as project:
            resolved = resolution.eagerly(project)
            prepared, loaded = self._load(project, read, options, follow=True)
            resolution.resolve(project, resolved)
        rows = results.with_entities(loaded.records, resolved)
        result = results.deliver(
            results.result([each.layout for each in prepared], rows), out, raw=raw, polars=polars, format=out_format
        )
        if out is None:
            return result
        return {"project": self.project, "records": len(rows), "entities": rows["_entity"].n_unique(), **loaded.summary}

    def coref(
        self, *documents: Any, out: FilePath | None = None, raw: bool = False, polars: bool = False, **options: Any
    ) -> Any:
        """Adds or replaces documents, and gives their mentions with `entity_id` and `uri`; with `out`, a summary.

        Documents are files, folders, frames or `mentions.Document`s. The options are those of `entres coref`.
        """
        from entres_neo4j.operations.coref import coref

        return coref(self, documents, out, raw, polars, options)

    def load(
        self,
        *data: Data,
        replace: bool = False,
        engine: str = "local",
        master: str | None = None,
        spark: Any = None,
        **options: Unpack[LoadOptions],
    ) -> Summary:
        """Adds new records, updates changed ones and skips the rest. `replace` also removes what their sources lack.

        `engine="spark"` makes a new project, as for `run`. Its data may be Spark DataFrames.
        """
        if cluster := chosen_engine(engine, master, spark):
            return cluster.load(self, data, options)
        read = self._read(data, options)
        with self.turn(creating="rows") as project:
            return {"project": self.project, **self._load(project, read, options, replace=replace)[1].summary}

    def adopt(
        self,
        label: str | Sequence[str] | None = None,
        *,
        id_property: str | None = None,
        properties: Sequence[str] | None = None,
        neighbours: bool | None = None,
        via: Sequence[str] | None = None,
        types: bool | None = None,
        **options: Unpack[ModelOptions],
    ) -> Summary:
        """Resolves the database's own nodes with these labels; again, it follows their changes. Options are stored.

        `properties` chooses the evidence, and `neighbours` adds the names of adjacent nodes (`via`: along these
        relationship types only). `types` keeps apart nodes whose other labels differ, as for `__Entity__`.
        """
        from entres_neo4j.operations import adopting

        given.refuse_unknown(options, ModelOptions)
        labels = [label] if isinstance(label, str) else list(label or ())
        adopting.check_labels(labels)
        if labels:
            self.name_after(labels)
        wishes = dict(id_property=id_property, properties=properties, neighbours=neighbours, via=via, types=types)  # noqa: C408
        with self.turn(creating="nodes") as project:
            changed = adopting.adopt(
                project, labels, wishes, lambda read: given.learning(options, self._names(project, options, read))
            )
            resolution.resolve(project)
            status = inspection.status(project)
        return {name: status[name] for name in ("project", "records", "entities")} | changed

    def resolve(self, *, full: bool = False, tolerance: float | None = None, rule: str | None = None) -> Summary:
        """Resolves what has changed, or with `full` everything. `tolerance` and `rule` are stored with the project."""
        if rule not in (None, *RULES):
            raise InputError(f"The rule is {' or '.join(RULES)}, not {rule!r}.{suggestion(str(rule), RULES)}")
        if tolerance is not None and not tolerance >= 0:
            raise InputError(f"The tolerance is a number of bits, 0 or more, or inf; not {tolerance}.")
        with self.turn(resolved=False) as project:
            state = project.state
            if full or rule not in (None, state.rule) or tolerance not in (None, state.chosen_tolerance):
                state.rule = rule or state.rule
                state.chosen_tolerance = state.chosen_tolerance if tolerance is None else float(tolerance)
                journal.commit(project, resolution.queue_everything(project))
            return self._resolved(project)

    def export(
        self,
        out: FilePath | None = None,
        *,
        out_format: str | None = None,
        golden: bool = False,
        keep: str | Mapping[str | None, str] | None = None,
        raw: bool = False,
        polars: bool = False,
    ) -> Any:
        """A row for each record, with its `entity_id`. A .graphml file gets the graph, and a .ttl file mentions as NIF.

        With `golden`, a row for each entity. `keep` is the rule by which values survive ("frequent", "longest",
        "newest:COLUMN" or "source:FIRST,SECOND"), or a rule by column, where the key None stands for the rest.
        """
        if keep and not golden:
            raise InputError("--keep chooses the values of golden records. Add --golden.")
        with self.turn(out=out) as project:
            if not golden and str(out).lower().endswith(".graphml"):
                from entres_neo4j.views import graphml

                return graphml.write(project, str(out))
            if not golden and project.state.kind == "mentions":
                from entres_neo4j.operations import mention_results

                return mention_results.export(project, out, raw=raw, polars=polars, format=out_format)
            if out is not None:
                tables.check_output(str(out), format=out_format)
            layouts = project.state.layouts
            result = golden_records(project, keep) if golden else results.result(layouts, records.everything(project))
        return results.deliver(result, out, raw=raw, polars=polars, format=out_format)

    def show(self, name: str | None = None, *, limit: int = 20) -> Summary:
        """An entity, by its id or a record, with up to `limit` records. With no name, the largest entities."""
        with self.turn() as project:
            return entity.show(project, None if name is None else str(name), limit)

    def explain(self, a: str, b: str | None = None) -> Summary:
        """Why two records are together or apart, or why one is where it is."""
        with self.turn() as project:
            return explanation.explain(project, str(a), None if b is None else str(b))

    def search(
        self,
        description: Mapping[str, object] | None = None,
        /,
        *,
        limit: int = 10,
        scan: bool = False,
        **values: object,
    ) -> list[Summary]:
        """Entities that fit a partial description, best first: `search(name="jon smth", city="leeds")`."""
        with self.turn() as project:
            return searching.search(project, {**(description or {}), **values}, limit, scan)

    def review(self, out: FilePath | None = None, *, limit: int = 100, raw: bool = False) -> Any:
        """The most doubtful pairs, to answer with `link` and `unlink`; with `out`, as a sheet for `answer`."""
        if out is not None:
            tables.check_output(str(out))
        with self.turn(out=out) as project:
            questions = review.queue(project, limit)
            if out is None:
                return questions
            sheet = review.sheet(project, questions)
        return results.deliver(results.Result(sheet, {}), out, raw=raw)

    def answer(self, sheet: Data, *, by: str | None = None) -> list[Summary]:
        """Makes the new decisions on a sheet from `review`, all or none."""
        table = tables.read_table(sheet)
        with self.turn() as project:
            wishes = review.answers_in(project, table, by)
        return self._decide(wishes)

    def delete(self, *names: str) -> Summary:
        """Deletes records, and splits the entities that they held together. Of texts, also whole documents."""
        with self.turn() as project:
            if project.state.kind == "mentions":
                from entres_neo4j.operations import coref

                return {"deleted": coref.delete(project, [str(name) for name in names]), **self._resolved(project)}
            doomed = records.named(project, [str(name) for name in names]).unique("_number")
            loading.delete(project, doomed)
            return {"deleted": len(doomed), **self._resolved(project)}

    def unlink(self, a: str, b: str | None = None, *, by: str | None = None) -> Summary:
        """Keeps two records out of one entity; or `a` from each present member of its entity."""
        return self._decide([Wish("unlink", str(a), None if b is None else str(b), by)])[0]

    def link(self, a: str, b: str, *, by: str | None = None) -> Summary:
        """Unites the whole entities of two records, whatever the scores."""
        return self._decide([Wish("link", str(a), str(b), by)])[0]

    def undo(self, decision: str, *, by: str | None = None) -> Summary:
        """Takes a decision back, and with it the entity ids that it changed."""
        return self._decide([Wish("undo", str(decision), None, by)])[0]

    def decide(self, data: Data, *, by: str | None = None) -> list[Summary]:
        """Makes all the decisions of a table with the columns `decision`, `a` and `b`, or none."""
        return self._decide([wish._replace(by=wish.by or by) for wish in deciding.wishes_in(tables.read_table(data))])

    def decisions(self, out: FilePath | None = None, *, polars: bool = False) -> Any:
        """Every decision with its status, in a table that `decide` takes."""
        with self.turn(out=out) as project:
            return results.deliver(results.Result(deciding.listing(project), {}), out, polars=polars)

    def history(self, name: str | None = None, *, since: int | str | datetime | None = None) -> list[Summary]:
        """The story of a record or entity; with no name, the feed of changes after a sequence number or time."""
        with self.turn() as project:
            return history.history(project, name, since)

    def model(self, out: FilePath | None = None, *, learn: bool = False, **options: Unpack[ModelOptions]) -> Summary:
        """Describes the model, and saves it to `out`. `learn`, or options that change it, learn it again first."""
        given.refuse_unknown(options, ModelOptions)
        with self.turn(out=out) as project:
            scoring.stored_model(project)
            loading.relearn(project, given.learning(options, self._names(project, options), relearn=learn))
            resolution.resolve(project)
            model = scoring.stored_model(project)
        if out is not None:
            with tables.replacing(str(out)) as file:
                file.write(model.to_json().encode())
        return model.describe() | {"tolerance": inspection.shown_tolerance(project.state)}

    def evaluate(self, truth: Data) -> Summary:
        """Pairwise and B³ scores against a table with the columns `id` and `entity`."""
        table = tables.read_table(truth)
        with self.turn() as project:
            judged = evaluation.with_truth(records.everything(project, records.NAMING), table)
        return evaluation.scores(judged["_entity"], judged["_true"])

    def report(self, out: FilePath, *, truth: "Data | None" = None) -> Summary:
        """Writes one self-contained HTML page. With the `truth`, as for `evaluate`, it adds accuracy and errors."""
        from entres_neo4j.views import report

        report.check_output(str(out), truth)
        table = None if truth is None else tables.read_table(truth)
        with self.turn(out=out) as project:
            page = report.page(project, table).encode()
        with tables.replacing(str(out)) as file:
            file.write(page)
        return {"project": self.project, "out": str(out), "bytes": len(page)}

    def browse(
        self, name: str | None = None, *, query: str | None = None, style: bool = False, save: FilePath | None = None
    ) -> Summary:
        """The `url` that opens Neo4j Browser on a record's or entity's surroundings, and the `query` in it.

        `query` picks a saved query instead, and `style` the command that sets colours and captions. `save` is a
        folder to write all of those to.
        """
        from entres_neo4j.views import browser

        with self.turn() as project:
            found = browser.link(project, None if name is None else str(name), query, style)
            return found | {"files": [] if save is None else browser.save(project, Path(save).expanduser())}

    def status(self) -> Summary:
        """The project's counts and settings."""
        with self.turn() as project:
            return inspection.status(project)

    def check(self) -> list[str]:
        """The project's broken invariants: none, unless something else has written to it."""
        with self.turn() as project:
            return inspection.check(project)

    def projects(self) -> list[Summary]:
        """The projects in the database."""
        return inspection.projects(self.database)

    def dump(self, out: FilePath) -> Summary:
        """Writes the project, with its ids, decisions, history and model, to one file."""
        from entres_neo4j.operations import dumping

        with self.turn(out=out) as project:
            dumping.dump(project, str(out))
            return {"project": self.project, "records": project.state.records}

    def restore(self, file: FilePath) -> Summary:
        """Makes a project from a dump, under the dump's own name unless this one was named."""
        from entres_neo4j.operations import dumping

        dumped = dumping.read_dump(Path(file))
        self.project = self.project if self._is_named else dumped.project
        with self.turn(creating=dumped.state.kind) as project:
            dumping.restore(project, dumped)
            resolution.resolve(project)
            return {"project": self.project, "records": project.state.records}

    def drop(self) -> None:
        """Removes the project, and nothing else."""
        with self.bare_turn() as project:
            if not project.version:
                project.require_existing()
            with self.progress.task("Dropping"):
                project.drop()

    def _read(self, data: Sequence[Data], options: LoadOptions) -> list[tables.Table]:
        given.refuse_unknown(options, LoadOptions)
        if not data:
            raise InputError("Give at least one file or frame.")
        reading: dict[str, Any] = {name: options.get(name) for name in ("sheet", "format", "encoding", "delimiter")}
        read = [tables.read_table(each, **reading) for each in data]
        for note in (note for table in read for note in table.notes):
            self.progress.note(note)
        return read

    def _load(
        self, project: Project, read: list[tables.Table], options: LoadOptions, **how: Any
    ) -> tuple[list[inputs.Input], loading.Loaded]:
        naming = inputs.Naming(options.get("id_column"), options.get("source_column"), options.get("source"))
        prepared = inputs.prepare(read, naming, project.state)
        learning = given.learning(options, self._names(project, options, prepared))
        return prepared, loading.load(project, prepared, learning, **how)

    @staticmethod
    def _names(project: Project, options: ModelOptions, prepared: Sequence[inputs.Input] = ()) -> pl.DataFrame | None:
        if options.get("labels") is None:
            return None
        frames = [records.everything(project, records.NAMING), *(each.records for each in prepared)]
        return pl.concat(frame.select("_key", "_id") for frame in frames).unique()

    def _decide(self, wishes: Sequence[Wish]) -> list[Summary]:
        with self.turn() as project:
            made = deciding.decide(project, wishes) if wishes else []
            resolution.resolve(project)
            return made

    def _resolved(self, project: Project) -> Summary:
        counts = resolution.resolve(project).counts
        return {"project": self.project} | {
            name: counts[name] for name in ("records", "entities", "merged", "split", "moved", "unlinked")
        }
