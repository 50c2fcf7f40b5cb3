// What is queued in $project, and whether it has ever given out an entity id.
MATCH (pending:EntresPending {project: $project})
WITH collect(pending{.id, .records, .whole, .cut, .earlier}) AS queued
RETURN queued,
       EXISTS { MATCH (e:EntresEntity {project: $project}) WHERE e.id IS NOT NULL }
       OR EXISTS { MATCH (e:EntresRetired {project: $project}) WHERE e.id IS NOT NULL } AS has_ids
