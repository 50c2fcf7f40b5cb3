"""The story of a record or an entity, and the feed of changes."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from entres_neo4j.errors import InputError
from entres_neo4j.graph import decisions, records
from entres_neo4j.graph.project import Project
from entres_neo4j.tables import record_key

Line = dict[str, Any]


def history(project: Project, name: str | None, since: int | str | datetime | None) -> list[Line]:
    """Lines with `sequence`, `at`, `event`, `from`, `to` and `records`, oldest first."""
    if name is None:
        return list(_lines(project, since, None))
    found = project.reader.run("read/entity", id=name)
    if found["entity"] or found["retired"]:
        return [line for line in _lines(project, since, name) if name in (line["from"], line["to"])]
    key = _key_now_or_once(project, name)
    story = [line | {"records": [key]} for line in _lines(project, since, key) if key in line["records"]]
    return sorted(
        story + ([] if since else _decisions(project, key)), key=lambda line: datetime.fromisoformat(line["at"])
    )


def _lines(project: Project, since: int | str | datetime | None, mention: str | None) -> Iterator[Line]:
    sequence, after = _starting_point(since)
    quoted = json.dumps(mention) if mention is not None else None
    for change in project.reader.rows("history/changes", since=sequence, after=after, mention=quoted):
        for event, origin, entity, keys in json.loads(change["events"]):
            yield {
                "sequence": change["sequence"],
                "at": change["at"],
                "event": event,
                "from": origin,
                "to": entity,
                "records": keys,
            }


def _starting_point(since: int | str | datetime | None) -> tuple[int, str | None]:
    if since is None or str(since).isdecimal():
        return int(str(since or 0)), None
    try:
        moment = since if isinstance(since, datetime) else datetime.fromisoformat(str(since))
    except ValueError:
        raise InputError(
            f"--since takes a sequence number or a time such as 2027-01-31T09:00, not {since!r}."
        ) from None
    return 0, moment.astimezone(UTC).isoformat()


def _key_now_or_once(project: Project, name: str) -> str:
    """A deleted record still has a story."""
    if not records.candidates_named(project, [name], records.NAMING)[1][name]:
        for key in [name, *(record_key(source, name) for source in project.state.sources[:20])]:
            if any(key in line["records"] for line in _lines(project, None, key)):
                return key
    return str(records.named(project, [name], records.NAMING)["_key"][0])


def _decisions(project: Project, key: str) -> list[Line]:
    lines = []
    for made in decisions.stored(project):
        if key == made.record or key in made.others:
            keys = [made.record, *made.others] if key == made.record else [made.record, key]
            line = {"sequence": None, "from": None, "to": None, "records": keys, "decision": made.id}
            lines.append(line | {"at": made.at, "event": made.kind, "by": made.by})
            if made.undone_at:
                lines.append(line | {"at": made.undone_at, "event": "undo", "by": made.undone_by})
    return lines
