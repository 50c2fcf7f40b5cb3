"""The command that resolves nodes of the user's own graph."""

from typing import Annotated, Any

from typer import Option, Typer

from entres_neo4j.cli.option_groups import learning, taking
from entres_neo4j.cli.shared import AsJson, Project, opened
from entres_neo4j.cli.terminal import counted, show

app = Typer()


@app.command()
@taking(learning)
def adopt(
    label: Annotated[
        list[str] | None,
        Option("--label", metavar="LABEL", help="The nodes' label. Default: those that the project has adopted."),
    ] = None,
    id_property: Annotated[
        str | None, Option("--id", metavar="PROPERTY", help="A unique property to name the records by.")
    ] = None,
    properties: Annotated[
        list[str] | None, Option("--property", metavar="NAME", help="A property to compare. Default: all.")
    ] = None,
    all_properties: Annotated[
        bool, Option("--all-properties", help="Compare all properties again, after an earlier --property.")
    ] = False,
    neighbours: Annotated[
        bool | None,
        Option("--neighbours/--no-neighbours", help="Also compare the names of adjacent nodes.", show_default=False),
    ] = None,
    via: Annotated[
        list[str] | None, Option(metavar="TYPE", help="Compare the neighbours along this relationship type only.")
    ] = None,
    types: Annotated[
        bool | None,
        Option(
            "--types/--no-types",
            help="Keep apart nodes whose other labels differ. Default: only for __Entity__.",
            show_default=False,
        ),
    ] = None,
    project: Project = None,
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Resolve nodes that are already in the database. Run it again to follow their changes."""
    with opened(project) as resolver:
        done = resolver.adopt(
            label,
            id_property=id_property,
            properties=[] if all_properties else properties,
            neighbours=neighbours,
            via=via,
            types=types,
            **options,
        )
    changes = ", ".join(f"{done[name]:,} {name}" for name in ("added", "updated", "deleted") if done[name])
    show(
        done,
        as_json,
        f"{counted(done['records'], 'node')} in {counted(done['entities'], 'entity')} ({changes or 'no change'}). "
        f"Project {done['project']}.",
    )
