"""Reads JSON and JSON Lines, which differ only in how many values stand side by side."""

import json
import re
from collections.abc import Callable
from typing import Any

from entres_neo4j.errors import InputError
from entres_neo4j.tables.json_text import DECODER, RepeatedKeyError
from entres_neo4j.tables.limits import MAX_NESTING, check_width
from entres_neo4j.tables.objects import column_of
from entres_neo4j.tables.table import Table, make_table

_VALUE_START = re.compile(r"\S")
_SHAPE = 'Give a list of objects, such as [{"name": "Ann"}], or one object a line.'


def read_json(utf8: bytes, name: str, one_per_line: bool) -> Table:
    text = utf8.decode()
    records, starts = _values(text, name)
    notes = []
    place: Callable[[int], str] = lambda row: _line(text, starts[row])  # noqa: E731
    if len(records) == 1 and isinstance(records[0], dict) and not one_per_line and (key := _list_key(records[0], name)):
        notes.append(f"{name}: the records were taken from {key!r}.")
        records = [records[0][key]]
    if len(records) == 1 and isinstance(records[0], list):
        records, place = records[0], lambda row: f"record {row + 1}"

    def where(row: int) -> str:
        return f"{name}, {place(row)}"

    keys: dict[str, Any] = {}
    for row, record in enumerate(records):
        if not isinstance(record, dict):
            raise InputError(f"{where(row)} is not a JSON object. {_SHAPE}")
        keys.update(record)
        check_width(len(keys), name)
    if not keys:
        raise InputError(f"{name} is empty. {_SHAPE}")
    columns, tags = zip(*(column_of([record.get(key) for record in records], key, where) for key in keys), strict=True)
    return make_table(name, list(keys), columns, tags, place, notes)


def _values(text: str, name: str) -> tuple[list[Any], list[int]]:
    """The top-level values, and the offset at which each starts."""
    values, starts, end = [], [], 0
    while found := _VALUE_START.search(text, end):
        start = found.start()
        try:
            value, end = DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise InputError(
                f"{name}, {_line(text, error.pos)}: not valid JSON ({error.msg.removesuffix(' at')}). "
                "Mend it there, or give the file's --format."
            ) from None
        except RepeatedKeyError as error:
            raise InputError(
                f"{name}, from {_line(text, start)}: an object has the key {error.args[0]!r} twice. Rename one of them."
            ) from None
        except RecursionError:
            raise InputError(
                f"{name}, from {_line(text, start)}: a value is nested over the limit of {MAX_NESTING} levels. "
                "Flatten it."
            ) from None
        values.append(value)
        starts.append(start)
    return values, starts


def _list_key(document: dict[str, Any], name: str) -> str | None:
    """The key under which an API's answer holds its records; None when the object is itself a record."""
    lists = [key for key, value in document.items() if isinstance(value, list) and value and type(value[0]) is dict]
    if len(lists) > 1:
        raise InputError(f"{name} holds several lists of objects: {lists[0]!r} and {lists[1]!r}. {_SHAPE}")
    if not lists and document and all(isinstance(value, list | dict) for value in document.values()):
        raise InputError(f"{name} holds no list of records. {_SHAPE}")
    return lists[0] if lists else None


def _line(text: str, offset: int) -> str:
    breaks = max(text.count("\n", 0, offset), text.count("\r", 0, offset))
    return f"line {breaks + 1}"
