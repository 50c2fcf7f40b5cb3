// The records of $project with these $keys, each as its number, its entity's id, then its $properties.
UNWIND $keys AS key
MATCH (r:EntresRecord {_project: $project, _key: key})
USING INDEX SEEK r:EntresRecord(_project, _key)
RETURN collect([r._number, head([(r)-[:IN_ENTITY]->(e) | e.id])] + [name IN $properties | r[name]]) AS rows
