"""Builds Java's ahead-of-time cache of Neo4j's classes, which shortens every later start.

This runs detached and at the lowest priority. It trains on a throwaway server, so the cache holds nothing of the
user's, and the real server can be stopped meanwhile.
"""

import os
import shutil
import sys
from pathlib import Path

import psutil
from filelock import FileLock, Timeout

from entres_neo4j.server import lifecycle
from entres_neo4j.server.address import Address
from entres_neo4j.server.disk import MB, require_space
from entres_neo4j.server.instance import Instance
from entres_neo4j.server.jvm import Jvm, heap_flags
from entres_neo4j.server.memory import Memory, machine_mb
from entres_neo4j.server.processes import spawn_module, wait_until
from entres_neo4j.server.release import release_named

TRAINING_QUERIES = Path(__file__).with_name("training.cypher")
TRAINING_MEMORY = Memory(heap_mb=512, page_cache_mb=32)
TRAINING_ROWS = 500  # enough to fill more than one page of each store and index
LEAST_MACHINE_MB = 3000  # below this, a second JVM could get the first one killed
LEAST_FREE_BYTES = 1024 * MB  # the recording and the cache, without taking the last of the disk
HEAD_START_SECONDS = 120  # the command that started the server has the cores to itself for so long
ABANDONED_SECONDS = 300  # the training server stops by itself if this process is killed


def build(jvm: Jvm) -> None:
    """Does nothing if the cache exists, or if another process is building it."""
    try:
        with FileLock(jvm.folder / "aot.lock", blocking=False):
            if not jvm.aot_cache.exists():
                _build(jvm, Instance(jvm.folder / "training"))
    except Timeout:
        return


def _build(jvm: Jvm, instance: Instance) -> None:
    _discard(instance)
    require_space(jvm.folder, LEAST_FREE_BYTES)
    instance.folder.mkdir(mode=0o700)
    recording, draft = instance.folder / "recording", instance.folder / "draft"
    try:
        server = lifecycle.launch(
            instance, jvm, TRAINING_MEMORY, [f"-XX:AOTConfiguration={recording}", "-XX:AOTMode=record"]
        )
        spawn_module("watchdog", [instance.folder, server.pid, ABANDONED_SECONDS], instance.folder / "watchdog.log")
        if not lifecycle.await_start(instance, server):
            raise lifecycle.failure(instance)
        train(instance.address(instance.state()))
        server.terminate()
        server.wait()
        flags = ["-XX:AOTMode=create", f"-XX:AOTConfiguration={recording}", f"-XX:AOTCache={draft}"]
        if jvm.spawn([*heap_flags(TRAINING_MEMORY.heap_mb), *flags], instance.folder, instance.log, False).wait():
            raise lifecycle.failure(instance)
        for outdated in jvm.folder.glob("*.aot"):
            outdated.unlink()
        with draft.open("rb") as file:
            os.fsync(file.fileno())  # Java does not check a cache's content
        draft.replace(jvm.aot_cache)
    finally:
        _discard(instance)


def train(address: Address) -> None:
    from neo4j import GraphDatabase

    rows = [
        {"id": f"r{n}", "at": n, "score": n / 7, "values": {"name": f"name {n}", "keys": f"a{n} b{n % 9}", "list": [n]}}
        for n in range(TRAINING_ROWS)
    ]
    login = (address.username, address.password)
    with GraphDatabase.driver(
        address.uri, auth=login, telemetry_disabled=True, notifications_min_severity="OFF"
    ) as driver:
        for query in TRAINING_QUERIES.read_text(encoding="utf-8").split(";\n")[:-1]:
            driver.execute_query(query, rows=rows)


def _discard(instance: Instance) -> None:
    if pid := instance.pid():
        lifecycle.halt(instance, pid)
    shutil.rmtree(instance.folder, ignore_errors=True)


def main(release: str, cache: str, command_pid: str) -> None:
    # Java writes its recording as it exits, and Windows has no signal that lets it.
    if sys.platform == "win32" or machine_mb() < LEAST_MACHINE_MB:
        return
    os.nice(19)
    wait_until(lambda: not psutil.pid_exists(int(command_pid)), HEAD_START_SECONDS, poll_seconds=0.5)
    jvm = Jvm(release_named(release), Path(cache))
    if jvm.folder.exists():
        build(jvm)


if __name__ == "__main__":
    main(*sys.argv[1:])
