// The $limit entities with the weakest matches that no steward has confirmed, among the records numbered from $first
// to below $end. Each comes as the edges that hold it together: [key, key, score], with a null score for a link.
MATCH (a:EntresRecord)
WHERE $first <= a._number < $end
MATCH (e)<-[:IN_ENTITY]-(a)-[edge:MATCHES]->(b)
WHERE edge.aside IS NULL AND a._centre = b._centre AND NOT EXISTS { (a)-[:LINKED]-(b) }
WITH e, min(edge.score) AS weakest
ORDER BY weakest, e.id LIMIT $limit
RETURN collect([(e)<-[:IN_ENTITY]-(a)-[edge:MATCHES|LINKED]->(b)
                WHERE type(edge) = 'LINKED' OR (edge.aside IS NULL AND a._centre = b._centre)
                | [a._key, b._key, edge.score]]) AS entities
