"""Entity resolution on Neo4j with no labels and no settings."""
