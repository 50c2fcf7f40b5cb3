// How many entities $project has.
MATCH (e:EntresEntity {project: $project})
WHERE e.id IS NOT NULL
RETURN count(e) AS entities
