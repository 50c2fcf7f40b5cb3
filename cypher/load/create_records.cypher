// Creates a record of $project from each map of properties in $rows, each its own centre, and the matches among them.
// $edges: [left, right, score, context, reason], whose ends are positions in $rows, so no index is consulted.
UNWIND $rows AS row
CREATE (r:EntresRecord)
SET r += row{.*, _project: $project, _centre: row._key, _entity_information: row._information}
WITH collect(r) AS records
UNWIND $edges AS edge
WITH edge, records[edge[0]] AS a, records[edge[1]] AS b
CREATE (a)-[:MATCHES {score: edge[2], context: edge[3], reason: edge[4]}]->(b)
