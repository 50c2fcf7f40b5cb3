// Sets matches aside, or takes them back. $edges: [left, right, reason or null].
UNWIND $edges AS edge
MATCH (a:EntresRecord {_number: edge[0]})
MATCH (b:EntresRecord {_number: edge[1]})
CALL (a, b, edge) {
  MATCH (a)-[match:MATCHES]->(b)
  SET match.aside = edge[2]
}
