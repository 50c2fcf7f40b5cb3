"""Commands about a project as a whole."""

from typing import Annotated, Any

from typer import Argument, Exit, Option, Typer

from entres_neo4j.cli import rendering
from entres_neo4j.cli.option_groups import learning, taking
from entres_neo4j.cli.shared import AsJson, Project, opened
from entres_neo4j.cli.terminal import counted, say, show, show_json
from entres_neo4j.errors import InputError

app = Typer()
SHOWN_FAULTS = 20


@app.command()
@taking(learning)
def model(
    out: Annotated[
        str | None, Option(metavar="FILE", help="Save the model as JSON, for --model on another project.")
    ] = None,
    learn: Annotated[bool, Option("--learn", help="Learn it again, from the records and decisions.")] = False,
    project: Project = None,
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Show what was learned: types, weights, threshold and tolerance. Options change it."""
    with opened(project) as resolver:
        described = resolver.model(out, learn=learn, **options)
    (show_json if as_json else rendering.model)(described)


@app.command()
def evaluate(
    truth: Annotated[str, Option(metavar="FILE", help="A table with the columns id and entity, and perhaps source.")],
    project: Project = None,
    as_json: AsJson = False,
) -> None:
    """Score the entities against the true ones: pairwise and B-cubed."""
    with opened(project) as resolver:
        show(resolver.evaluate(truth), as_json)


@app.command()
def status(project: Project = None, as_json: AsJson = False) -> None:
    """Show a project's counts and settings."""
    with opened(project) as resolver:
        show(resolver.status(), as_json)


@app.command()
def check(project: Project = None, as_json: AsJson = False) -> None:
    """Test a project's invariants, and exit with 1 when one fails."""
    with opened(project) as resolver:
        faults = resolver.check()
    for fault in () if as_json else faults[:SHOWN_FAULTS]:
        say(fault)
    verdict = (
        f"{counted(len(faults), 'fault')}. `entres resolve --full` derives the entities again."
        if faults
        else "All invariants hold."
    )
    show({"ok": not faults, "faults": faults}, as_json, verdict)
    raise Exit(1 if faults else 0)


@app.command()
def projects(as_json: AsJson = False) -> None:
    """List the projects in the database."""
    with opened(None) as resolver:
        found = resolver.projects()
    if as_json:
        return show_json(found)
    for each in found:
        say(f"{each['project']}  {counted(each['records'], 'record')}")


@app.command()
def dump(
    out: Annotated[str, Option(metavar="FILE", help="Where to write, such as project.entres.")],
    project: Project = None,
    as_json: AsJson = False,
) -> None:
    """Write a project, with its ids, decisions, history and model, to one file."""
    with opened(project) as resolver:
        done = resolver.dump(out)
    if out != "-":
        show(done, as_json, f"Dumped {counted(done['records'], 'record')} to {out}.")


@app.command()
def restore(
    file: Annotated[str, Argument(help="A file made by `entres dump`.")],
    project: Project = None,
    as_json: AsJson = False,
) -> None:
    """Make a project from a dump, under the dump's own name unless another is given."""
    with opened(project) as resolver:
        done = resolver.restore(file)
    show(done, as_json, f"Restored {counted(done['records'], 'record')} as project {done['project']}.")


@app.command()
def drop(
    yes: Annotated[bool, Option("--yes", help="Confirm that its records, ids and decisions go for good.")] = False,
    project: Project = None,
    as_json: AsJson = False,
) -> None:
    """Remove a project from the database, and nothing else."""
    if not yes:
        raise InputError("This removes the project's records, ids and decisions for good. Add --yes to go ahead.")
    with opened(project) as resolver:
        resolver.drop()
    show({"dropped": resolver.project}, as_json, f"Dropped project {resolver.project}.")
