// The highest slot from $first to below $end that holds a bucket.
MATCH (bucket:EntresBucket)
WHERE $first <= bucket.slot < $end
RETURN max(bucket.slot) AS slot
