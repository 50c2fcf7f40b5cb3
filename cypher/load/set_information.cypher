// Gives stored records the scores of a new model. $rows: {_number, _information, _identifiers}.
UNWIND $rows AS row
MATCH (r:EntresRecord {_number: row._number})
SET r._information = row._information, r._identifiers = row._identifiers
