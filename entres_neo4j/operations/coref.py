"""Adds, replaces and deletes documents. Each change matches the whole collection again and writes the difference."""

import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields, replace
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING, Any

from entres_neo4j.errors import InputError, suggestion
from entres_neo4j.graph import changes, documents, records, resolution
from entres_neo4j.graph.changes import Change
from entres_neo4j.graph.documents import Stored
from entres_neo4j.graph.project import Project
from entres_neo4j.mentions import Document, Latent, match_mentions
from entres_neo4j.mentions.documents import check_collection, in_fixed_order
from entres_neo4j.mentions.reading import read_documents
from entres_neo4j.mentions.words import words_of
from entres_neo4j.operations import deciding, mention_results
from entres_neo4j.tables.formats import STANDARD_STREAM
from entres_neo4j.tables.table import storable

if TYPE_CHECKING:
    from entres_neo4j.resolver import Resolver

METHODS = ("default", "latent")
DOCUMENT_PREFIX = "document:"
UNRELATED_DOCUMENTS = 5  # fewer than this with the same ids and other texts are corrections, not another collection
RELATED_SHARE = 0.5  # of the words of a text, which its next version still has


@dataclass(frozen=True)
class Options:
    method: str | None = None
    base_uri: str | None = None
    ignore_links: bool = False
    replace: bool = False
    format: str | None = None
    encoding: str | None = None
    ner_model: str | None = None
    latent: Latent | None = None

    @classmethod
    def checked(cls, given: dict[str, Any]) -> "Options":
        own, latent = ({field.name for field in fields(kind)} - {"latent"} for kind in (cls, Latent))
        if unknown := sorted(given.keys() - own - latent):
            raise InputError(f"Unknown option {unknown[0]!r}.{suggestion(unknown[0], own | latent)}")
        method = given.get("method")
        if method not in (None, *METHODS):
            raise InputError(f"The method is default or latent, not {method!r}.{suggestion(str(method), METHODS)}")
        settings = {name: given[name] for name in sorted(latent) if given.get(name) is not None}
        if settings and method != "latent":
            raise InputError(f"--{next(iter(settings))} is a setting of the latent method. Add --method latent.")
        plain = {name: given[name] for name in own & given.keys()}
        plain["base_uri"] = mention_results.checked_base(given.get("base_uri"))
        return cls(**plain, latent=Latent(**settings) if method == "latent" else None)


def coref(resolver: "Resolver", inputs: Sequence[Any], out: Any, raw: bool, polars: bool, given: dict[str, Any]) -> Any:
    options = Options.checked(given)
    if not inputs:
        raise InputError("Give at least one file, folder or frame of documents.")
    mention_results.check_output(out, inputs)
    reading = {"format": options.format, "encoding": options.encoding, "ner_model": options.ner_model}
    parts = [read_documents([input], **reading, progress=resolver.progress) for input in inputs]
    incoming = [document.without_links() if options.ignore_links else document for part in parts for document in part]
    check_collection(incoming)
    paths = [_path(input) for input in inputs]
    origins = {document.id: path for path, part in zip(paths, parts, strict=True) for document in part}
    # The suffix keeps this project apart from the one that `run` would pick for the same file.
    picked = resolver.name_after([*(path or _digest(part) for path, part in zip(paths, parts, strict=True)), "~coref"])
    if picked and not options.method:
        options = replace(options, method="default")
    with resolver.turn(creating="mentions") as project:
        resolution.resolve(project)
        summary = _load(project, incoming, origins, options)
        resolution.resolve(project)
        table = mention_results.table(project, incoming)
        base_uri = mention_results.base_of(project)
    result = mention_results.deliver(table, incoming, base_uri, out, raw=raw, polars=polars)
    counts = {"documents": len(incoming), "mentions": len(table), "entities": table["entity_id"].n_unique()}
    return result if out is None else {"project": project.name, **counts, **summary}


