"""One project during one turn: whoever holds the turn is its only writer."""

import json
import threading
import uuid
import zlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from entres_neo4j.errors import InputError, ServerError, suggestion
from entres_neo4j.graph.database import Database, OutOfMemory, Queries
from entres_neo4j.graph.state import FORMAT, State
from entres_neo4j.progress import Progress

T = TypeVar("T")
R = TypeVar("R")
NUMBERS = 1 << 32  # each project has its own range of this many record numbers, so one integer index serves all
THREADS = 3  # one packs or unpacks in Python while the others wait for the server


class Event(NamedTuple):
    """A line of history: these records went from one entity to another. It holds keys, never values."""

    kind: str
    origin: str | None
    entity: str | None
    records: list[str]


@dataclass
class Transaction:
    """A write transaction, with what is stored when it commits."""

    queries: Queries
    events: list[Event] = field(default_factory=list)
    properties: dict[str, Any] = field(default_factory=dict)
    on_commit: list[Callable[[], None]] = field(default_factory=list)


class Project:
    def __init__(self, database: Database, name: str, reader: Queries, progress: Progress, cache: dict[str, Any]):
        self.database, self.name, self.reader, self.progress, self._cache = database, name, reader, progress, cache
        found = reader.run("project/open")
        node = found.get("project") or {"serial": self._free_serial(), "version": 0, "format": FORMAT}
        require_known_format(node["format"], f"Project {name!r}")
        self.exists = "state" in node
        self.state = State.from_json(node["state"]) if self.exists else State()
        self.version: int = node["version"]
        self.serial: int = node["serial"]
        self.has_journal: bool = node.get("journal", False)
        self.is_dropping: bool = node.get("dropping", False)
        self.has_pending: bool = found.get("pending", False)
        self.resolve_created: Callable[[Transaction, Any], None] | None = None  # see resolution.eagerly
        self.writer = uuid.uuid4().hex  # whoever has this token writes as part of the turn

    @property
    def first_number(self) -> int:
        return self.serial * NUMBERS

    def require_existing(self) -> None:
        if not self.exists:
            names = [row["project"]["name"] for row in self.reader.rows("project/list") if row["project"]["state"]]
            advice = suggestion(self.name, names) or " Make it with `entres run` or `entres load`."
            raise InputError(f"There is no project {self.name!r}.{advice}")

    def become(self, kind: str) -> None:
        if self.exists and self.state.kind != kind:
            raise InputError(f"Project {self.name!r} holds {self.state.kind}, not {kind}. Choose another --project.")
        self.state.kind = kind

    def cached(self, name: str, identity: str, make: Callable[[], T]) -> T:
        """What `make` reads from the store, kept from turn to turn while its identity is the same."""
        if self._cache.get(name, (None,))[0] != identity:
            self._cache[name] = identity, make()
        return self._cache[name][1]

    def parts(self, prefix: str) -> dict[str, Any]:
        return {row["name"]: row["content"] for row in self.reader.rows("project/get_parts", prefix=prefix)}

    def read(self, name: str, /, **parameters: Any) -> dict[str, Any]:
        """A query's one row, from any thread."""
        with self.database.session() as session:
            return Queries(session, project=self.name).run(name, **parameters)

    def write(self, work: Callable[[Transaction], T]) -> T:
        """Runs `work` in one transaction, from any thread. It commits only if this turn is still the current one."""

        def fenced(queries: Queries) -> tuple[T, Transaction]:
            transaction = Transaction(queries)
            result = work(transaction)
            committed = queries.run(
                "project/commit",
                serial=self.serial,
                format=FORMAT,
                seen=self.version,
                writer=self.writer,
                properties=transaction.properties,
                events=[json.dumps(transaction.events, separators=(",", ":"))] if transaction.events else [],
            )
            if not committed:
                raise ServerError(f"Another writer took over project {self.name!r}. Run the command again.")
            return result, transaction

        result, transaction = self.database.transact(fenced, project=self.name)
        for follow_up in transaction.on_commit:
            follow_up()
        return result

    def drop(self) -> None:
        """Marked first, so that the next turn finishes a removal that was cut short."""
        self.write(lambda transaction: transaction.properties.update(dropping=True, state=None, journal=None))
        limit = 20_000
        for name in ("project/drop_records", "project/drop_rest"):
            deleted = 1
            while deleted:
                try:
                    deleted = self.read(name, first=self.first_number, end=self.first_number + NUMBERS, limit=limit)[
                        "deleted"
                    ]
                except OutOfMemory:
                    if not (limit := limit // 4):
                        raise
        self.reader.run("project/drop")

    def _free_serial(self) -> int:
        taken = {row["project"]["serial"] for row in self.reader.rows("project/list")}
        serial = zlib.crc32(self.name.encode()) >> 2  # by name, so that projects made at once do not pick the same
        while serial in taken:
            serial += 1
        return serial


def require_known_format(version: int, what: str) -> None:
    if version > FORMAT:
        raise InputError(f"{what} has format {version}, and this entres knows formats up to {FORMAT}. Upgrade entres.")


@contextmanager
def take_turn(database: Database, name: str, progress: Progress, cache: dict[str, Any]) -> Iterator[Project]:
    """Waits for the project's other users, on any machine. The lock lives and dies with its connection."""
    with database.session() as holder, database.session() as session:
        lock = holder.begin_transaction(timeout=0)  # never committed: closing the session rolls it back
        waiting = threading.Timer(3, progress.note, [f"Waiting for another command on project {name!r}."])
        waiting.start()
        try:
            Queries(lock, project=name).run("project/lock")
        finally:
            waiting.cancel()
        reader = Queries(session, project=name)
        project = Project(database, name, reader, progress, cache)
        if project.is_dropping:
            project.drop()
            project = Project(database, name, reader, progress, cache)
        yield project


def in_parallel(work: Callable[[T], R], items: Iterable[T]) -> list[R]:
    items = list(items)
    if len(items) < 2:
        return [work(item) for item in items]
    pool = ThreadPoolExecutor(THREADS)
    try:
        return list(pool.map(work, items))
    finally:
        pool.shutdown(cancel_futures=True)
