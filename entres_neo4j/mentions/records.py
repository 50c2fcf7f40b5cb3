"""Documents from a table with a row for each: JSON Lines as a rule, but any table or frame will do."""

import hashlib
import json
import re
from collections import Counter
from dataclasses import replace
from typing import Any

from entres_neo4j.errors import InputError
from entres_neo4j.mentions.documents import Document, Mention, mark, offset
from entres_neo4j.tables import Table
from entres_neo4j.tables.column_types import JSON
from entres_neo4j.tables.json_text import cell_text

SHAPE = '{"id": "d1", "text": "Ann left.", "mentions": [{"start": 0, "end": 3}]}'
# Annotation tools put a mention's class in "label", where others put its text.
CLASSES = re.compile("per(son)?|org(ani[sz]ation)?|loc(ation)?|gpe|misc|norp|fac|product|event|work_of_art", re.I)


def documents_of(table: Table) -> tuple[list[Document], bool]:
    """The documents, and whether the table marks their mentions."""
    texts, ids, marks = (_cells(table, names) for names in (["text"], ["id"], ["mentions", "entities", "spans"]))
    if texts is None:
        raise InputError(f'{table.name} has no field "text". Give one document a line, such as {SHAPE}')
    documents, copies = [], Counter[str]()
    for row, text in enumerate(texts):
        try:
            name = ids[row] if ids else _content_id(text or "", copies)
            if not name:
                raise InputError("the document has no id, though others have. Give it one.")
            document = Document(name, text or "")
            documents.append(replace(document, mentions=_mentions(document, marks[row] if marks else None)))
        except InputError as error:
            raise InputError(f"{table.where(row)}: {error}") from None
    return documents, marks is not None


def _cells(table: Table, names: list[str]) -> list[str | None] | None:
    """The first of these fields that the table has. Rows may differ in its case."""
    for name in names:
        columns = [
            [cell_text(cell) if cell and table.types.get(column.name) == JSON else cell for cell in column]
            for column in table.frame
            if column.name.strip().casefold() == name
        ]
        if columns:
            return [next(filter(None, cells), None) for cells in zip(*columns, strict=True)]
    return None


def _content_id(text: str, copies: Counter[str]) -> str:
    """By content and not position, so that an id survives a change to the other documents."""
    digest = hashlib.sha256(text.encode()).hexdigest()[:12]
    copies[digest] += 1
    return digest if copies[digest] == 1 else f"{digest}-{copies[digest]}"


def _mentions(document: Document, cell: str | None) -> tuple[Mention, ...]:
    try:
        marked = json.loads(cell or "[]", parse_int=str, parse_float=str)
    except (ValueError, RecursionError):
        marked = None
    if not isinstance(marked, list) or not all(isinstance(item, dict) for item in marked):
        raise InputError(f"the mentions of document {document.id!r} are not a list of objects. Write {SHAPE}")
    return tuple(_mention(document, {key.strip().casefold(): item[key] for key in item}) for item in marked)


def _mention(document: Document, fields: dict[str, Any]) -> Mention:
    def field(*names: str) -> str | None:
        value = next((fields[name] for name in names if fields.get(name) not in (None, "")), None)
        if value is not None and (not isinstance(value, str) or value.encode(errors="ignore").decode() != value):
            raise InputError(f"document {document.id!r}: the {names[0]} of a mention is not text or a number. Mend it.")
        return value

    label = field("label")
    return mark(
        document,
        offset(document, "start", field("start", "begin", "start_char")),
        offset(document, "end", field("end", "end_char")),
        id=field("id"),
        label=field("text") or (None if label and CLASSES.fullmatch(label) else label),
        uri=(field("uri", "link") or "").strip() or None,
    )
