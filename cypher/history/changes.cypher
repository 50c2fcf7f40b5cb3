// The history of $project after sequence number $since or time $after, where it contains the text $mention.
MATCH (change:EntresChange {project: $project})
WHERE change.sequence > $since
  AND ($after IS NULL OR change.at >= datetime($after))
  AND ($mention IS NULL OR change.events CONTAINS $mention)
RETURN change.sequence AS sequence, toString(change.at) AS at, change.events AS events
ORDER BY sequence
