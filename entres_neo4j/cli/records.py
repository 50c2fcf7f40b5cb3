"""Commands that take records in and give entities out."""

import time
from typing import Annotated, Any

from typer import Argument, Option, Typer

from entres_neo4j.cli.option_groups import engines, learning, reading, taking
from entres_neo4j.cli.shared import AsJson, Out, Project, Raw, opened
from entres_neo4j.cli.terminal import counted, note, show, show_json

app = Typer()
Files = Annotated[list[str], Argument(metavar="FILE...", help="Tables; - is standard input.")]
OutFormat = Annotated[str | None, Option(metavar="NAME", help="The output's format, where no extension gives it.")]


@app.command()
@taking(reading, learning, engines)
def run(
    files: Files,
    out: Out = "-",
    out_format: OutFormat = None,
    raw: Raw = False,
    project: Project = None,
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Load and resolve tables, and write their rows with an entity_id."""
    started = time.perf_counter()
    with opened(project) as resolver:
        done = resolver.run(*files, out=out, out_format=_format(out, out_format, as_json), raw=raw, **options)
    if as_json and out != "-":
        show_json(done)
    note(
        f"{counted(done['records'], 'record')} in {counted(done['entities'], 'entity')} ({_changes(done)}), "
        f"in {time.perf_counter() - started:.1f} s. Project {done['project']}"
        + ("." if out == "-" else f"; wrote {out}.")
    )


@app.command()
@taking(reading, learning, engines)
def load(
    files: Files,
    replace: Annotated[bool, Option("--replace", help="Also remove what these sources no longer hold.")] = False,
    project: Project = None,
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Add or update records and their matches."""
    with opened(project) as resolver:
        done = resolver.load(*files, replace=replace, **options)
    show(done, as_json, f"Project {done['project']}: {_changes(done)}.")


@app.command()
def resolve(
    full: Annotated[bool, Option("--full", help="Derive every entity again from the stored graph.")] = False,
    tolerance: Annotated[
        float | None,
        Option(
            metavar="BITS",
            help="How much thinner a record may be than the entity that follows it; inf gives connected components.",
        ),
    ] = None,
    rule: Annotated[str | None, Option(metavar="NAME", help="The reading of the rule: edgewise or literal.")] = None,
    project: Project = None,
    as_json: AsJson = False,
) -> None:
    """Resolve what has changed. The tolerance and the rule are stored with the project."""
    with opened(project) as resolver:
        done = resolver.resolve(full=full, tolerance=tolerance, rule=rule)
    show(done, as_json, _outcome(done))


@app.command()
def export(
    out: Out = "-",
    out_format: OutFormat = None,
    golden: Annotated[bool, Option("--golden", help="Write a row for each entity instead.")] = False,
    keep: Annotated[
        list[str] | None,
        Option(
            metavar="[COLUMN=]RULE",
            help="Which value a golden row keeps: frequent (the default), longest, newest:COLUMN or source:A,B.",
        ),
    ] = None,
    raw: Raw = False,
    project: Project = None,
    as_json: AsJson = False,
) -> None:
    """Write a row for each record, with its entity_id; to FILE.graphml, the graph of records and matches."""
    rules = {column if equals else None: rule for column, equals, rule in (text.rpartition("=") for text in keep or ())}
    with opened(project) as resolver:
        done = resolver.export(out, out_format=_format(out, out_format, as_json), golden=golden, keep=rules, raw=raw)
    if out != "-":
        show(done, as_json, f"Wrote {counted(done['rows'], 'row')} to {out}.")


@app.command()
def delete(
    records: Annotated[list[str], Argument(metavar="RECORD...", help="SOURCE:ID, or ID where that is unambiguous.")],
    project: Project = None,
    as_json: AsJson = False,
) -> None:
    """Delete records, and split the entities that they held together."""
    with opened(project) as resolver:
        done = resolver.delete(*records)
    show(done, as_json, f"Deleted {counted(done['deleted'], 'record')}. {_outcome(done)}")


def _format(out: str, given: str | None, as_json: bool) -> str | None:
    return given or ("json" if as_json and out == "-" else None)


def _changes(done: dict[str, Any]) -> str:
    return (
        ", ".join(f"{done[name]:,} {name}" for name in ("added", "updated", "unchanged", "deleted") if done[name])
        or "no rows"
    )


def _outcome(done: dict[str, Any]) -> str:
    if not done["records"]:
        return "Nothing was left to resolve."
    changed = ", ".join(
        counted(done[event], noun) for event, noun in (("merged", "merge"), ("split", "split"), ("moved", "move"))
    )
    return f"Resolved {counted(done['records'], 'record')} into {counted(done['entities'], 'entity')}: {changed}."
