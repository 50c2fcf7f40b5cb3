// Retires entities of $project that lost a merge. $redirects: [id, the id that it now leads to].
UNWIND $redirects AS row
MATCH (e:EntresEntity {project: $project, id: row[0]})
SET e:EntresRetired, e.redirect = row[1]
REMOVE e:EntresEntity, e.name, e.centre, e.size
