// The records numbered from $first to below $end that break an invariant, with what each breaks.
// $tolerance and $literal are the project's rule.
MATCH (r:EntresRecord)
WHERE $first <= r._number < $end
WITH r, [(r)-[:IN_ENTITY]->(e:EntresEntity) | e] AS entities,
     [(r)-[edge:MATCHES]-(t) WHERE edge.aside IS NULL | [t._entity_information, t._centre, t._information]] AS offers
WITH r, entities, CASE WHEN $literal THEN [o IN offers WHERE none(other IN offers WHERE other > o)] ELSE offers END AS offers
UNWIND [
  CASE WHEN size(entities) <> 1 THEN 'is not in exactly one entity' END,
  CASE WHEN any(o IN offers WHERE o[0..2] > [r._entity_information, r._centre]
                                  AND o[2] >= r._entity_information - $tolerance)
       THEN 'has a neighbour whose entity it would adopt' END,
  CASE WHEN any(t IN [(r)-[:MATCHES]->(t) WHERE t._centre = r._centre | t]
                WHERE [(t)-[:IN_ENTITY]->(e) | e] <> entities)
       THEN 'is in another entity than a record with the same centre' END
] AS fault
WITH r, fault
WHERE fault IS NOT NULL
RETURN 'record ' + r._key + ' ' + fault AS fault
