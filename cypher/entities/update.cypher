// Brings standing entities of $project up to date. The parameters are those of create.cypher.
UNWIND $entities AS row
MATCH (e:EntresEntity {project: $project, id: row[0]})
MATCH (centre:EntresRecord {_number: row[1]})
WITH row, e, centre, ltrim(reduce(text = '', name IN $caption | text + coalesce(' ' + centre[name], ''))) AS caption
SET e.centre = centre._key, e.size = row[2], e.name = CASE caption WHEN '' THEN centre._key ELSE left(caption, 80) END
WITH e, row
UNWIND row[3] AS number
MATCH (r:EntresRecord {_number: number})
CREATE (r)-[:IN_ENTITY]->(e)
