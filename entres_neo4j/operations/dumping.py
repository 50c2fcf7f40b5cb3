"""Carries a project to another server: a zip of Parquet tables and a manifest.

Record numbers and index slots count from the project's first, since another server gives it another range.
"""

import io
import json
import uuid
import zipfile
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from entres_neo4j.errors import InputError
from entres_neo4j.graph import changes, decisions, journal, records
from entres_neo4j.graph.candidate_index import PUT
from entres_neo4j.graph.journal import Step, steps
from entres_neo4j.graph.project import NUMBERS, Project, require_known_format
from entres_neo4j.graph.state import FORMAT, State
from entres_neo4j.tables import replacing

MANIFEST = "manifest.json"


@dataclass(frozen=True)
class Dump:
    project: str
    version: int
    state: State
    tables: dict[str, pl.DataFrame]


def dump(project: Project, out: str) -> None:
    first, reader = project.first_number, project.reader
    stored = records.everything(project, [*records.all_properties(project), "_identifiers"])
    edges = records.edges_at(project, stored["_number"].to_list()).filter(pl.col("left") < pl.col("right"))
    parts = project.parts("")

    def frame(rows: list[dict[str, object]]) -> pl.DataFrame:
        return pl.DataFrame(rows, infer_schema_length=None)

    tables = {
        "records": stored.with_columns(pl.col("_number") - first),
        "edges": edges.drop("aside").with_columns(pl.col("left", "right") - first),
        "entities": frame(reader.rows("dump/entities")),
        "decisions": frame(reader.rows("dump/decisions")),
        "history": frame(reader.rows("history/changes", since=0, after=None, mention=None)),
        "documents": frame(reader.rows("dump/documents")),
        "buckets": frame(reader.rows("dump/buckets", first=first, end=first + NUMBERS)),
        "texts": frame([{"name": name, "content": part} for name, part in parts.items() if isinstance(part, str)]),
        "bytes": frame([{"name": name, "content": part} for name, part in parts.items() if isinstance(part, bytes)]),
    }
    manifest = {"format": FORMAT, "project": project.name, "version": project.version, "state": project.state.to_json()}
    with replacing(out) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(MANIFEST, json.dumps(manifest))
        for name, table in tables.items():
            content = io.BytesIO()
            table.write_parquet(content)
            archive.writestr(f"{name}.parquet", content.getbuffer())


def read_dump(path: Path) -> Dump:
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = json.loads(archive.read(MANIFEST))
            require_known_format(manifest["format"], str(path))
            names = [name for name in archive.namelist() if name != MANIFEST]
            tables = {name.removesuffix(".parquet"): pl.read_parquet(archive.read(name)) for name in names}
            return Dump(manifest["project"], manifest["version"], State.from_json(manifest["state"]), tables)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    except (zipfile.BadZipFile, KeyError, ValueError, pl.exceptions.PolarsError):
        raise InputError(
            f"{path} is not a whole dump. Make one with `entres dump --out FILE`, or copy it again."
        ) from None


def restore(project: Project, dumped: Dump) -> None:
    """All or nothing. The next resolve derives the same entities, which keep their ids."""
    if project.exists:
        raise InputError(f"Project {project.name!r} exists. Restore under another --project, or drop it first.")
    project.state = dumped.state
    project.state.decisions_id = uuid.uuid4().hex  # the copy's decisions go their own way from here
    # History goes on from the dump's last sequence number, so that a follower keeps its place.
    project.write(lambda transaction: transaction.properties.update(version=dumped.version))
    journal.commit(project, _plan(dumped.tables, project.first_number))


def _plan(tables: dict[str, pl.DataFrame], first: int) -> list[Step]:
    stored = tables["records"].with_columns(pl.col("_number") + first)
    edges = tables["edges"].with_columns(pl.col("left", "right") + first)
    entities, buckets, made = tables["entities"], tables["buckets"], tables["decisions"]
    if len(entities):
        members = stored.group_by(id="_entity").agg(members="_number")
        entities = entities.join(members, on="id", how="left")
    rows = made.select(decisions.Decision._fields).rows() if len(made) else []
    verdicts = decisions.in_force(decisions.oldest_first(rows))
    return [
        *changes.creation(stored.drop("_entity"), edges, decided=True),
        *steps("documents/put", tables["documents"]),
        *(steps("documents/attach", stored.select("_number", "document")) if len(tables["documents"]) else []),
        *steps("dump/restore_entities", entities),
        *steps("decisions/add", made),
        *decisions.applying(verdicts, verdicts),
        *steps("dump/restore_history", tables["history"]),
        *steps(PUT, buckets.with_columns(pl.col("slot") + first) if len(buckets) else buckets),
        *steps("project/put_parts", tables["texts"]),
        *steps("project/put_parts", tables["bytes"]),
    ]
