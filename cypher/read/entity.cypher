// The entity of $project with this $id, and the numbers of its records; or, if it is retired, where it went.
OPTIONAL MATCH (e:EntresEntity {project: $project, id: $id})
OPTIONAL MATCH (retired:EntresRetired {project: $project, id: $id})
RETURN e{.id, .name, .centre, .size} AS entity, [(e)<-[:IN_ENTITY]-(r) | r._number] AS numbers,
       retired{.redirect} AS retired
