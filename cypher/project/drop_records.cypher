// Deletes up to $limit records numbered from $first to below $end, with their relationships.
MATCH (r:EntresRecord)
WHERE $first <= r._number < $end
WITH r LIMIT $limit
DETACH DELETE r
RETURN count(*) AS deleted
