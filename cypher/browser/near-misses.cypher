// Near misses: the best pairs that did not match
MATCH (a:EntresEntity {project: $project}) WHERE a.id IS NOT NULL
MATCH path = (a)<-[:IN_ENTITY]-()-[miss:NEAR_MISS]->()-[:IN_ENTITY]->(b) WHERE a <> b
RETURN path ORDER BY miss.score DESC LIMIT 10
