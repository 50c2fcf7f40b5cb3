// Writes buckets of the candidate index. $rows: {slot, entries}.
UNWIND $rows AS row
MERGE (bucket:EntresBucket {slot: row.slot})
SET bucket.entries = row.entries
