// The numbers of the records of $project whose keys start with $prefix, which names a source.
MATCH (r:EntresRecord {_project: $project})
WHERE r._key STARTS WITH $prefix
RETURN collect(r._number) AS numbers
