// Every project in the database, without waiting for its writers.
MATCH (p:EntresProject)
RETURN p{.name, .serial, .state} AS project
ORDER BY p.name
