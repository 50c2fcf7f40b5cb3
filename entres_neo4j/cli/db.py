"""`entres db`: the local Neo4j."""

import json
import os
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from entres_neo4j.progress import Progress
    from entres_neo4j.server import LocalServer

app = typer.Typer(help="Start, stop or inspect the local Neo4j.", no_args_is_help=True)

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@app.command()
def start(as_json: AsJson = False) -> None:
    """Start the local Neo4j, and keep it up until `entres db stop`."""
    server, progress = _local_server()
    server.start(progress, keep=True)
    _print_status(server, as_json)


@app.command()
def stop(as_json: AsJson = False) -> None:
    """Stop the local Neo4j. Its data stays."""
    server, progress = _local_server()
    stopped = server.stop(progress)
    if as_json:
        typer.echo(json.dumps({"running": False, "stopped": stopped}))
    else:
        typer.echo("Stopped the local Neo4j." if stopped else "The local Neo4j is not running.")


@app.command()
def status(
    show_password: Annotated[bool, typer.Option("--show-password", help="Print the password too.")] = False,
    as_json: AsJson = False,
) -> None:
    """Tell whether the local Neo4j is running, and how to connect to it."""
    server, _ = _local_server()
    _print_status(server, as_json, show_password)


def _local_server() -> "tuple[LocalServer, Progress]":
    from entres_neo4j.cli.terminal import TerminalProgress
    from entres_neo4j.server import LocalServer

    progress = TerminalProgress()
    if os.environ.get("NEO4J_URI"):
        progress.note("NEO4J_URI is set, so other commands use that server. `entres db` acts on the local one only.")
    return LocalServer(), progress


def _print_status(server: "LocalServer", as_json: bool, show_password: bool = False) -> None:
    status = server.status()
    facts: dict[str, object] = {"version": status.version, "folder": str(status.folder)}
    if status.running:
        facts["pid"] = status.pid
    if address := status.address:
        facts |= {"browser_url": address.browser_url, "uri": address.uri, "username": address.username}
        if show_password:
            facts["password"] = address.password
    if as_json:
        typer.echo(json.dumps({"running": status.running, "keep": status.keep} | facts))
        return
    until = "`entres db stop`" if status.keep else "it has long been unused, or `entres db stop`"
    typer.echo(f"The local Neo4j is running until {until}." if status.running else "The local Neo4j is not running.")
    for name, value in facts.items():
        typer.echo(f"  {name.removesuffix('_url'):<9} {value}")
