// Gives pairs of records in $project the relationship of the decision now in force on them, and queues them.
// $rows: {left, right, kind, decision}, by key; a null kind leaves none. A pair with a deleted record is skipped.
UNWIND $rows AS row
MATCH (a:EntresRecord {_project: $project, _key: row.left})
USING INDEX SEEK a:EntresRecord(_project, _key)
MATCH (b:EntresRecord {_project: $project, _key: row.right})
USING INDEX SEEK b:EntresRecord(_project, _key)
CALL (a, b) {
  MATCH (a)-[old:LINKED|KEPT_APART]-(b)
  DELETE old
}
FOREACH (_ IN CASE row.kind WHEN 'link' THEN [1] ELSE [] END | CREATE (a)-[:LINKED {decision: row.decision}]->(b))
FOREACH (_ IN CASE row.kind WHEN 'unlink' THEN [1] ELSE [] END | CREATE (a)-[:KEPT_APART {decision: row.decision}]->(b))
WITH a, b
UNWIND [a._number, b._number] AS number
WITH collect(DISTINCT number) AS records
CREATE (:EntresPending {project: $project, id: randomUUID(), records: records, cut: true})
