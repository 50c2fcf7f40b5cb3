"""Deaths, rival writers and failing servers. ENTRES_KILLS=20 makes the real kills the long run."""

import itertools
import os
import random
import shutil
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import polars as pl
import pytest

from entres_neo4j import Address, InputError, Resolver, ServerError
from entres_neo4j.graph import components, database, journal, resolution
from entres_neo4j.graph.database import Database
from entres_neo4j.server import LocalServer
from entres_neo4j.server import settings as server_settings
from tests.conftest import EXAMPLES
from tests.graphs import entities, ids, store
from tests.people import people

KILLS = int(os.environ.get("ENTRES_KILLS", "4"))
ROWS = people(130)[0]
EDITED = pl.concat([ROWS[3:100], ROWS[100:105].with_columns(phone=None), ROWS[105:]], how="vertical_relaxed")


class Death(BaseException):
    pass


def die_at(monkeypatch, transactions):
    """Every transaction after so many fails before it starts, as if the process had died."""
    real, count = Database.transact, itertools.count()

    def transact(*arguments, **shared):
        if next(count) >= transactions:
            raise Death
        return real(*arguments, **shared)

    monkeypatch.setattr(Database, "transact", transact)


@pytest.mark.parametrize("earlier", [0, 60, 120], ids=["first load", "learning again", "small change"])
def test_death_between_any_two_transactions_loses_nothing(new_resolver, monkeypatch, earlier):
    monkeypatch.setattr(journal, "STEP_ROWS", 70)
    monkeypatch.setattr(resolution, "BATCH_RECORDS", 70)
    monkeypatch.setattr(components.batches, "__defaults__", (70,))

    def begin(resolver):
        if not earlier:
            return None
        resolver.run(ROWS[:earlier], source="crm")
        resolver.link(ROWS["id"][10], ROWS["id"][11])
        return ids(resolver)

    def command(resolver):
        resolver.load(EDITED, source="crm", replace=True)
        resolver.resolve()

    with new_resolver() as undisturbed:
        before = begin(undisturbed)
        command(undisturbed)
        after = ids(undisturbed)
    for survived in itertools.count(step={0: 2, 60: 3, 120: 1}[earlier]):
        with new_resolver() as resolver:
            begin(resolver)
            try:
                with monkeypatch.context() as patch:
                    die_at(patch, survived)
                    command(resolver)
                break
            except Death:
                pass
            with Resolver(resolver.project, address=resolver.database.address) as successor:
                try:
                    seen = ids(successor)
                except InputError:
                    seen = None
                assert seen in (before, after)
                command(successor)
                assert ids(successor) == after
                assert successor.check() == []
    assert survived > 1


def test_a_drop_that_was_cut_short_is_finished(customers, cypher):
    cypher("MATCH (p:EntresProject {name: $project}) SET p.dropping = true REMOVE p.state")
    customers.load(ROWS)
    assert set(ids(customers)) == set(ROWS["id"])


def test_a_writer_that_lost_its_turn_cannot_commit(resolver, cypher):
    store(resolver, {"a": 1}, [])
    with resolver.turn() as project:
        cypher("MATCH (p:EntresProject {name: $project}) SET p.version = p.version + 1, p.writer = 'other'")
        with pytest.raises(ServerError, match="Another writer"):
            project.write(lambda transaction: transaction.properties.update(state=None))
    assert resolver.status()["records"] == 1


def test_four_processes_loading_duplicates_of_each_other_end_in_one_entity(entres, resolver, tmp_path):
    resolver.load(people(300, seed=2)[0])
    rows = ROWS.drop_nulls()[:8]
    for writer in "abcd":
        rows.with_columns(id=writer + pl.col("id")).write_csv(tmp_path / f"{writer}.csv")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda writer: entres("load", f"{writer}.csv"), "abcd"))
    found = ids(resolver)
    assert len(found) == 300 + 4 * 8
    assert all(len({found[writer + name] for writer in "abcd"}) == 1 for name in rows["id"])
    assert resolver.check() == []


@pytest.fixture(scope="module")
def small_server(tmp_path_factory):
    """A server to kill, on which a transaction of the usual size runs out of memory."""
    home = tmp_path_factory.mktemp("small")
    templates = shutil.copytree(server_settings.TEMPLATES, home / "templates")
    with (templates / "neo4j.conf").open("a") as file:
        file.write("db.memory.transaction.max=8m\n")
    server = LocalServer(home)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(server_settings, "TEMPLATES", templates)
        server.start()
        yield server
    server.stop()


