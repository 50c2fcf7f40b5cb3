// The records with these $numbers, each as its number, its entity's id, then its $properties.
UNWIND $numbers AS number
MATCH (r:EntresRecord {_number: number})
RETURN collect([r._number, head([(r)-[:IN_ENTITY]->(e) | e.id])] + [name IN $properties | r[name]]) AS rows
