// Stores decisions in $project. $rows: {id, kind, record, others, by, at, earlier}.
UNWIND $rows AS row
CREATE (d:EntresDecision {project: $project})
SET d += row, d.at = datetime(row.at), d.undone_at = datetime(row.undone_at)
