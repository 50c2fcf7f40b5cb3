// Every entity id that $project has given out, retired ones too.
CALL () {
  MATCH (e:EntresEntity {project: $project}) WHERE e.id IS NOT NULL RETURN e
  UNION ALL MATCH (e:EntresRetired {project: $project}) WHERE e.id IS NOT NULL RETURN e
}
RETURN e.id AS id, e.created AS created, e.centre AS centre, e.redirect AS redirect, e:EntresRetired AS retired
