// Takes the step at $position out of the journal of $project, in the transaction that carries it out.
MATCH (step:EntresStep {project: $project, position: $position})
DELETE step
