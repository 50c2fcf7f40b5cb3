// Ties nodes to their records in $project, one to one. $rows: {node, key, label, width}.
// Neo4j gives a deleted node's id to the next one, and this may run long after the nodes were read, when a dead
// process's journal is finished. So the node must still be what the record says; the next adopt sees to the others.
UNWIND $rows AS row
MATCH (n) WHERE elementId(n) = row.node
MATCH (r:EntresRecord {_project: $project, _key: row.key})
USING INDEX SEEK r:EntresRecord(_project, _key)
WHERE row.label IN labels(n) AND size(keys(n)) = row.width
  AND none(key IN keys(r) WHERE NOT key STARTS WITH '_' AND n[key] IS :: STRING NOT NULL AND n[key] <> r[key])
FOREACH (old IN [(r)<-[old:ADOPTED_AS]-() | old] + [(n)-[old:ADOPTED_AS]->(o) WHERE o._project = $project | old] |
  DELETE old)
CREATE (n)-[:ADOPTED_AS]->(r)
