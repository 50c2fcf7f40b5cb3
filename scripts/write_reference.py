"""Writes docs/cli.md and docs/api.md from the code."""

import inspect
import re
from pathlib import Path

import typer

import entres_neo4j
from entres_neo4j.cli import app
from entres_neo4j.options import LoadOptions, ModelOptions

DOCS = Path(__file__).parents[1] / "docs"
GENERATED = "<!-- Written by scripts/write_reference.py. -->"


def commands(group, path="entres"):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{path} {name}")
        else:
            yield f"{path} {name}", command


def spelling(parameter):
    if parameter.param_type_name == "argument":
        return parameter.metavar or parameter.name.upper()
    value = "" if parameter.is_flag else " " + (parameter.metavar or parameter.name.upper())
    return "/".join([*parameter.opts, *parameter.secondary_opts]) + value


def cli_page():
    lines = [
        f"# Commands\n\n{GENERATED}\n",
        "Results go to standard output, and progress and notes to standard error. An error is a line or two and a",
        "non-zero exit. `--json` prints the result as JSON. `--project NAME` [names the project](live.md#projects).",
    ]
    for name, command in commands(typer.main.get_command(app)):
        lines += [f"\n## {name}\n", inspect.cleandoc(command.help)]
        own = [each for each in command.params if each.name not in ("project", "as_json")]
        lines += ["\n| argument or option | meaning |", "|---|---|"] if own else []
        lines += [f"| `{cell(spelling(each))}` | {cell(each.help)} |" for each in own]
    return "\n".join(lines) + "\n"


def cell(text):
    return text.replace("|", "\\|")


def call(name, function):
    parameters = [each.replace(annotation=each.empty) for each in inspect.signature(function).parameters.values()]
    signature = str(inspect.Signature([each for each in parameters if each.name != "self"]))
    return f"\n### `{name}{re.sub(r'<[^>]*Progress[^>]*>', 'QUIET', signature)}`\n\n{inspect.getdoc(function)}"


def api_page():
    resolver = entres_neo4j.Resolver
    methods = [(name, each) for name, each in vars(resolver).items() if inspect.isfunction(each) and name[0] != "_"]
    reading = [name for name in LoadOptions.__annotations__ if name not in ModelOptions.__annotations__]
    lines = [
        f"# Python API\n\n{GENERATED}\n",
        "`entres_neo4j` has `resolve`, `Resolver`, `Address` (a server's `uri`, `username`, `password` and `database`,",
        "in place of the `NEO4J_*` variables), and the errors `InputError` and `ServerError`, both `EntresError`s.",
        "Notes go to the logger `entres`.\n",
        "`**options` are those of [the commands](cli.md). `source` is `--source-name`, `source_column` is `--source`",
        "and `id_column` is `--id`.\n",
        f"- For the model: {', '.join(f'`{name}`' for name in ModelOptions.__annotations__)}.",
        f"- For `run`, `load` and `resolve(frame)`, also: {', '.join(f'`{name}`' for name in reading)}.",
        "\n## One call",
        call("resolve", entres_neo4j.resolve),
        "\n## A project",
        call("Resolver", resolver),
        *(call(name, method) for name, method in methods),
    ]
    return "\n".join(lines) + "\n"


PAGES = {"cli.md": cli_page, "api.md": api_page}

if __name__ == "__main__":
    for file, page in PAGES.items():
        (DOCS / file).write_text(page(), encoding="utf-8")
