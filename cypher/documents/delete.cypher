// Deletes the documents of $project in $rows ({id}).
UNWIND $rows AS row
MATCH (d:EntresDocument {project: $project, id: row.id})
DETACH DELETE d
