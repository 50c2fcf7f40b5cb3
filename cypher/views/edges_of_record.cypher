// How many matches and near misses the record with this $number has, and up to $limit of them: first those that lead
// out of its entity, then the strongest.
MATCH (r:EntresRecord {_number: $number})-[:IN_ENTITY]->(entity)
MATCH (r)-[edge:MATCHES|NEAR_MISS]-(other)-[:IN_ENTITY]->(theirs)
WITH edge, other ORDER BY theirs = entity, edge.score DESC, other._key
RETURN count(*) AS count, collect(edge{.*, type: type(edge), a: $number, b: other._number})[..$limit] AS edges
