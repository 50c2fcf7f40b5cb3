// Marks decisions of $project as undone. $rows: {id, by, at}.
UNWIND $rows AS row
MATCH (d:EntresDecision {project: $project, id: row.id})
SET d.undone_by = row.by, d.undone_at = datetime(row.at)
