"""A small process beside the server, which stops it once no client has used it for a while."""

import base64
import json
import sys
import time
from collections.abc import Callable
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from entres_neo4j.errors import ServerError
from entres_neo4j.progress import QUIET
from entres_neo4j.server.address import DEFAULT_USERNAME, LOOPBACK
from entres_neo4j.server.disk import exclusive
from entres_neo4j.server.instance import Instance
from entres_neo4j.server.lifecycle import halt
from entres_neo4j.server.processes import wait_until

LOOKS_PER_IDLE_TIME = 10  # so the stop is late by a fifth at most
ANSWER_SECONDS = 30


class Visitors:
    """Tells whether any client is connected, or has been since the last look.

    Neo4j numbers its connections in sequence, so a gap between two of the watchdog's own shows a client that came
    and went. It asks over HTTP because the Bolt driver would make this process several times as large.
    """

    def __init__(self, instance: Instance) -> None:
        self._instance = instance
        self._last_number = -1

    def seen(self) -> bool:
        try:
            numbers = self._connection_numbers()
        except (OSError, HTTPException, ValueError, KeyError, ServerError):
            return True  # a server too busy to answer is in use
        expected, self._last_number = self._last_number + 1, max(numbers, default=-1)
        return numbers != [expected]

    def _connection_numbers(self) -> list[int]:
        login = base64.b64encode(f"{DEFAULT_USERNAME}:{self._instance.password()}".encode()).decode()
        headers = {"Authorization": f"Basic {login}", "Content-Type": "application/json"}
        query = {"statement": "CALL dbms.listConnections() YIELD connectionId"}
        with closing(HTTPConnection(LOOPBACK, self._instance.state().http_port, timeout=ANSWER_SECONDS)) as server:
            server.request("POST", "/db/neo4j/tx/commit", json.dumps({"statements": [query]}), headers)
            results = json.load(server.getresponse())["results"]
        return [int(row["row"][0].rpartition("-")[2]) for result in results for row in result["data"]]


def watch(instance: Instance, pid: int, idle_seconds: float) -> None:
    visitors, last_use = Visitors(instance), time.monotonic()

    def gone() -> bool:
        return not instance.is_served_by(pid) or not instance.folder.exists()

    between_looks = idle_seconds / LOOKS_PER_IDLE_TIME
    while not wait_until(gone, between_looks, poll_seconds=min(1, between_looks)):
        if instance.state().keep or visitors.seen():
            last_use = time.monotonic()
        elif time.monotonic() - last_use >= idle_seconds:
            stop_unless_visited(instance, pid, visitors.seen)
            last_use = time.monotonic()
    if instance.is_served_by(pid):  # its folder was deleted, and with it the password
        halt(instance, pid)


def stop_unless_visited(instance: Instance, pid: int, seen: Callable[[], bool]) -> None:
    with suppress(ServerError), exclusive(instance.folder, "ENTRES_HOME", QUIET):  # on a full disk, try later
        if not instance.is_served_by(pid):
            return
        # From here on commands wait for the lock, so none can slip in after the last look.
        if instance.update(ready=False).keep or seen():
            instance.update(ready=True)
        else:
            halt(instance, pid)


if __name__ == "__main__":
    watch(Instance(Path(sys.argv[1])), int(sys.argv[2]), float(sys.argv[3]))
