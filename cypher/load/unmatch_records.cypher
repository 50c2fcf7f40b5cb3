// Removes the scored edges of the records in $rows ({number}), and queues them and their neighbours in $project.
UNWIND $rows AS row
MATCH (r:EntresRecord {_number: row.number})
WITH r, [(r)-[:MATCHES|LINKED]-(other) | other._number] + r._number AS touched
CALL (r) {
  MATCH (r)-[edge:MATCHES|NEAR_MISS]-()
  DELETE edge
}
UNWIND touched AS number
WITH collect(DISTINCT number) AS records
CREATE (:EntresPending {project: $project, id: randomUUID(), records: records, cut: true})
