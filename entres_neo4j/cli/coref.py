"""The command that resolves mentions in text."""

import time
from typing import Annotated, Any

from typer import Argument, Option, Typer

from entres_neo4j.cli.option_groups import Keywords, taking
from entres_neo4j.cli.shared import AsJson, Out, Project, Raw, opened
from entres_neo4j.cli.terminal import counted, note, show_json

app = Typer()


def documents(
    base_uri: Annotated[
        str | None, Option(metavar="URI", help="What entities' URIs start with. Stored with the project.")
    ] = None,
    ignore_links: Annotated[bool, Option("--ignore-links", help="Disregard the mentions' own URIs.")] = False,
    replace: Annotated[bool, Option("--replace", help="Overwrite stored documents even with unrelated ones.")] = False,
    format: Annotated[str | None, Option(metavar="NAME", help="The input's format: jsonl, nif or text.")] = None,
    encoding: Annotated[str | None, Option(metavar="NAME", help="The input's encoding, such as cp1252.")] = None,
    ner_model: Annotated[
        str | None, Option(metavar="NAME", help="The Hugging Face model, or folder, that finds unmarked mentions.")
    ] = None,
) -> Keywords:
    return locals()


def methods(
    method: Annotated[str | None, Option(metavar="NAME", help="default, or latent: the published method.")] = None,
    window: Annotated[int | None, Option(metavar="N", help="Latent: tokens either side. Default: 4.")] = None,
    rank: Annotated[int | None, Option(metavar="N", help="Latent: the rank. Default: chosen from the data.")] = None,
    threshold: Annotated[
        float | None, Option(metavar="WEIGHT", help="Latent: the least weight of an edge. Default: 0.1.")
    ] = None,
    labels: Annotated[
        bool | None, Option("--labels/--no-labels", help="Latent: label similarity. Default: on.", show_default=False)
    ] = None,
    factorisation: Annotated[
        str | None, Option(metavar="NAME", help="Latent: closed-form (default), descent, or none for the baseline.")
    ] = None,
    hardening: Annotated[
        str | None, Option(metavar="NAME", help="Latent: flow (default), set, silhouette or none.")
    ] = None,
) -> Keywords:
    return locals()


@app.command()
@taking(documents, methods)
def coref(
    inputs: Annotated[
        list[str],
        Argument(metavar="DOCUMENTS...", help="JSON Lines, NIF, text files or folders of them; - is standard input."),
    ],
    out: Out = "-",
    raw: Raw = False,
    project: Project = None,
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Resolve mentions across documents, and write each with its entity and URI. --out FILE.ttl writes NIF."""
    started = time.perf_counter()
    with opened(project) as resolver:
        done = resolver.coref(*inputs, out=out, raw=raw, **options)
    if as_json and out != "-":
        show_json(done)
    changed = ", ".join(
        f"{done[name]:,} {name}" for name in ("added", "replaced", "unchanged", "deleted") if done[name]
    )
    note(
        f"{counted(done['mentions'], 'mention')} of {counted(done['entities'], 'entity')} in "
        f"{counted(done['documents'], 'document')} ({changed}), in {time.perf_counter() - started:.1f} s. "
        f"Project {done['project']}" + ("." if out == "-" else f"; wrote {out}.")
    )
