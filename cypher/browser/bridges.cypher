// Bridges: the best match of each two entities that stay apart
MATCH (a:EntresEntity {project: $project}) WHERE a.id IS NOT NULL
MATCH path = (a)<-[:IN_ENTITY]-()-[match:MATCHES]-()-[:IN_ENTITY]->(b) WHERE a.id < b.id
WITH a, b, path ORDER BY match.score DESC
WITH a, b, head(collect(path)) AS best
RETURN best ORDER BY a.size * b.size DESC LIMIT 10
