"""JSON values in which every number keeps its spelling."""

import json
from collections import Counter
from typing import Any

from entres_neo4j.tables.limits import MAX_NESTING


class Number(str):
    """A number as it was written: as a float, one of 20 digits would be rounded."""

    __slots__ = ()


class RepeatedKeyError(ValueError):
    pass


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    value = dict(pairs)
    if len(value) < len(pairs):
        raise RepeatedKeyError(Counter(key for key, _ in pairs).most_common(1)[0][0])
    return value


DECODER = json.JSONDecoder(parse_int=Number, parse_float=Number, parse_constant=Number, object_pairs_hook=_object)
quoted = json.JSONEncoder(ensure_ascii=False, default=str).encode


def dumps(value: Any, depth: int = 0) -> str:
    """Compact JSON. Raises RecursionError past the limit on nesting."""
    if isinstance(value, Number):
        return str(value)
    if not isinstance(value, dict | list | tuple):
        return quoted(value)
    if depth >= MAX_NESTING:
        raise RecursionError
    if isinstance(value, dict):
        return "{" + ",".join(f"{quoted(str(key))}:{dumps(item, depth + 1)}" for key, item in value.items()) + "}"
    return "[" + ",".join(dumps(item, depth + 1) for item in value) + "]"


def is_json(text: str) -> bool:
    """Whether the text is one JSON value, on one line and with no space around it."""
    try:
        return DECODER.raw_decode(text)[1] == len(text) and "\n" not in text and "\r" not in text
    except (ValueError, RecursionError):
        return False


def to_cell(value: Any) -> str | None:
    """A value of a column that mixes kinds. Text is quoted only where it would be taken for another kind."""
    if value is None or (type(value) is str and not is_json(value)):
        return value
    return dumps(value)


def cell_text(cell: str) -> str:
    """A cell without the quotes that `to_cell` may have added."""
    return json.loads(cell) if cell.startswith('"') and is_json(cell) else cell
