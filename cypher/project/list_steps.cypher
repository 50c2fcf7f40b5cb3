// The steps left in the journal of $project, in order.
MATCH (step:EntresStep {project: $project})
WHERE step.position IS NOT NULL
RETURN step.position AS position, step.query AS query
ORDER BY position
