"""Which project a command acts on when none is named."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

from entres_neo4j.errors import InputError
from entres_neo4j.server import home_folder

LONGEST = 200


def chosen(name: str | None) -> str | None:
    name = name if name is not None else os.environ.get("ENTRES_PROJECT") or None
    if name is not None and not (name.strip() and name.isprintable() and len(name) <= LONGEST):
        raise InputError(f"A project's name is 1 to {LONGEST} printable characters, and {name[:40]!r} is not.")
    return name


def for_inputs(identities: Iterable[str]) -> str:
    """A readable name that only these inputs (absolute paths, or digests of content) get."""
    ordered = sorted(identities)
    stem = re.sub(r"[^\w-]+", "-", Path(ordered[0]).name.partition(".")[0])[:40].strip("-")
    return f"{stem or 'project'}-{_digest(*ordered)}"


def last_used() -> str | None:
    with suppress(FileNotFoundError):
        return _note().read_text(encoding="utf-8") or None
    return None


def remember(name: str | None) -> None:
    """Notes the project last used in this folder. A home that cannot be written only loses the convenience."""
    with suppress(OSError):
        if name != last_used():
            _note().parent.mkdir(parents=True, exist_ok=True)
            _note().write_text(name or "", encoding="utf-8")


def _note() -> Path:
    return home_folder() / "folders" / _digest(str(Path.cwd()))


def _digest(*texts: str) -> str:
    return blake2b(os.fsencode("\0".join(texts)), digest_size=6).hexdigest()
