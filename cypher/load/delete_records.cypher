// Deletes the records in $rows ({number}). Their entities lose their captions, which may quote a deleted value,
// and an entity with no record left is retired.
UNWIND $rows AS row
MATCH (r:EntresRecord {_number: row.number})
WITH r, head([(r)-[:IN_ENTITY]->(e) | e]) AS entity
DETACH DELETE r
WITH DISTINCT entity
WHERE entity IS NOT NULL
REMOVE entity.name
WITH entity
WHERE NOT EXISTS { (entity)<-[:IN_ENTITY]-() }
SET entity:EntresRetired
REMOVE entity:EntresEntity, entity.centre, entity.size
