// The documents of $project: [id, the path that it came from, the length of its text].
MATCH (d:EntresDocument {project: $project})
WHERE d.id IS NOT NULL
RETURN collect([d.id, d.origin, size(d.text)]) AS rows
