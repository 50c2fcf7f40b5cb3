// One step of the walk that finds what a change could affect. For the records with these $numbers, returns groups
// that must be derived together: each with its neighbours, and the members of each of their entities.
UNWIND $numbers AS number
MATCH (r:EntresRecord {_number: number})
WITH collect([number] + [(r)-[:MATCHES|LINKED]-(other) | other._number]) AS neighbourhoods,
     collect(DISTINCT head([(r)-[:IN_ENTITY]->(e) | e])) AS entities
RETURN neighbourhoods + [e IN entities | [(e)<-[:IN_ENTITY]-(member) | member._number]] AS groups
