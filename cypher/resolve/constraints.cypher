// What decides which matches among the $records are set aside: their sources, identifiers, matches and decisions.
UNWIND $records AS number
MATCH (r:EntresRecord {_number: number})
RETURN collect([number, r._key, r._source, r._identifiers,
                [(r)-[edge:MATCHES]->(other) | [other._number, edge.score, edge.aside]],
                [(r)-[verdict:LINKED|KEPT_APART]->(other) | [other._number, type(verdict) = 'LINKED']]]) AS rows
