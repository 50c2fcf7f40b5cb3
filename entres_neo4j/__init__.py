"""Entity resolution on Neo4j with no labels and no settings."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from entres_neo4j.errors import EntresError, InputError, ServerError

if TYPE_CHECKING:
    from entres_neo4j.one_call import resolve
    from entres_neo4j.resolver import Resolver
    from entres_neo4j.server import Address

__all__ = ["Address", "EntresError", "InputError", "Resolver", "ServerError", "resolve"]
_MODULES = {"Address": "server", "Resolver": "resolver", "resolve": "one_call"}


def __getattr__(name: str) -> Any:
    """Imports the API on first use, so that `entres --help` does not wait for it."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
