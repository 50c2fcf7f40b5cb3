// Ends every write transaction: sets $properties on $project and adds each JSON text in $events to its history.
// Returns no row if someone else has written since $writer read version $seen; the transaction is then rolled back.
MERGE (p:EntresProject {name: $project})
  ON CREATE SET p.serial = $serial, p.format = $format, p.version = 0
SET p.version = p.version + 1
WITH p
WHERE p.writer = $writer OR p.version = $seen + 1
SET p.writer = $writer, p += $properties
FOREACH (events IN $events |
  CREATE (:EntresChange {project: $project, sequence: p.version, at: datetime(), events: events}))
RETURN p.version AS version
