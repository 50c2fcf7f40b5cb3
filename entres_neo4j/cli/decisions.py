"""Commands with which a steward corrects entities and follows their changes."""

from typing import Annotated, Any

from typer import Argument, Option, Typer

from entres_neo4j.cli.shared import AsJson, By, Out, Project, opened
from entres_neo4j.cli.terminal import counted, say, show, show_json

app = Typer()
Record = Annotated[str, Argument(help="A record: SOURCE:ID, or ID where that is unambiguous.")]


@app.command()
def unlink(
    a: Record,
    b: Annotated[str | None, Argument(help="Default: each present member of A's entity.")] = None,
    by: By = None,
    project: Project = None,
    as_json: AsJson = False,
) -> None:
    """Keep two records out of one entity, until the decision is undone."""
    with opened(project) as resolver:
        made = resolver.unlink(a, b, by=by)
    show(made, as_json, f"Unlinked {made['record']} from {_others(made)}. `entres undo {made['id']}` takes it back.")


@app.command()
def link(a: Record, b: Record, by: By = None, project: Project = None, as_json: AsJson = False) -> None:
    """Unite the entities of two records, whatever the scores, until the decision is undone."""
    with opened(project) as resolver:
        made = resolver.link(a, b, by=by)
    show(made, as_json, f"Linked {made['record']} with {_others(made)}. `entres undo {made['id']}` takes it back.")


@app.command()
def undo(
    decision: Annotated[str, Argument(help="A decision's id, such as d3.")],
    by: By = None,
    project: Project = None,
    as_json: AsJson = False,
) -> None:
    """Take a decision back, and with it the entity ids that it changed."""
    with opened(project) as resolver:
        made = resolver.undo(decision, by=by)
    show(made, as_json, f"Undid {made['id']}, the {made['kind']} of {made['record']} and {_others(made)}.")


@app.command()
def decide(
    file: Annotated[str, Argument(help="A table with the columns decision (link, unlink or undo), a and b.")],
    by: By = None,
    project: Project = None,
    as_json: AsJson = False,
) -> None:
    """Make all the decisions in a file, or none of them."""
    with opened(project) as resolver:
        made = resolver.decide(file, by=by)
    show(made, as_json, f"Made {counted(len(made), 'decision')}.")


@app.command()
def decisions(out: Out = "-", project: Project = None, as_json: AsJson = False) -> None:
    """List every decision with its status, as a table that `decide` takes."""
    with opened(project) as resolver:
        if as_json and out == "-":
            show_json(resolver.decisions(polars=True).to_dicts())
        else:
            resolver.decisions(out)


@app.command()
def history(
    name: Annotated[str | None, Argument(metavar="[RECORD|ENTITY]", help="Default: the whole project.")] = None,
    since: Annotated[str | None, Option(metavar="SEQUENCE|TIME", help="Only what came after this.")] = None,
    project: Project = None,
    as_json: AsJson = False,
) -> None:
    """Tell the story of a record or an entity, or list merges, splits and moves for another system to follow."""
    with opened(project) as resolver:
        lines = resolver.history(name, since=since)
    if as_json:
        return show_json(lines)
    for line in lines:
        way = " -> ".join(filter(None, (line["from"], line["to"]))) or (
            f"{line['decision']} by {line['by']}" if "by" in line else ""
        )
        keys = ", ".join(line["records"][:3]) + (
            f" and {len(line['records']) - 3:,} more" if len(line["records"]) > 3 else ""
        )
        say(f"{line['sequence'] or '':>5}  {line['at'][:19]}Z  {line['event']:<8} {way}  {keys}")


def _others(made: dict[str, Any]) -> str:
    return made["others"][0] if len(made["others"]) == 1 else counted(len(made["others"]), "record")
