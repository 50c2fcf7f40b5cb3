// Reads buckets of the candidate index by their $slots.
UNWIND $slots AS slot
MATCH (bucket:EntresBucket {slot: slot})
RETURN collect([slot, bucket.entries]) AS buckets
