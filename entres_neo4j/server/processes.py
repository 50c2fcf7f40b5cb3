"""Processes that outlive the command that starts them."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

POLL_SECONDS = 0.025  # small beside the seconds that a start takes

# These would override the settings that entres writes, or hand a child the password of another server.
FOREIGN_VARIABLES = ("NEO4J_", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")


def spawn(
    command: Sequence[str], cwd: Path, log: Path, variables: Mapping[str, str] = {}, detached: bool = True
) -> "subprocess.Popen[bytes]":
    """Starts a process that holds none of the caller's streams and, if detached, gets none of its Ctrl-C."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(FOREIGN_VARIABLES)}
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    with log.open("wb") as output:
        process = subprocess.Popen(
            command,
            cwd=cwd,
            env=inherited | dict(variables),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=detached,
            creationflags=flags,
        )
    threading.Thread(target=process.wait, daemon=True).start()  # a long-lived caller collects no zombies
    return process


def spawn_module(module: str, arguments: Sequence[object], log: Path) -> None:
    """Runs a module of this package, from the folder that holds the package, so that no user's file shadows it."""
    command = [sys.executable, "-m", f"{__package__}.{module}", *map(str, arguments)]
    spawn(command, Path(__file__).parents[2], log)


def wait_until(condition: Callable[[], object], seconds: float, poll_seconds: float = POLL_SECONDS) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(poll_seconds)
    return True
