// Every decision of $project, as decisions/add.cypher takes them.
MATCH (d:EntresDecision {project: $project})
WHERE d.id IS NOT NULL
RETURN d.id AS id, d.kind AS kind, d.record AS record, d.others AS others, d.by AS by, toString(d.at) AS at,
       d.undone_by AS undone_by, toString(d.undone_at) AS undone_at, d.earlier AS earlier
