// Every relationship between records, once, that starts at a record numbered from $first to below $end.
MATCH (r:EntresRecord)
WHERE $first <= r._number < $end
MATCH (r)-[edge:MATCHES|NEAR_MISS|LINKED|KEPT_APART]->(other)
RETURN collect([r._number, other._number, type(edge), edge.score, edge.reason, edge.aside, edge.decision]) AS rows
