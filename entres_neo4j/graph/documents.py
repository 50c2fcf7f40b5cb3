"""Stores documents, and turns a new set of mentions and pairs into a change of only what differs."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

import polars as pl

from entres_neo4j.errors import InputError
from entres_neo4j.graph import changes, journal, records
from entres_neo4j.graph.changes import Change
from entres_neo4j.graph.journal import STEP_BYTES, Step, steps
from entres_neo4j.graph.keep_apart import Groups
from entres_neo4j.graph.project import Project, in_parallel
from entres_neo4j.graph.state import Layout
from entres_neo4j.mentions import Document, MatchedMentions, Mention
from entres_neo4j.tables import record_key

SOURCE = "mention"
VALUES = ["document", "start", "end", "text", "link"]  # a mention's properties; `link` is its knowledge-base URI
LAYOUT = Layout("documents", [], ["id", *VALUES], "id", None, {}, [SOURCE], [])
EDGE = ["left", "right", "score", "match", "reason"]


class Stored(NamedTuple):
    documents: dict[str, Document]  # in the order in which their mentions were loaded
    origins: dict[str, str | None]  # the path that each came from
    mentions: pl.DataFrame  # as records


def stored(project: Project) -> Stored:
    listed = project.reader.run("documents/list")["rows"] if project.exists else []
    filled = accumulate(length for *_, length in listed)
    pages = groupby(zip(listed, filled, strict=True), key=lambda entry: entry[1] // STEP_BYTES)
    ids = [[row[0] for row, _ in page] for _, page in pages]
    texts = {id: text for rows in in_parallel(lambda page: _texts(project, page), ids) for id, text in rows}
    mentions = stored_mentions(project)
    marked = defaultdict(list)
    for id, document, start, end, text, link in mentions.select("_id", *VALUES).rows():
        marked[document].append(Mention(id, int(start), int(end), text, link))
    documents = {id: Document(id, texts[id], tuple(marked[id])) for id in dict.fromkeys([*marked, *sorted(texts)])}
    return Stored(documents, {id: origin for id, origin, _ in listed}, mentions)


def _texts(project: Project, ids: list[str]) -> list[list[str]]:
    return project.read("documents/texts", ids=ids)["rows"]


def stored_mentions(project: Project) -> pl.DataFrame:
    """By document, and by position in it."""
    found = records.everything(project, ["_key", "_id", "_information", *VALUES])
    return found.sort(pl.col("_number").min().over("document"), pl.col("start", "end").cast(pl.Int64), "_id")


def refuse_two_links(project: Project, unions: Sequence[tuple[str, str]], members: Mapping[str, list[str]]) -> None:
    """Refuses to unite entities that have different knowledge-base URIs. `members` holds their mentions' keys."""
    found = records.by_keys(project, [key for keys in members.values() for key in keys], ["link"]).drop_nulls("link")
    number = {entity: at for at, entity in enumerate(members)}
    links = {number[entity]: link for entity, link in found.select("_entity", "link").rows()}
    groups = Groups(marks={at: {0: link} for at, link in links.items()})
    for a, b in unions:
        if groups.join(number[a], number[b]):
            sides = {groups.find(number[a]), groups.find(number[b])}
            listed = " and ".join(sorted({link for at, link in links.items() if groups.find(at) in sides}))
            raise InputError(
                f"That would give one entity two knowledge-base URIs, {listed}. "
                "Correct one in the documents, and run `entres coref` again; nothing was changed."
            )


def document_steps(before: Stored, documents: Mapping[str, Document], origins: Mapping[str, str | None]) -> list[Step]:
    gone = [id for id in before.documents if id not in documents]
    written = [
        (id, document.text, origins[id])
        for id, document in documents.items()
        if id not in before.documents or (before.documents[id].text, before.origins[id]) != (document.text, origins[id])
    ]
    rows = pl.DataFrame(written, schema=dict.fromkeys(("id", "text", "origin"), pl.String), orient="row")
    return [*steps("documents/delete", pl.DataFrame({"id": gone})), *steps("documents/put", rows)]


