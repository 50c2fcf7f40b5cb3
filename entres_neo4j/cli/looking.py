"""Commands that look at entities and change nothing."""

from typing import Annotated

from typer import Argument, Option, Typer

from entres_neo4j.cli import rendering
from entres_neo4j.cli.shared import AsJson, Project, opened
from entres_neo4j.cli.terminal import note, show_json

app = Typer()


@app.command()
def show(
    name: Annotated[str | None, Argument(metavar="[RECORD|ENTITY]", help="Default: list the largest entities.")] = None,
    limit: Annotated[int, Option(metavar="N", help="The most records, or entities, to show.")] = 20,
    project: Project = None,
    as_json: AsJson = False,
) -> None:
    """Show an entity's records side by side, with its centre and disagreements marked."""
    with opened(project) as resolver:
        shown = resolver.show(name, limit=limit)
    if as_json:
        show_json(shown)
    elif name is None:
        rendering.largest(shown["largest"])
    else:
        rendering.entity(shown)


@app.command()
def explain(
    a: Annotated[str, Argument(help="A record, or an entity for its centre.")],
    b: Annotated[str | None, Argument(help="Another one.")] = None,
    project: Project = None,
    as_json: AsJson = False,
) -> None:
    """Say why two records are together or apart, or why one is where it is."""
    with opened(project) as resolver:
        explained = resolver.explain(a, b)
    (show_json if as_json else rendering.one_record if b is None else rendering.two_records)(explained)


@app.command()
def search(
    terms: Annotated[list[str], Argument(metavar="FIELD=VALUE...", help="What you know. Bare words are a name.")],
    limit: Annotated[int, Option(metavar="N", help="The most entities to list.")] = 10,
    scan: Annotated[
        bool, Option("--scan", help="Look through every record: slower, but finds parts of words.")
    ] = False,
    project: Project = None,
    as_json: AsJson = False,
) -> None:
    """Rank entities for a partial or misspelt description. Nothing is stored."""
    description: dict[str, str] = {}
    for term in terms:
        column, value = term.split("=", 1) if "=" in term else ("name", term)
        description[column] = f"{description.get(column, '')} {value}"
    with opened(project) as resolver:
        hits = resolver.search(description, limit=limit, scan=scan)
    if as_json:
        show_json(hits)
    elif hits:
        rendering.found(hits)
    else:
        note("Nothing fits." + ("" if scan else " Add another field, or --scan to look through every record."))
