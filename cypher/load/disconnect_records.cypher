// Removes the scored edge between each pair of records in $rows: {left, right}.
UNWIND $rows AS row
MATCH (a:EntresRecord {_number: row.left})
MATCH (b:EntresRecord {_number: row.right})
CALL (a, b) {
  MATCH (a)-[edge:MATCHES|NEAR_MISS]-(b)
  DELETE edge
}
