"""Documents and their mentions, and the checks that every reader's result passes."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

import polars as pl

from entres_neo4j.errors import InputError
from entres_neo4j.tables.limits import MAX_CELL_BYTES

MAX_ID_CHARACTERS = 1_500  # at four bytes each, this still fits an index entry
MAX_MENTION_CHARACTERS = 1_000  # longer than any name; label comparison is quadratic in this

ABSOLUTE_URI = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:\S.*")
WHOLE_NUMBER = re.compile(r"\s*([-+]?[0-9]{1,18})(\.0*)?\s*")
MENTION_COLUMNS = {
    "id": pl.String,
    "document": pl.String,
    "start": pl.Int64,
    "end": pl.Int64,
    "text": pl.String,
    "uri": pl.String,
}


@dataclass(frozen=True, slots=True)
class Mention:
    """A span of a document. Offsets count Unicode code points, and `end` is exclusive."""

    id: str
    start: int
    end: int
    text: str
    uri: str | None = None  # the thing's URI in a knowledge base, where the input gave one


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    text: str
    mentions: tuple[Mention, ...] = ()

    def without_links(self) -> "Document":
        return replace(self, mentions=tuple(replace(mention, uri=None) for mention in self.mentions))


def mark(
    document: Document, start: int, end: int, *, id: str | None = None, label: str | None = None, uri: str | None = None
) -> Mention:
    """The mention at these offsets, which must lie in the text and agree with `label`."""
    where = f"document {document.id!r}: the mention at {start}-{end}"
    if not 0 <= start < end <= len(document.text):
        raise InputError(
            f"{where} is empty or outside the text, which has {len(document.text)} characters. "
            "Count characters from 0, with the end exclusive."
        )
    if end - start > MAX_MENTION_CHARACTERS:
        raise InputError(f"{where} is over the limit of {MAX_MENTION_CHARACTERS:,} characters. Mark only the name.")
    text = document.text[start:end]
    if label is not None and label != text:
        raise InputError(
            f"{where} covers {text[:60]!r}, but its label is {label[:60]!r}. "
            "Count characters (not bytes or UTF-16 units) from 0, with the end exclusive."
        )
    if uri is not None and not ABSOLUTE_URI.fullmatch(uri):
        raise InputError(f"{where} has the link {uri[:60]!r}, which is not a URI. Give it in full, or leave it out.")
    return Mention(id or f"{document.id}:{start}-{end}", start, end, text, uri)


def offset(document: Document, name: str, written: str | None) -> int:
    whole = WHOLE_NUMBER.fullmatch(written or "")
    if not whole:
        fault = f"has no {name}" if written is None else f"has the {name} {written[:60]!r}"
        raise InputError(f"document {document.id!r}: a mention {fault}. Give the position of a character, from 0.")
    return int(whole[1])


def check_collection(documents: Iterable[Document]) -> None:
    """Refuses what cannot be stored: an id that is repeated or too long, or a text that is too long."""
    seen: set[str] = set()
    homes: dict[str, str] = {}
    for document in documents:
        if document.id in seen:
            raise InputError(f"Two documents have the id {document.id!r}. Give each its own.")
        seen.add(document.id)
        if len(document.text.encode()) > MAX_CELL_BYTES:
            raise InputError(f"Document {document.id!r} is over the limit of {MAX_CELL_BYTES // 10**6} MB. Split it.")
        if max([len(document.id), *(len(mention.id) for mention in document.mentions)]) > MAX_ID_CHARACTERS:
            raise InputError(
                f"An id in document {document.id[:60]!r} is over the limit of {MAX_ID_CHARACTERS:,} characters. "
                "Shorten it."
            )
        for mention in document.mentions:
            if mention.id in homes:
                raise InputError(
                    f"The mention id {mention.id!r} is used in document {homes[mention.id]!r} and again in "
                    f"{document.id!r}. Mark each span once, and make mention ids unique or leave them out."
                )
            homes[mention.id] = document.id


def in_fixed_order(documents: Iterable[Document]) -> list[Document]:
    """Documents by id and mentions by position, so that no result depends on the order of the input."""
    return [
        replace(document, mentions=tuple(sorted(document.mentions, key=lambda m: (m.start, m.end, m.id))))
        for document in sorted(documents, key=lambda document: document.id)
    ]


def mention_frame(documents: Iterable[Document]) -> pl.DataFrame:
    rows = [(m.id, document.id, m.start, m.end, m.text, m.uri) for document in documents for m in document.mentions]
    return pl.DataFrame(rows, schema=MENTION_COLUMNS, orient="row")
