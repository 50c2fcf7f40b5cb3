// Up to $limit of the records numbered from $first to below $end, those that hold most of the $fragments first.
// A fragment is [property, lower-case text].
MATCH (r:EntresRecord)
WHERE $first <= r._number < $end
WITH r, size([fragment IN $fragments WHERE toLower(r[fragment[0]]) CONTAINS fragment[1]]) AS held
WHERE held > 0
WITH r ORDER BY held DESC, r._number LIMIT $limit
RETURN collect(r._number) AS numbers
