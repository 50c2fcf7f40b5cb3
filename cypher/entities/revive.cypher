// Puts retired $ids of $project back in use, after an undo.
UNWIND $ids AS id
MATCH (e:EntresRetired {project: $project, id: id})
SET e:EntresEntity
REMOVE e:EntresRetired, e.redirect
