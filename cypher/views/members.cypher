// The entity of $project with this $id, and the numbers of up to $limit of its records: the centre, the record with
// the key $asked, then the richest. If the id is retired, there is no row.
MATCH (e:EntresEntity {project: $project, id: $id})
CALL (e) {
  MATCH (e)<-[:IN_ENTITY]-(r)
  WITH r ORDER BY r._key = e.centre DESC, r._key = $asked DESC, r._information DESC, r._key LIMIT $limit
  RETURN collect(r._number) AS numbers
}
RETURN e{.id, .name, .centre, .size} AS entity, numbers
