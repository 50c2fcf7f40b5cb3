"""The `entres` command. Each subcommand is one call of the Python API, which it imports only when it runs."""

import os
import sys

import typer

from entres_neo4j.cli import adopt, coref, db, decisions, judging, looking, projects, records, reviewing
from entres_neo4j.cli.terminal import printable
from entres_neo4j.errors import EntresError

app = typer.Typer(
    name="entres",
    help="Tell which rows of messy tables, and which mentions in text, are the same real thing.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they would print local variables, a password among them
    rich_markup_mode=None,
)
for module in (records, looking, reviewing, judging, adopt, coref, decisions, projects):
    app.add_typer(module.app)
app.add_typer(db.app, name="db")


def main() -> None:
    try:
        app()
    except EntresError as error:
        typer.echo(f"Error: {printable(str(error))}", err=True)
        sys.exit(1)
    except BrokenPipeError:  # the reader, such as `head`, has what it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
