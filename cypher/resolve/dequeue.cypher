// Takes the items with these $ids off the queue of $project.
MATCH (pending:EntresPending {project: $project})
WHERE pending.id IN $ids
DELETE pending
