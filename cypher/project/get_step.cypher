// The journal step of $project at $position.
MATCH (step:EntresStep {project: $project, position: $position})
RETURN step.query AS query, step.rows AS rows, step.edges AS edges, step.whole AS whole
