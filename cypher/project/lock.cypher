// Takes the turn on $project. The node is never committed: the uniqueness constraint makes everyone else wait
// until this transaction is rolled back, which the server does by itself when its client dies.
CREATE (:EntresLock {project: $project})