def delete(project: Project, names: Sequence[str]) -> int:
    """Deletes mentions and whole documents, and gives the number of mentions that went."""
    before = documents.stored(project)
    keys = records.candidates_named(project, names, records.NAMING)[1]
    whole, single = set(), []
    for name in names:
        id = name if name in before.documents else name.removeprefix(DOCUMENT_PREFIX)
        if id not in before.documents:
            single.append(name)
        elif keys[name]:
            raise InputError(f"{name!r} is a mention and a document. Name {keys[name][0]} or {DOCUMENT_PREFIX}{id}.")
        else:
            whole.add(id)
    for name in single:
        if not keys[name]:
            advice = suggestion(name, [*before.documents, *before.mentions["_id"]]) or " `entres export` lists them."
            raise InputError(f"Project {project.name!r} has no document or mention {name!r}.{advice}")
    doomed = set(records.named(project, single, records.NAMING)["_id"])
    left = {
        id: replace(document, mentions=tuple(mention for mention in document.mentions if mention.id not in doomed))
        for id, document in before.documents.items()
        if id not in whole
    }
    return len(_write(project, before, left, before.origins).deleted)


def _load(
    project: Project, incoming: list[Document], origins: dict[str, str | None], options: Options
) -> dict[str, int]:
    state, before = project.state, documents.stored(project)
    settings_before = dict(state.options)
    if options.method:
        state.options["latent"] = options.latent and asdict(options.latent)
    elif state.options.get("latent"):
        project.progress.note("This project uses --method latent; --method default changes that.")
    state.options["base_uri"] = options.base_uri or mention_results.base_of(project)  # a restored copy keeps it

    paths = set(origins.values()) - {None}
    gone = {id for id, origin in before.origins.items() if origin in paths and id not in origins}
    known = [document for document in incoming if document.id in before.documents]
    replaced = [new for new in known if in_fixed_order([new]) != in_fixed_order([before.documents[new.id]])]
    if not options.replace:
        _refuse_unrelated([new for new in known if origins[new.id] != before.origins[new.id]], before)
    collection = {id: document for id, document in before.documents.items() if id not in gone}
    collection |= {document.id: document for document in incoming}
    check_collection(collection.values())
    added = len(incoming) - len(known)
    moved = any(origins[document.id] != before.origins[document.id] for document in known)
    if added or replaced or gone or moved or state.options != settings_before or not project.exists:
        _write(project, before, collection, before.origins | origins)
    return {"added": added, "replaced": len(replaced), "unchanged": len(known) - len(replaced), "deleted": len(gone)}


def _write(project: Project, before: Stored, collection: dict[str, Document], origins: dict[str, str | None]) -> Change:
    state = project.state
    latent = state.options.get("latent")
    with project.progress.task("Matching"):
        matched = match_mentions(collection.values(), Latent(**latent) if latent else None)
    change = documents.difference(project, before.mentions, matched, list(collection))
    change.before += documents.document_steps(before, collection, origins)
    if before.documents and state.model_tolerance != matched.tolerance:
        change.after += resolution.queue_everything(project)
    state.layouts = [replace(documents.LAYOUT, paths=sorted(set(filter(None, origins.values()))))]
    state.caption, state.model_tolerance = ["text"], matched.tolerance
    state.has_identifiers = matched.mentions["uri"].is_not_null().any()
    state.constrained |= state.has_identifiers
    changes.apply(project, change)
    deciding.report_dormant(project, change.deleted["_key"])
    return change


def _refuse_unrelated(from_elsewhere: list[Document], before: Stored) -> None:
    """Two collections often both number their documents from 0."""

    def is_related(new: Document) -> bool:
        old = set(words_of(before.documents[new.id].text))
        return len(old.intersection(words_of(new.text))) >= RELATED_SHARE * len(old)

    unrelated = [document.id for document in from_elsewhere if not is_related(document)]
    if len(unrelated) >= max(UNRELATED_DOCUMENTS, len(from_elsewhere) / 2):
        raise InputError(
            f"{len(unrelated):,} stored documents, such as {unrelated[0]!r}, would be overwritten by unrelated ones "
            "with the same ids. Give the new ones other ids, choose another --project, or add --replace."
        )


def _path(input: Any) -> str | None:
    if not isinstance(input, str | os.PathLike) or str(input) == STANDARD_STREAM:
        return None
    return storable(os.path.abspath(Path(input).expanduser()))  # noqa: PTH100  (a link keeps its own name)


def _digest(part: list[Document]) -> str:
    return blake2b(repr(part).encode(), digest_size=4).hexdigest()
