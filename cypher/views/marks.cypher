// The sources and hard identifiers in the entity of $project with this $id: [source, identifiers, a record's key].
MATCH (:EntresEntity {project: $project, id: $id})<-[:IN_ENTITY]-(r)
WITH r._source AS source, r._identifiers AS identifiers, min(r._key) AS key
ORDER BY key
RETURN collect([source, identifiers, key]) AS rows
