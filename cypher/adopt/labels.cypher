// The labels that are in use in the database.
CALL db.labels() YIELD label
RETURN collect(label) AS labels
