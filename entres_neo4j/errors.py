"""The errors that users see."""

from collections.abc import Iterable
from difflib import get_close_matches


class EntresError(Exception):
    """A fault that the user can mend. The message names the cause and the fix, in a line or two."""


class InputError(EntresError):
    """A file, value or option that cannot be used."""


class ServerError(EntresError):
    """Neo4j cannot be fetched, started or reached, or it refuses the work."""


def suggestion(wrong: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, to end a message with; empty when none is near."""
    by_folded = {name.casefold(): name for name in known}
    nearest = get_close_matches(wrong.casefold(), by_folded, n=1, cutoff=0.5)
    return f" Did you mean {by_folded[nearest[0]]!r}?" if nearest else ""
