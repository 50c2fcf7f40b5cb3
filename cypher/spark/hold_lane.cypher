// Makes other transactions on this $lane of the journal of $project wait until this one ends: the uniqueness
// constraint's lock outlasts the node. No project's name holds a line break, so this is never a project's own lock.
CREATE (lock:EntresLock {project: $project + '\n' + $lane})
DELETE lock
