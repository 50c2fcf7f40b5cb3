"""Every test runs against a real Neo4j of its own: never a mock, and never the one that NEO4J_URI names.

ENTRES_TEST_SERVER chooses it: `local` (the default), `container` (testcontainers), or `environment` (the NEO4J_*
variables after all; tests make and drop projects of their own there). ENTRES_NEO4J_RELEASE=5.26 picks that release.
"""

import os
import subprocess
import sys
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from entres_neo4j import Address, InputError, Resolver
from entres_neo4j.server import LocalServer, locate

EXAMPLES = Path(__file__).parents[1] / "examples"

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@contextmanager
def _server(home):
    choice = os.environ.get("ENTRES_TEST_SERVER", "local")
    if choice == "environment":
        yield locate()
    elif choice == "container":
        from testcontainers.neo4j import Neo4jContainer

        container = Neo4jContainer(
            f"neo4j:{os.environ.get('ENTRES_NEO4J_RELEASE', '2026.08.1')}", password=uuid.uuid4().hex
        )
        with container.with_bind_ports(7687, ("127.0.0.1", None)):
            yield Address(container.get_connection_url(), container.username, container.password)
    else:
        server = LocalServer(home)
        try:
            yield server.start()
        finally:
            server.stop()


@pytest.fixture(scope="session")
def address(tmp_path_factory):
    """The test server."""
    with _server(tmp_path_factory.mktemp("server")) as address:
        yield address


@pytest.fixture
def environment(address, tmp_path, monkeypatch):
    """Points this process and its children at the test server, in an empty folder with an empty home."""
    given = {
        "URI": address.uri,
        "USERNAME": address.username,
        "PASSWORD": address.password,
        "DATABASE": address.database or "",
    }
    for name, value in given.items():
        monkeypatch.setenv(f"NEO4J_{name}", value)
    monkeypatch.setenv("ENTRES_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("ENTRES_PROJECT", raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def new_resolver(address):
    """`with new_resolver() as resolver:` gives a project of its own, and drops it. For Hypothesis and wider scopes."""

    @contextmanager
    def make(**options):
        with Resolver(f"test-{uuid.uuid4().hex[:12]}", address=address, **options) as resolver:
            try:
                yield resolver
            finally:
                with suppress(InputError):  # nothing was ever stored
                    resolver.drop()

    return make


@pytest.fixture
def resolver(new_resolver):
    with new_resolver() as resolver:
        yield resolver


@pytest.fixture
def customers(resolver):
    """A resolver that holds the example."""
    resolver.load(EXAMPLES / "customers.csv")
    resolver.resolve()
    return resolver


@pytest.fixture
def cypher(resolver):
    """Runs any Cypher on the test server, with `$project` set to the resolver's, and gives the rows as tuples."""

    def run(text, **parameters):
        with resolver.database.session() as session:
            return [tuple(row) for row in session.run(text, parameters | {"project": resolver.project})]

    return run


@pytest.fixture
def entres(environment, resolver, monkeypatch):
    """Runs the real command on the resolver's project. It must succeed, unless `fails=True`."""
    monkeypatch.setenv("ENTRES_PROJECT", resolver.project)

    def run(*arguments, fails=False, input=None):
        command = [sys.executable, "-m", "entres_neo4j", *map(str, arguments)]
        done = subprocess.run(command, input=input, capture_output=True, encoding="utf-8", timeout=300)
        assert bool(done.returncode) == fails, done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run
