// Reads $project. Touching the node first waits for a dead writer's last commit to land.
MATCH (p:EntresProject {name: $project})
SET p.touched = true
REMOVE p.touched
RETURN p{.*} AS project, EXISTS { (:EntresPending {project: $project}) } AS pending
