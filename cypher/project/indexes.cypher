// How many of the schema's indexes are ready for use.
SHOW INDEXES YIELD name, state
WHERE name STARTS WITH 'entres_' AND state = 'ONLINE'
RETURN count(*) AS online
