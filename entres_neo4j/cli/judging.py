"""Commands that show a project's result in a web browser."""

import sys
from typing import Annotated

from typer import Argument, Option, Typer

from entres_neo4j.cli.shared import AsJson, Project, opened
from entres_neo4j.cli.terminal import note, say, show, show_json

app = Typer()


@app.command()
def report(
    out: Annotated[str, Option(metavar="FILE.html", help="Where to write the page; - is standard output.")],
    truth: Annotated[
        str | None, Option(metavar="FILE", help="The true entities, as for evaluate: adds accuracy and errors.")
    ] = None,
    project: Project = None,
    as_json: AsJson = False,
) -> None:
    """Write one self-contained page: counts, scores, weights, risky entities and prevented merges."""
    with opened(project) as resolver:
        done = resolver.report(out, truth=truth)
    if out != "-":
        show(done, as_json, f"Wrote {out}.")


@app.command()
def browse(
    name: Annotated[
        str | None, Argument(metavar="[RECORD|ENTITY]", help="What to show. Default: the largest entities.")
    ] = None,
    query: Annotated[
        str | None,
        Option(metavar="NAME", help="A saved query: largest-entities, bridges, near-misses or decisions."),
    ] = None,
    style: Annotated[
        bool, Option("--style", help="Give Browser colours, and captions from this project's columns.")
    ] = False,
    save: Annotated[
        str | None, Option(metavar="FOLDER", help="Also write the style and the saved queries, to drop on Browser.")
    ] = None,
    opens: Annotated[
        bool | None,
        Option(
            "--open/--no-open",
            help="Open the link. Default: in a terminal, for the local server.",
            show_default=False,
        ),
    ] = None,
    project: Project = None,
    as_json: AsJson = False,
) -> None:
    """Open Neo4j Browser on an entity or a saved query, and print the link."""
    with opened(project) as resolver:
        found = resolver.browse(name, query=query, style=style, save=save)
    if as_json:
        show_json(found)
    elif found["is_local"]:
        say(found["url"])
        note("Log in with the password from `entres db status --show-password`, and run the query.")
    else:
        for line in [found["url"], "", *found["query"].splitlines()]:
            say(line)
        note("The link assumes the usual place of your server's Browser. If it is elsewhere, paste the query there.")
    if save:
        note(f"Drop the files in {save} on Browser's window, one at a time, to add the style and the saved queries.")
    elif not (style or as_json):
        note("`entres browse --style` sets colours and captions for this project.")
    if opens or (opens is None and found["is_local"] and not as_json and sys.stdout.isatty()):
        import webbrowser

        webbrowser.open(found["url"])
