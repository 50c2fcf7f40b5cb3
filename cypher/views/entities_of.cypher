// The entity of each of the records with these $numbers: [number, entity].
UNWIND $numbers AS number
MATCH (:EntresRecord {_number: number})-[:IN_ENTITY]->(e)
RETURN collect([number, e{.id, .name, .centre, .size}]) AS rows
