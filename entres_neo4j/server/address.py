"""What a client needs to connect."""

import os
from dataclasses import dataclass, field

from entres_neo4j.errors import InputError

DEFAULT_USERNAME = "neo4j"
LOOPBACK = "127.0.0.1"


@dataclass(frozen=True)
class Address:
    uri: str
    username: str
    password: str = field(repr=False)
    database: str | None = None  # None is the user's home database
    browser_url: str | None = None


def own_server() -> Address | None:
    """The server that the NEO4J_* variables name, if they name one."""
    uri = os.environ.get("NEO4J_URI", "").strip()
    if not uri:
        return None
    if "@" in uri:  # messages quote the URI, so it may hold no secret
        raise InputError("NEO4J_URI holds a user name or password. Move them to NEO4J_USERNAME and NEO4J_PASSWORD.")
    return Address(
        uri=uri,
        username=os.environ.get("NEO4J_USERNAME") or DEFAULT_USERNAME,
        password=os.environ.get("NEO4J_PASSWORD", ""),
        database=os.environ.get("NEO4J_DATABASE") or None,
    )
