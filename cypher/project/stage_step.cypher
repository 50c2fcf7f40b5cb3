// Adds a step to the journal of $project. $step: {position, query, whole, rows, edges}; the last two are Parquet bytes.
CREATE (step:EntresStep {project: $project})
SET step += $step
