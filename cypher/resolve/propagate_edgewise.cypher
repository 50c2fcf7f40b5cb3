// One round of propagation. The $senders offer their entities to their neighbours. A subject keeps the offers that
// are higher than its own entity and come from a record within $tolerance of it, and adopts the highest.
// An entity is ordered by [information, centre's key]. All decide before anyone writes.
UNWIND $senders AS number
MATCH (sender:EntresRecord {_number: number})
WITH sender, sender._information AS own, sender._entity_information AS offered, sender._centre AS centre
MATCH (sender)-[edge:MATCHES]-(subject)
WHERE (offered > subject._entity_information
       OR (offered = subject._entity_information AND centre > subject._centre))
  AND own >= subject._entity_information - $tolerance
  AND edge.aside IS NULL
WITH subject, max([offered, centre]) AS best
SET subject._entity_information = best[0], subject._centre = best[1]
RETURN collect(subject._number) AS changed, collect(best[1]) AS centres
