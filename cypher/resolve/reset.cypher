// The starting state: each of the $records is its own centre, and its entity information is its self-information.
// Returns each as [number, key, information, whether it has a match], then the entity that it is in so far.
UNWIND $records AS number
MATCH (r:EntresRecord {_number: number})
FOREACH (_ IN CASE WHEN r._centre = r._key AND r._entity_information = r._information THEN [] ELSE [1] END |
  SET r._centre = r._key, r._entity_information = r._information)
WITH r, number, head([(r)-[:IN_ENTITY]->(e) | e]) AS entity
RETURN collect([number, r._key, r._information, EXISTS { (r)-[:MATCHES]-() },
                entity.id, entity.centre = r._key, entity.created]) AS members
