"""What the terminal shows: results on standard output, progress and notes on standard error."""

import json
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import typer

from entres_neo4j.progress import Advance, Progress

if TYPE_CHECKING:
    import rich.progress

_CONTROL = re.compile("[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: object) -> str:
    """The text with its control characters spelt out, so that a value cannot drive the terminal."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], str(text))


def note(text: str) -> None:
    typer.echo(printable(text), err=True)


def say(text: str) -> None:
    typer.echo(printable(text))


def show_json(result: Any) -> None:
    typer.echo(json.dumps(result, default=str))


def show(result: Any, as_json: bool, text: str | None = None) -> None:
    """Prints the result as JSON, or the text, or else a line for each of its facts."""
    if as_json:
        show_json(result)
    elif text is not None:
        say(text)
    else:
        show_facts(result)


def show_facts(facts: Mapping[str, Any], indent: str = "") -> None:
    width = max(map(len, facts), default=0)
    for name, value in facts.items():
        say(f"{indent}{name.replace('_', ' '):<{width}}  {_plain(value)}")


def counted(count: int, noun: str) -> str:
    plural = noun[:-1] + "ies" if noun.endswith("y") else noun + "s"
    return f"{count:,} {noun if count == 1 else plural}"


def _plain(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, float):
        return f"{value:.4g}"
    if isinstance(value, list):
        return ", ".join(map(_plain, value[:20])) + (", ..." if len(value) > 20 else "")
    return str(value)


class TerminalProgress(Progress):
    """Draws a bar for each task when standard error is a terminal."""

    def __init__(self) -> None:
        self._bars: rich.progress.Progress | None = None

    def note(self, text: str) -> None:
        if self._bars and self._bars.task_ids:
            self._bars.console.out(printable(text), highlight=False)
        else:
            note(text)

    @contextmanager
    def task(self, title: str, total: int | None = None) -> Iterator[Advance]:
        if not sys.stderr.isatty():
            yield lambda amount: None
            return
        bars = self._bars = self._bars or _bars()
        task = bars.add_task(title, total=total)
        bars.start()
        try:
            yield lambda amount: bars.advance(task, amount)
        finally:
            bars.remove_task(task)
            if not bars.task_ids:
                bars.stop()


def _bars() -> "rich.progress.Progress":
    from rich import progress
    from rich.console import Console

    title = progress.TextColumn("{task.description}", markup=False)
    columns = title, progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeElapsedColumn()
    return progress.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False, refresh_per_second=4
    )
