// The connectivity check, over $records that make up whole entities. A member that its centre does
// not reach through other members is unlinked: it is its own centre again. If the centre has left, that is everyone.
// Returns the unlinked, and with their neighbours the records that send in the next round.
// The DISTINCT, and no other use of the path, make the plan a pruning breadth-first expand.
UNWIND $records AS number
MATCH (r:EntresRecord {_number: number})
WITH r._centre AS entity, collect(r) AS members
WHERE size(members) > 1 OR members[0]._key <> entity
CALL (entity, members) {
  UNWIND [member IN members WHERE member._key = entity] AS centre
  MATCH path = (centre)-[:MATCHES*0..]-(x)
  WHERE all(y IN nodes(path) WHERE y._centre = entity) AND all(m IN relationships(path) WHERE m.aside IS NULL)
  RETURN collect(DISTINCT x) AS reached
}
WITH members, reached
WHERE size(reached) < size(members)
UNWIND members + reached AS member
WITH member, count(*) AS listed
WHERE listed = 1
SET member._centre = member._key, member._entity_information = member._information
WITH member
UNWIND [member] + [(member)-[:MATCHES]-(other) | other] AS sender
RETURN collect(DISTINCT member._number) AS unlinked, collect(DISTINCT sender._number) AS senders
