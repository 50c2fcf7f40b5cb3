// Creates or replaces documents of $project. $rows: {id, text, origin}.
UNWIND $rows AS row
MERGE (d:EntresDocument {project: $project, id: row.id})
SET d.text = row.text, d.origin = row.origin
