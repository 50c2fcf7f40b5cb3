// Largest entities
MATCH (e:EntresEntity {project: $project}) WHERE e.id IS NOT NULL
WITH e ORDER BY e.size DESC, e.id LIMIT 5
RETURN e, COLLECT { MATCH path = (e)<-[:IN_ENTITY]-(r) RETURN path ORDER BY r._information DESC LIMIT 25 } AS records
