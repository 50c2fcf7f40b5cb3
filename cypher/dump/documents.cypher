// Every document of $project, as documents/put.cypher takes them.
MATCH (d:EntresDocument {project: $project})
WHERE d.id IS NOT NULL
RETURN d.id AS id, d.text AS text, d.origin AS origin
