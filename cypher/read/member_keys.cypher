// The keys of the records in each entity of $project with one of these $ids.
UNWIND $ids AS id
MATCH (e:EntresEntity {project: $project, id: id})
RETURN collect([id, [(e)<-[:IN_ENTITY]-(r) | r._key]]) AS rows
