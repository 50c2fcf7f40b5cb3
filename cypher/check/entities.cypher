// The entities of $project that break an invariant, with what each breaks.
// $link says that, links apart, an entity holds at most one record of a source.
MATCH (e:EntresEntity {project: $project})
WHERE e.id IS NOT NULL
WITH e, [(e)<-[:IN_ENTITY]-(r) | r] AS members
CALL (e, members) {
  UNWIND [r IN members WHERE r._key = e.centre] AS centre
  MATCH path = (centre)-[:MATCHES|LINKED*0..]-(x)
  WHERE all(y IN nodes(path) WHERE EXISTS { (y)-[:IN_ENTITY]->(e) }) AND all(m IN relationships(path) WHERE m.aside IS NULL)
  RETURN count(DISTINCT x) AS reached
}
CALL (members) {
  UNWIND members AS r
  RETURN count(DISTINCT r._centre) AS centres, count(DISTINCT [r._centre, r._source]) AS sources,
         sum(COUNT { (r)-[:LINKED]->() }) AS links
}
UNWIND [
  CASE WHEN reached = 0 THEN 'does not hold its centre' WHEN reached < size(members) THEN 'is not connected' END,
  CASE WHEN e.size <> size(members) THEN 'has another size than it says' END,
  CASE WHEN centres > links + 1 THEN 'holds records of different centres that no link unites' END,
  CASE WHEN $link AND sources < size(members) THEN 'holds two records of one source' END,
  CASE WHEN EXISTS { (:EntresRetired {project: $project, id: e.id}) } THEN 'has a retired id' END
] AS fault
WITH e, fault
WHERE fault IS NOT NULL
RETURN 'entity ' + e.id + ' ' + fault AS fault
