"""Which server and project a `Resolver` works on, and its turns there."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from entres_neo4j import project_names
from entres_neo4j.errors import InputError, ServerError
from entres_neo4j.graph import journal, resolution
from entres_neo4j.graph.database import Database
from entres_neo4j.graph.project import Project, take_turn
from entres_neo4j.progress import QUIET, Progress
from entres_neo4j.server import Address, locate
from entres_neo4j.tables import refuse_input


class Connection:
    """Connects on first use, so that bad input is refused before a server is started."""

    def __init__(self, project: str | None = None, *, address: Address | None = None, progress: Progress = QUIET):
        self.project = project_names.chosen(project)
        self.progress = progress
        self._is_named = self.project is not None
        self._address = address
        self._database: Database | None = None
        self._cache: dict[str, Any] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._database:
            self._database.close()
            self._database = None

    @property
    def is_connected(self) -> bool:
        return self._database is not None

    @property
    def database(self) -> Database:
        self._database = self._database or Database(self._address or locate(self.progress))
        return self._database

    @contextmanager
    def turn(self, *, creating: str | None = None, resolved: bool = True, out: object = None) -> Iterator[Project]:
        """The project, for this caller alone, with what a dead process began finished.

        `out` is where the caller will write, which must not be a file that the project was loaded from.
        """
        with self.bare_turn(bool(creating)) as project:
            project.become(creating) if creating else project.require_existing()
            if out is not None:
                refuse_input(str(out), (path for layout in project.state.layouts for path in layout.paths))
            if project.has_journal:
                self.progress.note("Finishing a change that was interrupted.")
                journal.finish(project)
            if resolved and not creating:
                resolution.resolve(project)
            yield project

    @contextmanager
    def bare_turn(self, creating: bool = False) -> Iterator[Project]:
        """The project as it lies, which need not exist."""
        name = self._name(creating)
        try:
            with take_turn(self.database, name, self.progress, self._cache) as project:
                yield project
        except ServerError:
            self.close()  # the next call connects afresh, which also restarts a local server that has died
            raise

    def name_after(self, identities: Sequence[str]) -> bool:
        """Picks the project by its inputs, unless it was named, and tells if it did."""
        if not self._is_named:
            self.project = project_names.for_inputs(identities)
        return not self._is_named

    def _name(self, creating: bool) -> str:
        if self.project is None:
            self.project = project_names.last_used() or (
                project_names.for_inputs([str(Path.cwd())]) if creating else None
            )
            if self.project is None:
                raise InputError(
                    "No project was used in this folder. Name one with --project; `entres projects` lists them."
                )
            self.progress.note(f"Project {self.project}")
        return self.project
