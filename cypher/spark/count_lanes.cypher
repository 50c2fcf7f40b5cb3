// How many lanes the journal of $project has, if executors staged it: its positions are then LANE-STEP.
MATCH (step:EntresStep {project: $project})
WHERE step.position CONTAINS '-'
RETURN max(toInteger(split(step.position, '-')[0])) + 1 AS lanes
