"""What the variables and the machine decide, before any server starts."""

import re
import socket
from pathlib import Path

import pytest

from entres_neo4j.errors import InputError, ServerError
from entres_neo4j.server import Address, LocalServer, home_folder, lifecycle, locate
from entres_neo4j.server.instance import Instance
from entres_neo4j.server.memory import machine_mb, server_memory
from entres_neo4j.server.release import CURRENT, RELEASES


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch, tmp_path):
    for name in ("NEO4J_URI", "NEO4J_USERNAME", "NEO4J_DATABASE", "ENTRES_HEAP_MB", "ENTRES_PAGE_CACHE_MB"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("ENTRES_HOME", str(tmp_path / "home"))


def test_the_variables_choose_the_users_own_server(monkeypatch):
    monkeypatch.setenv("NEO4J_URI", "neo4j+s://graph.example")
    monkeypatch.setenv("NEO4J_PASSWORD", "kept-secret")
    assert locate() == Address("neo4j+s://graph.example", "neo4j", "kept-secret", None, None)
    monkeypatch.setenv("NEO4J_USERNAME", "ada")
    monkeypatch.setenv("NEO4J_DATABASE", "people")
    assert locate() == Address("neo4j+s://graph.example", "ada", "kept-secret", "people", None)
    assert "kept-secret" not in repr(locate())
    assert not home_folder().exists()


def test_a_password_in_the_uri_is_refused_and_not_repeated(monkeypatch):
    monkeypatch.setenv("NEO4J_URI", "bolt://neo4j:kept-secret@graph.example")
    with pytest.raises(InputError, match="NEO4J_PASSWORD") as caught:
        locate()
    assert "kept-secret" not in str(caught.value)


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("ENTRES_HEAP_MB", "2g"),
        ("ENTRES_HEAP_MB", "4"),
        ("ENTRES_PAGE_CACHE_MB", "1e12"),
        ("ENTRES_IDLE_MINUTES", "0"),
        ("ENTRES_IDLE_MINUTES", "nan"),
        ("ENTRES_NEO4J_RELEASE", "4.4"),
    ],
)
def test_a_bad_variable_is_named(monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    with pytest.raises(InputError, match=variable):
        locate()


def test_a_home_that_cannot_be_made_is_named():
    home_folder().write_text("a file")
    with pytest.raises(ServerError, match="set ENTRES_HOME to another folder"):
        locate()


def test_status_and_stop_leave_an_unused_home_alone():
    assert not LocalServer().status().running
    assert not LocalServer().stop()
    assert not home_folder().exists()


@pytest.mark.parametrize(
    ("machine", "expected"),
    [(1024, (256, 128)), (4096, (1024, 512)), (16384, (2048, 2048)), (65536, (8192, 8192)), (262144, (16384, 32768))],
)
def test_memory_follows_the_machine(machine, expected):
    assert server_memory(machine) == expected


@pytest.mark.parametrize(
    "files",
    [
        {"proc/self/cgroup": "0::/", "sys/fs/cgroup/memory.max": 2**29},
        {"proc/self/cgroup": "0::/a/b", "sys/fs/cgroup/a/b/memory.max": "max", "sys/fs/cgroup/a/memory.max": 2**29},
        {"proc/self/cgroup": "4:memory:/unmounted\n1:cpu:/", "sys/fs/cgroup/memory/memory.limit_in_bytes": 2**29},
    ],
)
def test_a_containers_limit_counts_as_the_machines_memory(tmp_path, files):
    assert machine_mb(tmp_path) > 512
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}\n")
    assert machine_mb(tmp_path) == 512


def test_a_machine_with_no_free_port_is_told_so(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setattr(lifecycle, "PORTS", [taken.getsockname()[1]])
        with pytest.raises(ServerError, match="No port"):
            lifecycle._free_port(0, other=0)


def test_a_failed_start_is_told_by_its_innermost_cause(tmp_path):
    instance = Instance(tmp_path)
    instance.log.write_text(
        "2027 ERROR Failed to start.\nCaused by: org.neo4j.Outer: Component failed\n\tat somewhere\n"
        "Caused by: java.net.BindException: Address already in use\n\tat elsewhere\n"
    )
    assert str(lifecycle.failure(instance)).startswith("The local Neo4j did not start: Address already in use.")
    assert lifecycle.lost_a_port(instance)


def test_the_compose_file_has_the_same_release_on_loopback_with_no_default_password():
    compose = (Path(__file__).parents[2] / "docker-compose.yml").read_text()
    assert f"image: neo4j:{RELEASES[CURRENT].version()}\n" in compose
    assert re.findall(r'- "(.*):\d+"', compose) == ["127.0.0.1:7474", "127.0.0.1:7687"]
    assert "${NEO4J_PASSWORD:?" in compose
