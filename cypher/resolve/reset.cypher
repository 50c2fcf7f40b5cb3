// The starting state: each of the $records is its own centre, and its entity information is its self-information.
// Returns those with a match, which are all that can take part in propagation.
UNWIND $records AS number
MATCH (r:EntresRecord {_number: number})
FOREACH (_ IN CASE WHEN r._centre = r._key AND r._entity_information = r._information THEN [] ELSE [1] END |
  SET r._centre = r._key, r._entity_information = r._information)
WITH r, number
WHERE EXISTS { (r)-[:MATCHES]-() }
RETURN collect(number) AS matched
