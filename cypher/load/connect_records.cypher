// Creates scored edges between stored records. $rows: {left, right, score, context, reason, match}.
UNWIND $rows AS row
MATCH (a:EntresRecord {_number: row.left})
MATCH (b:EntresRecord {_number: row.right})
FOREACH (_ IN CASE WHEN row.match THEN [1] ELSE [] END |
  CREATE (a)-[:MATCHES {score: row.score, context: row.context, reason: row.reason}]->(b))
FOREACH (_ IN CASE WHEN row.match THEN [] ELSE [1] END |
  CREATE (a)-[:NEAR_MISS {score: row.score, context: row.context, reason: row.reason}]->(b))
