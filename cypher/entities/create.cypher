// Creates entities of $project at $version, captioned by their centres' $caption properties.
// $entities: [id, centre's number, size, numbers of the records that join].
UNWIND $entities AS row
MATCH (centre:EntresRecord {_number: row[1]})
WITH row, centre, ltrim(reduce(text = '', name IN $caption | text + coalesce(' ' + centre[name], ''))) AS caption
CREATE (e:EntresEntity {project: $project, id: row[0], created: $version, centre: centre._key, size: row[2],
                        name: CASE caption WHEN '' THEN centre._key ELSE left(caption, 80) END})
WITH e, row
UNWIND row[3] AS number
MATCH (r:EntresRecord {_number: number})
CREATE (r)-[:IN_ENTITY]->(e)
