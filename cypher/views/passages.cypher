// For the mentions with these $numbers: [number, the mention with $reach characters of its document on either side].
UNWIND $numbers AS number
MATCH (r:EntresRecord {_number: number})-[:IN_DOCUMENT]->(document)
WITH number, document, toInteger(r.start) - $reach AS first, toInteger(r.end) + $reach AS last
WITH number, document, CASE WHEN first < 0 THEN 0 ELSE first END AS first, last
RETURN collect([number, CASE WHEN first > 0 THEN '...' ELSE '' END + substring(document.text, first, last - first)
                        + CASE WHEN last < size(document.text) THEN '...' ELSE '' END]) AS rows
