"""The connection to Neo4j: sessions, transactions, the schema, and errors in plain words."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar
from urllib.parse import urlsplit

import neo4j
from neo4j.exceptions import AuthError, ConfigurationError, DriverError, Neo4jError, TransientError

from entres_neo4j.errors import InputError, ServerError
from entres_neo4j.graph.queries import query, source
from entres_neo4j.server import Address

T = TypeVar("T")
OLDEST_SERVER = (5, 26)
ATTEMPTS = 5  # for a transaction that a deadlock or a change of cluster leader has rolled back


class OutOfMemory(ServerError):
    """The transaction was too large for the server, and was rolled back."""


class Queries:
    """Runs named queries in a session or a transaction, adding the parameters that all of them share."""

    def __init__(self, runner: neo4j.Session | neo4j.Transaction, **shared: Any) -> None:
        self._runner, self._shared = runner, shared

    def rows(self, name: str, /, **parameters: Any) -> list[dict[str, Any]]:
        return [dict(row.items()) for row in self._runner.run(query(name), self._shared | parameters)]

    def run(self, name: str, /, **parameters: Any) -> dict[str, Any]:
        """The query's one row, or an empty dict when it gives none."""
        return next(iter(self.rows(name, **parameters)), {})


class Database:
    def __init__(self, address: Address) -> None:
        self.address = address
        with self.plain_errors():
            self.driver = neo4j.GraphDatabase.driver(
                address.uri,
                auth=(address.username, address.password),
                telemetry_disabled=True,
                notifications_min_severity="OFF",
                connection_timeout=10,
                liveness_check_timeout=60,  # servers and firewalls drop idle connections
            )
        try:
            with self.session() as session:
                _prepare(session)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.driver.close()

    @contextmanager
    def session(self) -> Iterator[neo4j.Session]:
        with self.plain_errors(), self.driver.session(database=self.address.database, fetch_size=-1) as session:
            yield session

    def transact(self, work: Callable[[Queries], T], **shared: Any) -> T:
        """Runs `work` in one transaction. The driver's own retries would repeat an oversized one for 30 s."""
        with self.session() as session:
            for attempts_left in reversed(range(ATTEMPTS)):
                try:
                    with session.begin_transaction() as transaction:
                        return work(Queries(transaction, **shared))
                except TransientError as error:
                    if not attempts_left or _is_out_of_memory(error):
                        raise
        raise AssertionError("unreachable")

    @contextmanager
    def plain_errors(self) -> Iterator[None]:
        try:
            yield
        except (Neo4jError, DriverError) as error:
            raise self._explain(error) from error
        except UnicodeEncodeError as error:
            raise InputError(f"{error.object[:80]!r} is not valid text. Type or save it as UTF-8.") from None

    def _explain(self, error: Neo4jError | DriverError) -> ServerError:
        where = urlsplit(self.address.uri).netloc.rpartition("@")[2]  # the part before an @ may be a password
        code = (error.code or "") if isinstance(error, Neo4jError) else ""
        if isinstance(error, ConfigurationError):
            return ServerError("NEO4J_URI must look like neo4j://HOST:7687, with no user or password in it.")
        if isinstance(error, AuthError) or "AuthenticationRateLimit" in code:
            return ServerError(f"Neo4j at {where} refused the password. Check NEO4J_USERNAME and NEO4J_PASSWORD.")
        if "DatabaseNotFound" in code:
            return ServerError(f"Neo4j at {where} has no database {self.address.database!r}. Check NEO4J_DATABASE.")
        if isinstance(error, DriverError):
            return ServerError(
                f"Neo4j at {where} is not answering. Start it, or correct NEO4J_URI, and run the command again; "
                "nothing that was acknowledged is lost."
            )
        if _is_out_of_memory(error):
            return OutOfMemory(
                f"Neo4j at {where} is out of memory, even for the smallest batch. "
                "Raise its heap or db.memory.transaction.max, and run the command again."
            )
        return ServerError(f"Neo4j at {where} refused the work: {(error.message or code).splitlines()[0]}")


def _is_out_of_memory(error: Neo4jError) -> bool:
    return "Memory" in (error.code or "")


def require_supported(version: str) -> None:
    release = tuple(int(part) for part in re.findall(r"\d+", version)[:2])
    if release < OLDEST_SERVER:
        raise ServerError(
            f"Neo4j {version} is too old: entres needs 5.26 or later. Upgrade it, or unset NEO4J_URI for a local one."
        )


def _prepare(session: neo4j.Session) -> None:
    require_supported(session.run(source("project/server_version")).value()[0])
    statements = source("project/schema").split(";")[:-1]
    queries = Queries(session)
    if queries.run("project/indexes")["online"] >= len(statements):
        return

    def create(transaction: neo4j.ManagedTransaction) -> None:
        for statement in statements:
            transaction.run(statement).consume()

    try:
        session.execute_write(create)
    except Neo4jError as error:
        if "AlreadyExists" not in (error.code or ""):  # another process was making the same schema
            raise
    for name in re.findall(r"entres_\w+", "".join(statements)):
        queries.run("project/await_indexes", name=name)
