// Deletes the node of $project, once nothing else of it is left.
MATCH (p:EntresProject {name: $project})
DELETE p
