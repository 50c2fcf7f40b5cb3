// The first step left in the $lane of the journal of $project.
MATCH (step:EntresStep {project: $project})
WHERE step.position STARTS WITH $lane
WITH step ORDER BY step.position LIMIT 1
RETURN step.position AS position, step{.query, .rows, .edges, .whole} AS step
