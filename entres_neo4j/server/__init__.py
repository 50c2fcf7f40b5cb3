"""Where Neo4j is: the user's own server, or a local one that is fetched and started on first use.

Every command imports this package, so whatever only a start needs is imported where it is used.
"""

from entres_neo4j.server.address import Address
from entres_neo4j.server.environment import home_folder
from entres_neo4j.server.local import LocalServer, Status, locate

__all__ = ["Address", "LocalServer", "Status", "home_folder", "locate"]
