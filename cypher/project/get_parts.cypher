// The large parts of $project, such as its model, whose names start with $prefix.
MATCH (part:EntresPart {project: $project})
WHERE part.name STARTS WITH $prefix
RETURN part.name AS name, part.content AS content
