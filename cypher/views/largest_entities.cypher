// The $limit entities of $project that have most records.
MATCH (e:EntresEntity {project: $project})
WHERE e.id IS NOT NULL
WITH e ORDER BY e.size DESC, e.id LIMIT $limit
RETURN collect(e{.id, .name, .centre, .size}) AS entities
