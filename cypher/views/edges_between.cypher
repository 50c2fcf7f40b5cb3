// The edges from the entity of $project with the id $ours to that with the id $theirs. It walks the first, so give
// the smaller there. Of each type, and each reason for being set aside, there are up to $limit: first the one between
// the two records in $pair (numbers), then the strongest.
MATCH (ours:EntresEntity {project: $project, id: $ours})
MATCH (ours)<-[:IN_ENTITY]-(a)-[edge:MATCHES|NEAR_MISS|KEPT_APART]-(b)
WHERE head([(b)-[:IN_ENTITY]->(e) | e.id]) = $theirs
WITH a, b, edge
ORDER BY a._number IN $pair AND b._number IN $pair DESC, edge.score DESC, a._key, b._key
WITH type(edge) AS type, edge.aside AS aside, collect(edge{.*, type: type(edge), a: a._number, b: b._number}) AS edges
UNWIND edges[..$limit] AS edge
RETURN collect(edge) AS edges
