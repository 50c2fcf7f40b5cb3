// The records numbered from $first to below $end, each as its number, its entity's id, then its $properties.
MATCH (r:EntresRecord)
WHERE $first <= r._number < $end
RETURN collect([r._number, head([(r)-[:IN_ENTITY]->(e) | e.id])] + [name IN $properties | r[name]]) AS rows
