// Every decision of $project, undone ones too.
MATCH (d:EntresDecision {project: $project})
WHERE d.id IS NOT NULL
RETURN collect([d.id, d.kind, d.record, d.others, d.by, toString(d.at), d.undone_by, toString(d.undone_at)]) AS rows
