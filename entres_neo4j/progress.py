"""How long work tells of itself."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Advance = Callable[[int], None]


class Progress:
    """Sends notes to the `entres` logger and draws nothing. The command line has a subclass that draws bars."""

    def note(self, text: str) -> None:
        logging.getLogger("entres").info(text)

    @contextmanager
    def task(self, title: str, total: int | None = None) -> Iterator[Advance]:
        """Yields a function to call, from any thread, with each amount of work done."""
        yield lambda amount: None


QUIET = Progress()
