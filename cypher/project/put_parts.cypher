// Stores large parts of $project. $rows: {name, content}.
UNWIND $rows AS row
MERGE (part:EntresPart {project: $project, name: row.name})
SET part.content = row.content
