// A shortest path between the records numbered $a and $b, along what holds an entity together: links, and the
// matches that propagation followed, whose ends have one centre.
MATCH (a:EntresRecord {_number: $a})
MATCH (b:EntresRecord {_number: $b})
MATCH path = shortestPath((a)-[:MATCHES|LINKED*]-(b))
WHERE all(edge IN relationships(path)
          WHERE type(edge) = 'LINKED' OR (edge.aside IS NULL AND startNode(edge)._centre = endNode(edge)._centre))
RETURN [r IN nodes(path) | r._number] AS numbers, [edge IN relationships(path) | edge{.*, type: type(edge)}] AS edges
