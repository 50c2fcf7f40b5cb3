// Run once on a throwaway server, so that the AOT cache holds the classes that these kinds of query load.
// Only the language features count: no result is read. $rows is a list of {id, at, score, values}.
CYPHER 5 CALL dbms.components() YIELD name, versions, edition RETURN name, versions[0] AS version, edition;
CYPHER 5 CREATE CONSTRAINT item_id IF NOT EXISTS FOR (n:Item) REQUIRE n.id IS UNIQUE;
CYPHER 5 CREATE CONSTRAINT group_id IF NOT EXISTS FOR (n:Group) REQUIRE (n.scope, n.id) IS UNIQUE;
CYPHER 5 CREATE INDEX item_at IF NOT EXISTS FOR (n:Item) ON (n.at);
CYPHER 5 CREATE INDEX link_score IF NOT EXISTS FOR ()-[r:LINK]-() ON (r.score);
CYPHER 5 CREATE FULLTEXT INDEX item_keys IF NOT EXISTS FOR (n:Item) ON EACH [n.keys]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}};
CYPHER 5 CALL db.awaitIndexes(300);
CYPHER 5 SHOW INDEXES YIELD name, state WHERE name STARTS WITH 'item' RETURN name, state;
CYPHER 5 SHOW CONSTRAINTS YIELD name RETURN collect(name) AS names;
CYPHER 5 UNWIND $rows AS row
CREATE (n:Item:Pending {id: row.id, at: row.at, score: row.score}) SET n += row.values, n.group = row.id
WITH collect(n) AS items
UNWIND range(1, size(items) - 1) AS i
WITH items[i - 1] AS a, items[i] AS b WHERE b.at % 5 <> 0
CREATE (a)-[:LINK {score: a.score + b.score, kept: true}]->(b)
RETURN count(*) AS links;
CYPHER 5 UNWIND $rows AS row
MERGE (n:Item {id: row.id}) ON CREATE SET n = row.values ON MATCH SET n.seen = datetime(), n.stamp = timestamp()
RETURN elementId(n) AS element, properties(n) AS values, labels(n) AS labels, keys(n) AS names;
CYPHER 5 MATCH (n:Item:Pending)
CALL (n) {
  MATCH (n)-[link:LINK]-(other) WHERE link.score >= 0.5 AND other.score > n.score - 1 AND NOT other:Hidden
  RETURN other ORDER BY other.score DESC, other.id LIMIT 1
}
WITH n, other.group AS group WHERE group <> n.group OR n.group IS NULL
SET n.group = CASE WHEN group < n.group THEN group ELSE coalesce(n.group, n.id) END
RETURN count(n) AS changed;
CYPHER 5 MATCH (start:Item) WHERE start.at IN [1, 2, 3] OR start.at > 400
CALL (start) {
  MATCH path = (start)-[:LINK*0..]-(x) WHERE all(y IN nodes(path) WHERE y.group = start.group)
  RETURN collect(DISTINCT x) AS reached
}
RETURN [x IN reached WHERE x <> start | x {.id, .score}] AS others, reduce(s = 0.0, x IN reached | s + x.score) AS sum;
CYPHER 5 MATCH (n:Pending) WITH n.group AS id, collect(n) AS members, max(n.score) AS best, min(n.id) AS first
MERGE (g:Group {scope: 'all', id: id}) SET g.size = size(members), g.name = toString(best) + left(first, 3)
FOREACH (n IN members | MERGE (n)-[:IN]->(g) REMOVE n:Pending, n.stamp);
CYPHER 5 MATCH (n:Item) OPTIONAL MATCH (n)-[:IN]->(g:Group)
WHERE EXISTS { (n)-[:LINK]-() } AND NOT EXISTS { MATCH (n)--(x:Hidden) WHERE x.id = g.id }
RETURN n.id, g.id, COUNT { (n)--() } AS degree, [(n)-[r:LINK]->(x) | [x.id, r.score]] AS links,
  COLLECT { MATCH (g)<-[:IN]-(m) RETURN m.id ORDER BY m.id } AS members, any(k IN keys(n) WHERE n[k] = 1) AS one
ORDER BY n.at SKIP 1;
CYPHER 5 CALL db.index.fulltext.queryNodes('item_keys', 'a1 b2', {limit: 50}) YIELD node, score RETURN node, score;
CYPHER 5 MATCH (a:Item {id: 'r1'}), (b:Item {id: 'r3'}) MATCH path = shortestPath((a)-[:LINK*]-(b)) RETURN path;
CYPHER 5 CALL () { MATCH (n:Item) RETURN count(n) AS n UNION ALL MATCH ()-[r:LINK]->() RETURN count(r) AS n }
RETURN sum(n) AS total, avg(n) AS mean, count(DISTINCT n) AS kinds, head(collect(n)) AS first, randomUUID() AS id;
CYPHER 5 MATCH (:Item)-[r:LINK]->() WITH DISTINCT r LIMIT 100 DELETE r;
CYPHER 5 MATCH (n:Item) WITH n LIMIT 400 DETACH DELETE n RETURN count(*) AS deleted;
CYPHER 5 DROP INDEX item_keys IF EXISTS;
