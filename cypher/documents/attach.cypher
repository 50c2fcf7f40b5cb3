// Links new mentions to their documents in $project. $rows: {_number, document}.
UNWIND $rows AS row
MATCH (r:EntresRecord {_number: row._number})
MATCH (d:EntresDocument {project: $project, id: row.document})
CREATE (r)-[:IN_DOCUMENT]->(d)