def difference(project: Project, before: pl.DataFrame, matched: MatchedMentions, order: Sequence[str]) -> Change:
    """The change from the stored mentions and edges to these. New mentions are numbered in the documents' `order`."""
    wanted = matched.mentions.with_row_index("row").select(
        "row",
        "document",
        "text",
        pl.col("start", "end").cast(pl.String),
        link="uri",
        _id="id",
        _key=record_key(SOURCE, "") + pl.col("id"),
        _source=pl.lit(SOURCE),
        _information=pl.Series(matched.information, dtype=pl.Float64),
        _identifiers=pl.when(pl.col("uri").is_not_null()).then(pl.concat_list("uri")),
    )
    kept = wanted.join(before, on=["_key", "document"], suffix="_was").filter(_is_same_mention())
    deleted = before.join(kept, on="_number", how="anti", maintain_order="left")
    rank = pl.DataFrame({"document": order}, schema={"document": pl.String}).with_row_index("rank")
    created = wanted.join(kept, on="row", how="anti").join(rank, on="document").sort("rank", "row").drop("rank")
    created = changes.numbered(project, created)
    edited = pl.any_horizontal(pl.col(name).ne_missing(pl.col(f"{name}_was")) for name in VALUES[1:])
    change = Change(
        created=created.drop("row"),
        updated=kept.filter(edited).select(created.drop("row").columns),
        rescored=kept.filter(~edited & (pl.col("_information") != pl.col("_information_was"))).select(
            "_number", "_information", "_identifiers"
        ),
        deleted=deleted,
        after=[*steps("documents/attach", created.select("_number", "document")), *_keeping_ids(created, deleted)],
    )
    numbers = pl.concat([part.select("row", "_number") for part in (kept, created)]).sort("row")["_number"]
    _rewire(project, change, matched.pairs, numbers, kept["_number"])
    return change


def _is_same_mention() -> pl.Expr:
    """An id that comes from offsets can fall on another name after an edit, and must not hand it its entity."""
    new, old = (pl.col(name).str.to_lowercase().str.split(" ") for name in ("text", "text_was"))
    return new.list.set_intersection(old).list.len() > 0


def _keeping_ids(created: pl.DataFrame, deleted: pl.DataFrame) -> list[Step]:
    """An edit shifts a document's mentions, and so may rename them. Each claims the entity that its name had there."""
    heirs = created.join(deleted.unique(["document", "text"], keep="first"), on=["document", "text"]).drop_nulls(
        "_entity"
    )
    earlier = json.dumps(dict(heirs.select("_key", "_entity").rows()))
    return [journal.queue(heirs["_number"].to_list(), earlier=earlier)] if len(heirs) else []


def _rewire(project: Project, change: Change, pairs: pl.DataFrame, numbers: pl.Series, kept: pl.Series) -> None:
    """Adds the edges that are new, and removes those that no longer hold, among records that keep their edges."""
    ends = [numbers.gather(pairs[end]) for end in ("left", "right")]
    wanted = pairs.with_columns(left=pl.min_horizontal(*ends), right=pl.max_horizontal(*ends)).select(EDGE)
    intact = sorted(set(kept) - set(change.updated["_number"]) - set(change.rescored["_number"]))
    existing = records.edges_at(project, intact).select(EDGE)
    existing = existing.filter((pl.col("left") < pl.col("right")) & pl.col("right").is_in(intact))
    change.edges = wanted.join(existing, on=EDGE, how="anti", maintain_order="left")
    stale = existing.join(wanted, on=EDGE, how="anti", maintain_order="left").select("left", "right")
    change.before += steps("load/disconnect_records", stale)
    if len(stale):
        change.after.append(journal.queue(sorted({*stale["left"], *stale["right"]})))
