// Queues records of $project for the next resolve. $rows: {records, whole, earlier}. `whole` says that the
// records are entire components; `earlier` is the JSON of the entity ids that an undo brings back.
UNWIND $rows AS row
CREATE (pending:EntresPending {project: $project, id: randomUUID()})
SET pending += row
