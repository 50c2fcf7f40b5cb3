// The $records, grouped by the centre that propagation gave them, each with the entity that it was in before.
UNWIND $records AS number
MATCH (r:EntresRecord {_number: number})
WITH r, number, head([(r)-[:IN_ENTITY]->(e) | e]) AS entity
WITH r._centre AS centre, max(r._entity_information) AS information,
     collect([number, r._key, entity.id, entity.centre = r._key, entity.created]) AS members
RETURN collect([information, centre, members]) AS groups
