// The position of the first step left in the $lane of the journal of $project. A lane's positions start with it.
MATCH (step:EntresStep {project: $project})
WHERE step.position STARTS WITH $lane
RETURN min(step.position) AS position
