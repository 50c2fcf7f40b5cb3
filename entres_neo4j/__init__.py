"""Entity resolution on Neo4j with no labels and no settings."""

from typing import TYPE_CHECKING, Any

from entres_neo4j.errors import EntresError, InputError, ServerError

if TYPE_CHECKING:
    from entres_neo4j.resolver import Resolver, resolve
    from entres_neo4j.server import Address

__all__ = ["Address", "EntresError", "InputError", "Resolver", "ServerError", "resolve"]


def __getattr__(name: str) -> Any:
    """Imports the API on first use, so that `entres --help` does not wait for it."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from entres_neo4j import resolver

    return getattr(resolver, name)
