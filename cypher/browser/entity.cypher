// An entity, its records, and the records of other entities that they touch
MATCH (e:EntresEntity {project: $project, id: $entity})
MATCH membership = (e)<-[:IN_ENTITY]-(r)
WITH e, membership, r ORDER BY r._key = $record DESC, r._information DESC LIMIT 100
RETURN membership, [(r)-[edge]->()-[:IN_ENTITY]->(e) | edge] AS inside,
       [path = (r)--()-[:IN_ENTITY]->(other) WHERE other <> e | path][..5] AS around
