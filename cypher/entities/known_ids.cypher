// Which of these $ids are in use in $project, and which are retired.
UNWIND $ids AS id
OPTIONAL MATCH (live:EntresEntity {project: $project, id: id})
OPTIONAL MATCH (retired:EntresRetired {project: $project, id: id})
RETURN collect(live.id) AS live, collect(retired.id) AS retired
