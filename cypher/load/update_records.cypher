// Replaces the properties of stored records by the maps in $rows. The working label stays until the next resolve.
UNWIND $rows AS row
MATCH (r:EntresRecord {_number: row._number})
WITH r, row, r{._project, ._centre, ._entity_information} AS kept
SET r = row, r += kept
