// The caption of each entity of $project with one of these $ids.
UNWIND $ids AS id
MATCH (e:EntresEntity {project: $project, id: id})
RETURN collect([id, e.name]) AS rows
