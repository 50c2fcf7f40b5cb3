// Deletes the buckets of the candidate index in the ranges of slots in $rows: {first, end}.
UNWIND $rows AS row
MATCH (bucket:EntresBucket)
WHERE row.first <= bucket.slot < row.end
DELETE bucket
