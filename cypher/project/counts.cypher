// Counts for $project, whose records are numbered from $first to below $end.
CALL () {
  MATCH (r:EntresRecord)
  WHERE $first <= r._number < $end
  RETURN count(r) AS records,
         sum(COUNT { (r)-[:MATCHES]->() }) AS matches,
         sum(COUNT { (r)-[:NEAR_MISS]->() }) AS near_misses
}
CALL () {
  MATCH (e:EntresEntity {project: $project})
  WHERE e.id IS NOT NULL
  RETURN count(e) AS entities, coalesce(max(e.size), 0) AS largest_entity
}
RETURN records, entities, largest_entity, matches, near_misses
