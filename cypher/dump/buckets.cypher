// The buckets of the candidate index with the slots from $first to below $end, counted from $first.
MATCH (bucket:EntresBucket)
WHERE $first <= bucket.slot < $end
RETURN bucket.slot - $first AS slot, bucket.entries AS entries