def test_a_server_that_is_out_of_memory_gets_smaller_batches(small_server, resolver, monkeypatch):
    rows, refusals = people(6000)[0], []
    real = database._is_out_of_memory
    monkeypatch.setattr(database, "_is_out_of_memory", lambda error: refusals.append(error) or real(error))
    with Resolver("tight", address=small_server.start()) as tight:
        assert tight.run(rows, polars=True).equals(resolver.run(rows, polars=True))
        assert tight.export(polars=True).equals(resolver.export(polars=True))
        tight.drop()
    assert any(map(real, refusals))


def test_a_server_too_small_for_one_entity_says_so(small_server):
    names = [f"n{at}" for at in range(15_000)]
    with Resolver("too tight", address=small_server.start()) as tight:
        store(tight, dict.fromkeys(names, 50), [(names[-1], name) for name in names[:-1]])
        with pytest.raises(ServerError, match=r"out of memory.*Raise its heap"):
            tight.resolve()
        tight.drop()


def test_real_kills_of_the_command_or_the_server_lose_nothing(small_server, tmp_path):
    people(6000)[0].write_csv(tmp_path / "people.csv")
    rng, address = random.Random(0), small_server.start()
    variables = os.environ | {
        "NEO4J_URI": address.uri,
        "NEO4J_PASSWORD": address.password,
        "ENTRES_HOME": str(tmp_path),
    }

    def start(project):
        command = [sys.executable, "-m", "entres_neo4j", "run", "people.csv", "--out", "out.csv", "--project", project]
        process = subprocess.Popen(command, cwd=tmp_path, env=variables, stderr=subprocess.PIPE, text=True)
        with Resolver(project, address=address) as watcher, watcher.database.session() as session:
            while (
                process.poll() is None
                and not session.run("MATCH (p:EntresProject {name: $p}) RETURN 1", p=project).data()
            ):
                time.sleep(0.02)
        return process, time.perf_counter()

    process, began = start("undisturbed")
    assert process.wait() == 0
    writing = time.perf_counter() - began
    with Resolver("undisturbed", address=address) as undisturbed:
        expected = undisturbed.export(polars=True)
    for kill in range(KILLS):
        process, _ = start(f"killed {kill}")
        time.sleep(rng.random() * writing * 0.7)
        os.kill(small_server.status().pid if kill % 4 == 3 else process.pid, signal.SIGKILL)
        assert "Traceback" not in process.communicate()[1]
        with Resolver(f"killed {kill}", address=small_server.start()) as resolver:
            assert resolver.run(tmp_path / "people.csv", polars=True).equals(expected)
            assert resolver.check() == []
    with Resolver("undisturbed", address=address) as undisturbed:
        assert undisturbed.export(polars=True).equals(expected)


def test_a_server_that_is_down_is_named_and_the_output_is_kept(tmp_path):
    (tmp_path / "out.csv").write_text("earlier")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = Address(f"bolt://127.0.0.1:{closed.getsockname()[1]}", "neo4j", "hunter22")
        with pytest.raises(ServerError, match=r"127\.0\.0\.1:\d+ is not answering\. Start it") as raised:
            Resolver("p", address=address).run(EXAMPLES / "customers.csv", out=tmp_path / "out.csv")
    assert "hunter22" not in str(raised.value)
    assert (tmp_path / "out.csv").read_text() == "earlier"


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"password": "hunter22"}, "refused the password. Check NEO4J_USERNAME and NEO4J_PASSWORD"),
        ({"database": "nowhere"}, "no database 'nowhere'"),
        ({"uri": "127.0.0.1"}, "NEO4J_URI must look like"),
        ({}, "too old: entres needs 5.26"),
    ],
)
def test_a_server_that_cannot_be_used_changes_nothing(customers, address, monkeypatch, wrong, message):
    before = entities(customers)
    if not wrong:
        monkeypatch.setattr(database, "OLDEST_SERVER", (9999, 0))
    with pytest.raises(ServerError, match=message) as raised:
        Resolver(customers.project, address=replace(address, **wrong)).load(ROWS)
    assert "hunter22" not in str(raised.value)
    assert entities(customers) == before


def test_releases_before_5_26_are_too_old():
    for version in ("5.26.0", "5.27-aura", "2025.01.0"):
        database.require_supported(version)
    for version in ("4.4.30", "5.25.1"):
        with pytest.raises(ServerError, match="too old"):
            database.require_supported(version)
