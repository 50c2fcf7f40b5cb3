"""entres as the entity resolver of a neo4j-graphrag pipeline. It needs the extra `graphrag`."""

import asyncio
from typing import Any

from neo4j_graphrag.components.resolver import EntityResolver
from neo4j_graphrag.components.types import ResolutionStats

from entres_neo4j.operations.adopting import GRAPHRAG_LABEL, NoNodes
from entres_neo4j.resolver import Resolver
from entres_neo4j.server import Address


class EntresResolver(EntityResolver):
    """Adopts the `__Entity__` nodes. Unlike the package's own resolvers it merges no node, and needs no APOC.

    `uri` and `auth` are those of the pipeline's driver. `options` are those of `Resolver.adopt`.
    """

    def __init__(
        self,
        uri: str,
        auth: tuple[str, str],
        *,
        neo4j_database: str | None = None,
        project: str = "graphrag",
        **options: Any,
    ) -> None:
        # The base class only keeps a driver, and entres opens its own.
        self.project = project
        self._address = Address(uri, *auth, database=neo4j_database)
        self._options = options

    async def run(self) -> ResolutionStats:
        """Follows what the pipeline has written since the last run, and counts the nodes and their entities."""
        return await asyncio.to_thread(self._adopt)

    def _adopt(self) -> ResolutionStats:
        with Resolver(self.project, address=self._address) as resolver:
            try:
                done = resolver.adopt(GRAPHRAG_LABEL, **self._options)
            except NoNodes:  # a text with no entities must not stop a pipeline
                return ResolutionStats(number_of_nodes_to_resolve=0)
        return ResolutionStats(number_of_nodes_to_resolve=done["records"], number_of_created_nodes=done["entities"])
