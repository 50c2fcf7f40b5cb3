"""One Neo4j home folder, and the process that serves it."""

import json
import socket
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import psutil

from entres_neo4j.errors import ServerError
from entres_neo4j.server.address import DEFAULT_USERNAME, LOOPBACK, Address
from entres_neo4j.server.disk import write_private

# Bolt's magic number, then four offers of a version: 5.0 and three blanks.
BOLT_GREETING = bytes.fromhex("6060b017 00000005") + bytes(12)
GREETING_SECONDS = 2


@dataclass(frozen=True)
class State:
    """What commands tell each other of the server. It is changed only under the folder's lock."""

    bolt_port: int = 0
    http_port: int = 0
    pid: int | None = None
    ready: bool = False  # started, and not being stopped
    keep: bool = False


class Instance:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.state_file = folder / "state.json"
        self.password_file = folder / "password"
        self.log = folder / "console.log"
        self.home_argument = f"--home-dir={folder}"

    def state(self) -> State:
        try:
            return State(**json.loads(self.state_file.read_bytes()))
        except (OSError, ValueError, TypeError):
            return State()

    def update(self, **changes: Any) -> State:
        state = replace(self.state(), **changes)
        write_private(self.state_file, json.dumps(asdict(state)))
        return state

    def password(self) -> str:
        try:
            return self.password_file.read_text(encoding="utf-8").strip()
        except OSError as error:
            raise ServerError(
                f"Cannot read the local Neo4j's password from {self.password_file}: {error.strerror}. Restore that "
                f"file, or run `entres db stop` and delete {self.folder} to begin again with no data."
            ) from error

    def address(self, state: State) -> Address:
        return Address(
            uri=f"bolt://{LOOPBACK}:{state.bolt_port}",
            username=DEFAULT_USERNAME,
            password=self.password(),
            browser_url=f"http://{LOOPBACK}:{state.http_port}/browser/",
        )

    def is_served_by(self, pid: int | None) -> bool:
        """Process ids are reused, so only the command line tells that a process is this folder's server."""
        try:
            return pid is not None and self.home_argument in psutil.Process(pid).cmdline()
        except psutil.Error:
            return False

    def pid(self) -> int | None:
        """The server's process, even if the command that started it died before noting it."""
        if not self.folder.is_dir():
            return None
        noted = self.state().pid
        return noted if self.is_served_by(noted) else next(filter(self.is_served_by, psutil.pids()), None)

    def answers(self, state: State) -> bool:
        """Whether the noted process is alive and speaks Bolt. The watchdog counts the connection as use."""
        if self.is_served_by(state.pid):
            with suppress(OSError), socket.socket() as connection:
                connection.settimeout(GREETING_SECONDS)
                connection.connect((LOOPBACK, state.bolt_port))
                connection.sendall(BOLT_GREETING)
                return bool(connection.recv(4))
        return False
