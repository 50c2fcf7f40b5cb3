// Waits until the index $name is ready for use.
CALL db.awaitIndex($name, 600)
