"""The named queries in cypher/."""

from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# The wheel holds the folder inside the package; a checkout has it at the top.
FOLDER = _PACKAGE / "cypher" if (_PACKAGE / "cypher").is_dir() else _PACKAGE.parent / "cypher"


def source(name: str) -> str:
    return (FOLDER / f"{name}.cypher").read_text(encoding="utf-8")


@cache
def query(name: str) -> str:
    """The query's text, in the language that 5.26 and current releases share."""
    return "CYPHER 5\n" + source(name)
