// The documents of $project with these $ids: [id, text].
UNWIND $ids AS id
MATCH (d:EntresDocument {project: $project, id: id})
RETURN collect([id, d.text]) AS rows
