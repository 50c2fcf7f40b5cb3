// Deletes up to $limit of the other nodes of $project, whose buckets have the slots from $first to below $end.
CALL () {
  MATCH (n:EntresEntity {project: $project}) WHERE n.id IS NOT NULL RETURN n
  UNION ALL MATCH (n:EntresRetired {project: $project}) WHERE n.id IS NOT NULL RETURN n
  UNION ALL MATCH (n:EntresDecision {project: $project}) WHERE n.id IS NOT NULL RETURN n
  UNION ALL MATCH (n:EntresDocument {project: $project}) WHERE n.id IS NOT NULL RETURN n
  UNION ALL MATCH (n:EntresChange {project: $project}) WHERE n.sequence IS NOT NULL RETURN n
  UNION ALL MATCH (n:EntresPart {project: $project}) WHERE n.name IS NOT NULL RETURN n
  UNION ALL MATCH (n:EntresStep {project: $project}) WHERE n.position IS NOT NULL RETURN n
  UNION ALL MATCH (n:EntresPending {project: $project}) RETURN n
  UNION ALL MATCH (n:EntresBucket) WHERE $first <= n.slot < $end RETURN n
}
WITH n LIMIT $limit
DETACH DELETE n
RETURN count(*) AS deleted
