// Pairs of entities that might be one, among the records numbered from $first to below $end: for each its strongest
// match or near miss, and of each of those two types the $limit best. Left out are entities that a decision keeps
// apart, or that share a source (if $link), or whose hard identifiers differ (if $identifiers).
MATCH (a:EntresRecord)
WHERE $first <= a._number < $end
MATCH (x)<-[:IN_ENTITY]-(a)-[edge:MATCHES|NEAR_MISS|KEPT_APART]->(b)-[:IN_ENTITY]->(y)
WHERE x <> y
WITH CASE WHEN x.id < y.id THEN [x, y] ELSE [y, x] END AS both,
     max([coalesce(edge.score, 0.0), a._key, b._key, type(edge) = 'MATCHES', x.size, y.size]) AS best,
     max(type(edge) = 'KEPT_APART' OR edge.aside IS NOT NULL) AS settled
WHERE NOT settled
WITH best, [e IN CASE WHEN $link OR $identifiers THEN both ELSE [] END |
            COLLECT { MATCH (e)<-[:IN_ENTITY]-(r) RETURN DISTINCT [r._source, coalesce(r._identifiers, [])] }] AS marks
WHERE none(p IN coalesce(marks[0], []) WHERE any(q IN marks[1] WHERE
        ($link AND p[0] = q[0])
        OR any(i IN range(0, size(p[1]) - 1) WHERE p[1][i] <> '' AND coalesce(q[1][i], '') <> '' AND p[1][i] <> q[1][i])))
WITH best ORDER BY best DESC
WITH best[3] AS is_match, collect(best)[..$limit] AS rows
UNWIND rows AS row
RETURN collect(row) AS rows
