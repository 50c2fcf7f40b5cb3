// The scored edges at the records with these $numbers, seen from each: [own, other, score, context, reason, match, aside].
UNWIND $numbers AS number
MATCH (r:EntresRecord {_number: number})
CALL (r) {
  MATCH (r)-[edge:MATCHES|NEAR_MISS]-(other)
  RETURN edge, other
}
RETURN collect([number, other._number, edge.score, edge.context, edge.reason,
                type(edge) = 'MATCHES', edge.aside IS NOT NULL]) AS rows
