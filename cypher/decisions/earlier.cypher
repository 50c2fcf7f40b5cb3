// For the decisions of $project with these $ids, the JSON of the entity ids that their records had before.
UNWIND $ids AS id
MATCH (d:EntresDecision {project: $project, id: id})
RETURN collect(d.earlier) AS earlier
