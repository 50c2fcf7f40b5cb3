// Creates the entities of $project from a dump. $rows: {id, created, centre, redirect, retired, members}.
UNWIND $rows AS row
CREATE (e {project: $project, id: row.id, created: row.created, centre: row.centre, redirect: row.redirect})
FOREACH (_ IN CASE WHEN row.retired THEN [1] ELSE [] END | SET e:EntresRetired)
FOREACH (_ IN CASE WHEN row.retired THEN [] ELSE [1] END | SET e:EntresEntity)
WITH e, row
UNWIND row.members AS number
MATCH (r:EntresRecord {_number: number})
CREATE (r)-[:IN_ENTITY]->(e)
