// Decisions in force, the latest first
MATCH (d:EntresDecision {project: $project}) WHERE d.id IS NOT NULL
MATCH (r:EntresRecord {_project: $project, _key: d.record})-[verdict:LINKED|KEPT_APART {decision: d.id}]-(other)
RETURN r, verdict, other, [(r)-[m:IN_ENTITY]->(e) | [m, e]] + [(other)-[m:IN_ENTITY]->(e) | [m, e]] AS entities,
       d.by AS by, d.at AS at
ORDER BY at DESC LIMIT 50
