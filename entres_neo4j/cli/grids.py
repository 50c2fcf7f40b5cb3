"""Tables in the terminal, fitted to its width. Cells are text, never markup."""

import shutil
import sys
from collections.abc import Collection, Sequence
from itertools import accumulate
from typing import Literal

import typer

from entres_neo4j.cli.terminal import printable

Rows = Sequence[Sequence[object]]
GAP = 2
NARROWEST_CELL = 6
WIDEST_CELL = 26  # in a table that is too wide; a longer value goes on in the next line
LONGEST_VALUE = 240  # characters; --json has the whole


def width() -> int:
    return max(shutil.get_terminal_size((120, 24)).columns, 40)


def clear() -> None:
    from rich.console import Console

    Console().clear()


def paragraph(text: str) -> None:
    """Wraps for a terminal only, so that a pipe gets a sentence on one line."""
    import textwrap

    text = printable(text)
    typer.echo(textwrap.fill(text, width(), break_on_hyphens=False) if sys.stdout.isatty() else text)


def grid(rows: Rows, *, right: Collection[int] = (), whole: Collection[int] = ()) -> None:
    """Prints a table whose first row is its heading. `right` are the columns of figures.

    Those and the `whole` ones, which hold ids to copy, stay on one line unless that leaves no room for the rest.
    """
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False, padding=(0, GAP // 2), header_style="bold")
    widths = _widths(rows)
    needed = sum(GAP + (own if at in whole or at in right else NARROWEST_CELL) for at, own in enumerate(widths))
    for at, title in enumerate(rows[0]):
        one_line = needed <= width() and (at in whole or at in right)
        justify: Literal["left", "right"] = "right" if at in right else "left"
        table.add_column(Text(_cell(title)), justify=justify, overflow="fold", no_wrap=one_line)
    for row in rows[1:]:
        table.add_row(*(Text(_cell(value)) for value in row))
    console = Console(width=width())
    with console.capture() as captured:
        console.print(table)
    typer.echo("\n".join(line.rstrip() for line in captured.get().rstrip("\n").split("\n")))


def side_by_side(rows: Rows) -> None:
    """Prints a table of any width, in blocks that each repeat the first column.

    One that needs several blocks is turned over if that takes fewer lines.
    """
    if len(_blocks(rows)) > 1:
        rows = min(rows, list(zip(*rows, strict=True)), key=lambda table: len(_blocks(table)) * (len(table) + 1))
    for at, block in enumerate(_blocks(rows)):
        if at:
            typer.echo()
        grid([[row[0], *(row[column] for column in block)] for row in rows])


def trimmed(rows: Rows, least: int) -> Rows:
    """The table without the columns, after the first `least`, for which there is no room."""
    count = sum(used - GAP <= width() for used in accumulate(GAP + own for own in _widths(rows)))
    return [row[: max(count, least)] for row in rows]


def _widths(rows: Rows) -> list[int]:
    from rich.cells import cell_len

    return [max(cell_len(_cell(value)) for value in column) for column in zip(*rows, strict=True)]


def _blocks(rows: Rows) -> list[list[int]]:
    widths = [min(own, WIDEST_CELL) for own in _widths(rows)]
    blocks: list[list[int]] = [[]]
    used = widths[0]
    for column, needed in enumerate(widths[1:], 1):
        if blocks[-1] and used + GAP + needed > width():
            blocks.append([])
            used = widths[0]
        blocks[-1].append(column)
        used += GAP + needed
    return blocks


def _cell(value: object) -> str:
    text = "" if value is None else str(value)
    text = text if len(text) <= LONGEST_VALUE else text[:LONGEST_VALUE] + "..."
    return printable(text).replace("\u2028", " ").replace("\u2029", " ")
