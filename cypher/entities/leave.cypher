// Takes the $records out of their entities.
UNWIND $records AS number
MATCH (r:EntresRecord {_number: number})
CALL (r) {
  MATCH (r)-[membership:IN_ENTITY]->()
  DELETE membership
}
