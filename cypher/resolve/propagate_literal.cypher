// One round under the literal reading. Each subject (the $senders and their neighbours) takes its best neighbour
// and only then tests it against $tolerance. Its whole group among the $records moves, to the best target that
// any member passes. All decide before anyone writes.
CALL () {
  UNWIND $senders AS number
  MATCH (sender:EntresRecord {_number: number})
  UNWIND [sender] + [(sender)-[:MATCHES]-(other) | other] AS subject
  WITH DISTINCT subject
  MATCH (subject)-[edge:MATCHES]-(neighbour)
  WHERE edge.aside IS NULL
  WITH subject, max([neighbour._entity_information, neighbour._centre, neighbour._information]) AS best
  WHERE best[0..2] > [subject._entity_information, subject._centre]
    AND best[2] >= subject._entity_information - $tolerance
  RETURN subject._centre AS former, best[0..2] AS target, null AS member
  UNION ALL
  UNWIND $records AS number
  MATCH (member:EntresRecord {_number: number})
  RETURN member._centre AS former, null AS target, member
}
WITH former, max(target) AS best, collect(member) AS members
WHERE best IS NOT NULL
UNWIND members AS member
SET member._entity_information = best[0], member._centre = best[1]
RETURN collect(member._number) AS changed, collect(best[1]) AS centres
