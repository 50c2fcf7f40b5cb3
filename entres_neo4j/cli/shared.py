"""The options and the opening that commands share."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

from typer import Option

from entres_neo4j.cli.terminal import TerminalProgress
from entres_neo4j.errors import InputError

if TYPE_CHECKING:
    from entres_neo4j.resolver import Resolver

Project = Annotated[
    str | None, Option("--project", metavar="NAME", help="The project. Default: ENTRES_PROJECT, or the last used here.")
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Out = Annotated[
    str, Option("--out", metavar="FILE", help="Where to write; the extension gives the format, - is standard output.")
]
Raw = Annotated[bool, Option("--raw", help="Put no apostrophe before CSV cells that a spreadsheet would run.")]
By = Annotated[str | None, Option("--by", metavar="NAME", help="Who decides. Default: your user name.")]


@contextmanager
def opened(project: str | None) -> Iterator["Resolver"]:
    """A resolver that draws its progress. Its project becomes this folder's once the command has succeeded."""
    _import_driver()
    from entres_neo4j import project_names
    from entres_neo4j.resolver import Resolver

    gc.freeze()  # the modules stay, so collections need not look at them again
    with Resolver(project, progress=TerminalProgress()) as resolver:
        yield resolver
        if resolver.project:
            project_names.remember(resolver.project)


def assignments(given: list[str] | None, option: str) -> dict[str, str]:
    """Reads arguments of the form NAME=VALUE."""
    for text in given or ():
        if "=" not in text:
            raise InputError(f"{option} takes COLUMN=VALUE, not {text!r}.")
    return dict(text.split("=", 1) for text in given or ())


def _import_driver() -> None:
    """The driver imports pandas and Arrow if it can, which would double the time of a short command."""
    unused = [name for name in ("pandas", "pyarrow") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(unused))  # type: ignore[arg-type]
    try:
        import neo4j  # noqa: F401
    finally:
        for name in unused:
            del sys.modules[name]
