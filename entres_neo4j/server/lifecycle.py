"""Starts and stops the process of an instance. Callers hold the instance's lock."""

import re
import secrets
import socket
from collections.abc import Sequence
from contextlib import suppress
from subprocess import Popen

import psutil

from entres_neo4j.errors import ServerError
from entres_neo4j.server.address import LOOPBACK
from entres_neo4j.server.disk import MB, require_space, write_private
from entres_neo4j.server.instance import Instance, State
from entres_neo4j.server.jvm import Jvm, heap_flags
from entres_neo4j.server.memory import Memory
from entres_neo4j.server.processes import wait_until
from entres_neo4j.server.settings import write_settings

# Below the ports that systems hand to outgoing connections, and clear of a Neo4j that the user may install.
PORTS = range(20000, 32000)
PORT_ATTEMPTS = 100  # so many refusals mean that listening is forbidden
LEAST_FREE_BYTES = 32 * MB  # an empty store, its logs, and a small job
START_SECONDS = 600  # recovery replays up to a checkpoint interval of bulk writes
PAUSE_SECONDS = 60  # longer than any garbage collection
STOP_SECONDS = 120  # the last checkpoint writes out the page cache
RELEASE_SECONDS = 3  # a dead process holds its ports and file locks until its memory is freed


def launch(instance: Instance, jvm: Jvm, memory: Memory, flags: Sequence[str]) -> "Popen[bytes]":
    """Starts the server on the ports that it had before, where they are still free."""
    require_space(instance.folder, LEAST_FREE_BYTES)
    before = instance.state()
    if before.pid:
        _await_release(before)
    bolt_port = _free_port(before.bolt_port, other=before.http_port)
    http_port = _free_port(before.http_port, other=bolt_port)
    instance.update(bolt_port=bolt_port, http_port=http_port, pid=None, ready=False, keep=False)
    write_settings(instance.folder, jvm.release, bolt_port, http_port, memory.page_cache_mb)
    if not instance.password_file.exists() and not (instance.folder / "data/databases").exists():
        _set_password(instance, jvm)
    instance.password()  # a server that nobody can log in to is not worth starting
    arguments = [
        *heap_flags(memory.heap_mb),
        *flags,
        f"-XX:ErrorFile={instance.folder / 'crash.log'}",
        jvm.release.main_class,
        instance.home_argument,
        f"--config-dir={instance.folder / 'conf'}",
        "--console-mode",
    ]
    process = jvm.spawn(arguments, instance.folder, instance.log)
    instance.update(pid=process.pid)
    return process


def await_start(instance: Instance, child: "Popen[bytes] | None" = None) -> bool:
    """Whether the noted process comes to serve. False means that it has ended."""
    state = instance.state()

    def ended() -> bool:
        # A child is asked directly, because its command line is blank for a moment while it loads.
        return child.poll() is not None if child else not instance.is_served_by(state.pid)

    def serving() -> bool:
        return (state.ready or " Started." in _log_text(instance)) and instance.answers(state)

    if not wait_until(lambda: serving() or ended(), PAUSE_SECONDS if state.ready else START_SECONDS):
        raise ServerError(f"The local Neo4j does not answer. See {instance.log}, run `entres db stop` and try again.")
    return not ended()


def lost_a_port(instance: Instance) -> bool:
    """Whether another program took a port between the check and the server's own attempt."""
    return "already in use" in _log_text(instance)


def failure(instance: Instance) -> ServerError:
    """The error for a process that has ended too soon, with the innermost cause from its log."""
    require_space(instance.folder, LEAST_FREE_BYTES)
    text = _log_text(instance)
    causes = re.findall(r"^Caused by: (?:[\w.$]+: )?(.+)", text, re.MULTILINE) or re.findall(r" ERROR (.+)", text)
    cause = (causes or text.strip().splitlines() or ["it ended without a word"])[-1]
    return ServerError(
        f"The local Neo4j did not start: {cause.strip().rstrip('.')}.\n"
        f"See {instance.log}, or set NEO4J_URI to a server of your own."
    )


def halt(instance: Instance, pid: int) -> None:
    """Asks the server to stop, and ends it if it will not. Committed work survives either way."""
    state = instance.state()
    with suppress(OSError):  # a full disk must not keep the server running
        instance.update(ready=False)
    # An orderly stop would write parts of a store back into a folder that the user has deleted.
    gentle = [psutil.Process.terminate] if (instance.folder / "conf").exists() else []
    for signal in (*gentle, psutil.Process.kill):
        if instance.is_served_by(pid):
            with suppress(psutil.NoSuchProcess):
                signal(psutil.Process(pid))
            wait_until(lambda: not instance.is_served_by(pid), STOP_SECONDS)
    _await_release(state)
    with suppress(OSError):
        instance.update(pid=None, keep=False)


def _set_password(instance: Instance, jvm: Jvm) -> None:
    password = secrets.token_hex(16)
    arguments = instance.folder / "arguments"  # Java reads them from the file, so the process list shows no password
    write_private(arguments, f"org.neo4j.cli.AdminTool dbms set-initial-password {password}")
    try:
        flags = ["-Xmx256m", "-XX:TieredStopAtLevel=1"]  # a short job, done before the optimising compiler would pay
        failed = jvm.spawn([*flags, f"@{arguments}"], instance.folder, instance.log, detached=False).wait()
    finally:
        arguments.unlink()
    if failed:
        write_private(instance.log, _log_text(instance).replace(password, "***"))
        raise failure(instance)
    write_private(instance.password_file, password)


def _log_text(instance: Instance) -> str:
    return instance.log.read_text(encoding="utf-8", errors="replace") if instance.log.exists() else ""


def _await_release(state: State) -> None:
    wait_until(lambda: _is_free(state.bolt_port) and _is_free(state.http_port), RELEASE_SECONDS)


def _free_port(wanted: int, other: int) -> int:
    for port in (wanted, *(secrets.choice(PORTS) for _ in range(PORT_ATTEMPTS))):
        if port not in (0, other) and _is_free(port):
            return port
    raise ServerError(f"No port on {LOOPBACK} can be opened. Allow that, or set NEO4J_URI to a server of your own.")


def _is_free(port: int) -> bool:
    try:
        socket.create_server((LOOPBACK, port)).close()
    except OSError:
        return False
    return True
