"""The Neo4j releases that can be fetched, each pinned jar by jar in releases/."""

from pathlib import Path
from typing import NamedTuple

from entres_neo4j.errors import InputError

CURRENT = "current"
QUIET_PERIOD = "internal.dbms.bolt.netty_server_shutdown_quiet_period"  # by default a stop waits 10 s for nothing
LISTS = Path(__file__).with_name("releases")


class Jar(NamedTuple):
    coordinates: str  # group:artifact:version[:classifier]
    size: int
    sha256: str

    @property
    def name(self) -> str:
        return "-".join(self.coordinates.split(":")[1:]) + ".jar"

    @property
    def repository_path(self) -> str:
        group, artifact, version = self.coordinates.split(":")[:3]
        return f"{group.replace('.', '/')}/{artifact}/{version}/{self.name}"


class Release(NamedTuple):
    name: str
    main_class: str
    settings: dict[str, str]  # those that the other release does not know, and would refuse to start with

    def jars(self) -> list[Jar]:
        """In class-path order. The first is the server itself."""
        lines = (LISTS / f"{self.name}.txt").read_text(encoding="utf-8").splitlines()
        rows = (line.split() for line in lines if not line.startswith("#"))
        return [Jar(coordinates, int(size), sha256) for coordinates, size, sha256 in rows]

    def version(self) -> str:
        return self.jars()[0].coordinates.split(":")[2]


RELEASES = {
    CURRENT: Release(
        CURRENT,
        "org.neo4j.server.Neo4jCommunity",
        {
            "dbms.fleet_manager.enabled": "false",
            "server.fleet_discovery.enabled": "false",
            "server.http.x_forward.enabled": "false",
            f"{QUIET_PERIOD}_duration": "0s",
        },
    ),
    "5.26": Release("5.26", "org.neo4j.server.CommunityEntryPoint", {QUIET_PERIOD: "0"}),
}


def release_named(name: str) -> Release:
    if name not in RELEASES:
        raise InputError(f"There is no Neo4j release {name!r}. Set ENTRES_NEO4J_RELEASE to {' or '.join(RELEASES)}.")
    return RELEASES[name]
