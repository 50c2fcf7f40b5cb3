"""Mentions with their entities and URIs, as a table or as NIF."""

import gzip
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any
from urllib.parse import quote

import polars as pl

from entres_neo4j import tables
from entres_neo4j.errors import InputError
from entres_neo4j.graph import documents
from entres_neo4j.graph.project import Project
from entres_neo4j.mentions import Document
from entres_neo4j.mentions.reading import format_of
from entres_neo4j.operations import results
from entres_neo4j.tables.formats import is_gzip_name

BASE_URI = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:[^\x00-\x20<>\"{}|^`\\#]+#?")


def checked_base(base_uri: str | None) -> str | None:
    if base_uri is None:
        return None
    if not BASE_URI.fullmatch(base_uri):
        raise InputError(f"--base-uri {base_uri!r} is not a URI. Give one such as https://example.org/entity/.")
    return base_uri if base_uri.endswith(("/", "#", ":", "=", "_", "-")) else base_uri + "/"


def base_of(project: Project) -> str:
    return project.state.options.get("base_uri") or f"urn:entres:{quote(project.name, safe='')}:"


def is_nif(out: object) -> bool:
    return out is not None and format_of(str(out)) == "nif"


def check_output(out: Any, inputs: Sequence[Any] = (), format: str | None = None) -> None:
    if out is not None:
        tables.check_output(str(out), inputs, format="csv" if is_nif(out) else format)  # NIF is no table's format


def table(project: Project, only: Iterable[Document] | None = None) -> pl.DataFrame:
    """All mentions, or those of these documents in their order. An entity takes the link of any of its mentions."""
    minted = base_of(project) + pl.col("_entity")
    rows = documents.stored_mentions(project).select(
        pl.col("_id").alias("id"),
        "document",
        pl.col("start", "end").cast(pl.Int64),
        "text",
        entity_id="_entity",
        uri=pl.coalesce("link", pl.col("link").min().over("_entity"), minted),
    )
    if len(torn := rows.filter(pl.col("uri").n_unique().over("entity_id") > 1)):
        project.progress.note(
            f"A steward's link holds entity {torn['entity_id'][0]} together, though its mentions now have different "
            "knowledge-base URIs. `entres decisions` lists what to undo."
        )
    if only is None:
        return rows
    ids = pl.DataFrame({"id": [mention.id for document in only for mention in document.mentions]}, {"id": pl.String})
    return ids.join(rows, on="id", maintain_order="left")


def export(project: Project, out: Any, *, raw: bool, polars: bool, format: str | None) -> Any:
    check_output(out, format=format)
    texts = documents.stored(project).documents.values() if is_nif(out) else ()
    return deliver(table(project), texts, base_of(project), out, raw=raw, polars=polars, format=format)


def deliver(rows: pl.DataFrame, texts: Iterable[Document], base_uri: str, out: Any, **how: Any) -> Any:
    if not is_nif(out):
        return results.deliver(results.Result(rows, {}), out, **how)
    from entres_neo4j.mentions.nif import write_nif

    content = io.BytesIO()
    triples_only = str(out).lower().removesuffix(".gz").endswith(".nt")
    write_nif(texts, dict(rows.select("id", "uri").rows()), base_uri, content, triples_only=triples_only)
    with tables.replacing(str(out)) as file:
        file.write(gzip.compress(content.getbuffer(), mtime=0) if is_gzip_name(str(out)) else content.getbuffer())
    return {"rows": len(rows)}
