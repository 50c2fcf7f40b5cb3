// Creates the history of $project from a dump. $rows: {sequence, at, events}.
UNWIND $rows AS row
CREATE (:EntresChange {project: $project, sequence: row.sequence, at: datetime(row.at), events: row.events})
