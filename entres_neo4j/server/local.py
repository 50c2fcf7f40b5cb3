"""The local server, as commands see it."""

import os
from dataclasses import dataclass
from pathlib import Path

from entres_neo4j.progress import QUIET, Progress
from entres_neo4j.server.address import Address, own_server
from entres_neo4j.server.disk import exclusive
from entres_neo4j.server.environment import cache_folder, home_folder, idle_minutes
from entres_neo4j.server.instance import Instance
from entres_neo4j.server.release import CURRENT, release_named


def locate(progress: Progress = QUIET) -> Address:
    """The server that the NEO4J_* variables name, or else the local one, fetched and started if need be."""
    return own_server() or LocalServer().start(progress)


@dataclass(frozen=True)
class Status:
    running: bool
    version: str
    folder: Path
    pid: int | None = None  # the JVM's
    keep: bool = False  # never stops by itself
    address: Address | None = None


class LocalServer:
    """A Neo4j Community server on loopback. Each release has a store of its own under `home`."""

    def __init__(self, home: Path | None = None, cache: Path | None = None, release: str | None = None) -> None:
        self._release = release_named(release or os.environ.get("ENTRES_NEO4J_RELEASE") or CURRENT)
        self._cache = cache
        self._instance = Instance((Path(home or home_folder()) / f"neo4j-{self._release.name}").resolve())

    def start(self, progress: Progress = QUIET, keep: bool = False) -> Address:
        """Returns once the server takes queries. With `keep` it runs until `stop`, however long it is idle."""
        instance = self._instance
        state = instance.state()
        # The state is read again because the watchdog may have begun a stop before it could see this connection.
        if state.ready and (state.keep or not keep) and instance.answers(state) and instance.state().ready:
            return instance.address(state)
        with exclusive(instance.folder, "ENTRES_HOME", progress):
            if not self._join(progress):
                self._launch(progress)
                if not keep:
                    progress.note(
                        f"Started a local Neo4j. It stays up until unused for {idle_minutes():g} minutes; "
                        "`entres db stop` stops it now."
                    )
            return instance.address(instance.update(ready=True, keep=keep or instance.state().keep))

    def stop(self, progress: Progress = QUIET) -> bool:
        """Returns once the server has ended, and tells whether it was running."""
        from entres_neo4j.server.lifecycle import halt

        if not self._instance.folder.is_dir():
            return False
        with exclusive(self._instance.folder, "ENTRES_HOME", progress):
            pid = self._instance.pid()
            if pid:
                with progress.task("Stopping Neo4j"):
                    halt(self._instance, pid)
            return pid is not None

    def status(self) -> Status:
        """Changes nothing, and does not count as use."""
        instance, version = self._instance, self._release.version()
        state, pid = instance.state(), instance.pid()
        if pid is None:
            return Status(False, version, instance.folder)
        address = instance.address(state) if state.bolt_port else None
        return Status(True, version, instance.folder, pid, state.keep, address)

    def _join(self, progress: Progress) -> bool:
        """Whether a process that another command started is serving, or comes to."""
        from entres_neo4j.server.lifecycle import await_start, halt

        pid = self._instance.pid()
        if pid is None:
            return False
        with progress.task("Waiting for Neo4j"):
            if pid == self._instance.state().pid:
                return await_start(self._instance)
            halt(self._instance, pid)  # its ports are unknown and nothing watches it
            return False

    def _launch(self, progress: Progress) -> None:
        from entres_neo4j.server import lifecycle
        from entres_neo4j.server.download import fetch
        from entres_neo4j.server.jvm import Jvm
        from entres_neo4j.server.memory import machine_mb, server_memory
        from entres_neo4j.server.processes import spawn_module

        instance, memory, idle_seconds = self._instance, server_memory(machine_mb()), idle_minutes() * 60
        jvm = Jvm(self._release, Path(self._cache or cache_folder()).resolve())
        fetch(jvm.jars, jvm.folder, progress)

        def attempt(flags: list[str]) -> bool:
            server = lifecycle.launch(instance, jvm, memory, flags)
            spawn_module("watchdog", [instance.folder, server.pid, idle_seconds], instance.folder / "watchdog.log")
            return lifecycle.await_start(instance, server)

        with progress.task("Starting Neo4j"):
            if not attempt(jvm.aot_flags()):
                # Two causes can be cured: a port that another program has just taken, and a damaged AOT cache.
                lost_a_port = lifecycle.lost_a_port(instance)
                if not ((lost_a_port or jvm.aot_cache.exists()) and attempt([])):
                    raise lifecycle.failure(instance)
                if not lost_a_port:
                    jvm.aot_cache.unlink(missing_ok=True)
        if not jvm.aot_cache.exists():
            spawn_module("aot", [self._release.name, jvm.cache, os.getpid()], instance.folder / "aot.log")
