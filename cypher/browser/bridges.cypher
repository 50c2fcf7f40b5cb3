// Bridges: matches between entities that stay apart
MATCH (a:EntresEntity {project: $project}) WHERE a.id IS NOT NULL
MATCH path = (a)<-[:IN_ENTITY]-()-[match:MATCHES]->()-[:IN_ENTITY]->(b) WHERE a <> b
RETURN path ORDER BY a.size * b.size DESC, match.score DESC LIMIT 10
