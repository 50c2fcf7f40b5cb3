// Adds a step to the journal of $project. $step: {position, query, rows, edges}; the last two are Parquet bytes.
CREATE (step:EntresStep {project: $project})
SET step += $step
