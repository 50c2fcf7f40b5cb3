// The user's nodes with $label: each with the records of $project that it has, its values and, with $neighbours,
// what the nodes around it are called. `node` finds it again within this command, and is no identity.
// $properties and $via (relationship types) choose; empty, they mean all. A list of more than $longest_list numbers
// is an embedding, and is not sent.
MATCH (n:$($label))
CALL (n) {
  WITH n WHERE $neighbours
  MATCH (n)-[link]-(other)
  WHERE type(link) <> 'ADOPTED_AS' AND (size($via) = 0 OR type(link) IN $via)
  WITH type(link) AS type, startNode(link) = n AS outgoing, other,
       head([name IN $names WHERE other[name] IS :: STRING NOT NULL | other[name]]) AS name
  WITH type, outgoing, CASE WHEN name IS NOT NULL THEN [left(name, $longest_name)] ELSE COLLECT {
    UNWIND keys(other) AS key
    WITH key, other[key] AS value
    WHERE value IS :: STRING AND NOT key STARTS WITH '__' AND size(toStringOrNull(value)) <= $longest_name
    RETURN value ORDER BY key
  } END AS words
  WHERE size(words) > 0
  WITH DISTINCT type, outgoing, words ORDER BY words
  WITH type, outgoing, collect(words)[..$most_neighbours] AS called
  RETURN collect([type, outgoing, called]) AS neighbours
}
RETURN elementId(n) AS node, labels(n) AS labels, size(keys(n)) AS width, neighbours,
  [(n)-[:ADOPTED_AS]->(r:EntresRecord) WHERE r._project = $project | [r._number, r._source, r._id]] AS records,
  [key IN keys(n) WHERE key IN $properties OR key = $id OR (size($properties) = 0 AND NOT key STARTS WITH '__') |
    [key, CASE
      WHEN n[key] IS :: STRING | FLOAT THEN n[key]
      WHEN n[key] IS :: POINT THEN toString(n[key].y) + ', ' + toString(n[key].x)
      WHEN n[key] IS :: LIST<ANY> THEN CASE  // 5.26 denies that a stored list of floats is a LIST<INTEGER | FLOAT>
        WHEN size(n[key]) <= $longest_list OR NOT head(n[key]) IS :: INTEGER | FLOAT THEN toStringList(n[key])
      END
      ELSE toStringOrNull(n[key])
    END]] AS values
