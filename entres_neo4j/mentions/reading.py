"""Opens users' documents in any of their forms, and gives each its mentions."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath
from typing import Any

from entres_neo4j.errors import InputError, suggestion
from entres_neo4j.mentions import ner
from entres_neo4j.mentions.documents import Document, check_collection
from entres_neo4j.mentions.records import documents_of
from entres_neo4j.mentions.words import language_of
from entres_neo4j.progress import QUIET, Progress
from entres_neo4j.tables import read_table
from entres_neo4j.tables.decoding import to_utf8
from entres_neo4j.tables.formats import STANDARD_STREAM, named_format
from entres_neo4j.tables.reading import input_bytes
from entres_neo4j.tables.table import storable

FORMATS = ("jsonl", "nif", "text")
EXTENSIONS = {".ttl": "nif", ".nif": "nif", ".nt": "nif", ".n3": "nif", ".txt": "text", ".text": "text", ".md": "text"}


def read_documents(
    inputs: Sequence[Any],
    *,
    format: str | None = None,
    encoding: str | None = None,
    ner_model: str | None = None,
    progress: Progress = QUIET,
) -> list[Document]:
    """Reads files, folders of text files, standard input ("-"), frames and `Document`s, in the order given."""
    if format is not None and format not in FORMATS:
        raise InputError(f"Unknown format {format!r}: use one of {', '.join(FORMATS)}.{suggestion(format, FORMATS)}")
    read = [part for input in inputs for part in _read(input, format, encoding, progress)]
    check_collection(document for documents, _ in read for document in documents)
    unmarked = [document for documents, marked in read if not marked for document in documents]
    found = {}
    if unmarked:
        if not ner_model and (foreign := sum(language_of(document.text) != "en" for document in unmarked)):
            progress.note(f"Documents not in English: {foreign:,}. --ner-model names a model for their language.")
        found = {d.id: d for d in ner.find_mentions(unmarked, ner_model or ner.DEFAULT_MODEL, progress)}
    return [found.get(document.id, document) for documents, _ in read for document in documents]


def format_of(name: str) -> str | None:
    return EXTENSIONS.get(PurePath(name.lower().removesuffix(".gz")).suffix)


def text_files(folder: Path) -> list[Path]:
    """At any depth, but for hidden ones."""
    files = (file for file in sorted(folder.rglob("*")) if file.is_file() and format_of(file.name) == "text")
    return [file for file in files if not any(part.startswith(".") for part in file.relative_to(folder).parts)]


def _read(
    input: Any, format: str | None, encoding: str | None, progress: Progress
) -> Iterator[tuple[list[Document], bool]]:
    """Documents, and whether their mentions are marked."""

    def decoded(path: Path, name: str) -> bytes:
        data = input_bytes(None if str(path) == STANDARD_STREAM else path, str(path), name)
        utf8, notes = to_utf8(data, name, encoding) if data else (b"", [])
        for note in notes:
            progress.note(note)
        return utf8

    if isinstance(input, Document):
        yield [input], True
        return
    if not isinstance(input, str | os.PathLike):
        yield documents_of(read_table(input))
        return
    path = Path(input).expanduser()
    name = "stdin" if str(input) == STANDARD_STREAM else storable(path.name)
    kind = format or format_of(name)
    if path.is_dir():
        names = {file: storable(file.relative_to(path).as_posix()) for file in text_files(path)}
        if not names:
            raise InputError(f"The folder {input} holds no .txt or .md file. Name JSON Lines and NIF files one by one.")
        yield [Document(name, decoded(file, name).decode()) for file, name in names.items()], False
    elif kind in ("text", "nif"):
        if not (utf8 := decoded(path, name)):
            raise InputError(f"{name} is empty. Check the export that made it.")
        if kind == "nif":
            from entres_neo4j.mentions.nif import read_nif

            yield read_nif(utf8, name), True
        else:
            yield [Document(name, utf8.decode())], False
    else:
        table_format = format or named_format(name, None)
        # As JSON Lines, a file of one document is not mistaken for a wrapper round its mentions.
        table = read_table(input, format="jsonl" if table_format in (None, "json") else table_format, encoding=encoding)
        for note in table.notes:
            progress.note(note)
        yield documents_of(table)
