"""`entres db`: the local Neo4j."""

import os
from typing import TYPE_CHECKING, Annotated

import typer

from entres_neo4j.cli.shared import AsJson
from entres_neo4j.cli.terminal import TerminalProgress, note, say, show, show_json

if TYPE_CHECKING:
    from entres_neo4j.server import LocalServer

app = typer.Typer(help="Start, stop or inspect the local Neo4j.", no_args_is_help=True)


@app.command()
def start(as_json: AsJson = False) -> None:
    """Start the local Neo4j, and keep it up until `entres db stop`."""
    server = _local_server()
    server.start(TerminalProgress(), keep=True)
    _print_status(server, as_json)


@app.command()
def stop(as_json: AsJson = False) -> None:
    """Stop the local Neo4j. Its data stays."""
    stopped = _local_server().stop(TerminalProgress())
    text = "Stopped the local Neo4j." if stopped else "The local Neo4j is not running."
    show({"running": False, "stopped": stopped}, as_json, text)


@app.command()
def status(
    show_password: Annotated[bool, typer.Option("--show-password", help="Print the password too.")] = False,
    as_json: AsJson = False,
) -> None:
    """Tell whether the local Neo4j is running, and how to connect to it."""
    _print_status(_local_server(), as_json, show_password)


def _local_server() -> "LocalServer":
    from entres_neo4j.server import LocalServer

    if os.environ.get("NEO4J_URI"):
        note("NEO4J_URI is set, so other commands use that server. `entres db` acts on the local one only.")
    return LocalServer()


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
        show_json({"running": status.running, "keep": status.keep} | facts)
        return
    until = "`entres db stop`" if status.keep else "it has long been unused, or `entres db stop`"
    say(f"The local Neo4j is running until {until}." if status.running else "The local Neo4j is not running.")
    for name, value in facts.items():
        say(f"  {name.removesuffix('_url'):<9} {value}")
