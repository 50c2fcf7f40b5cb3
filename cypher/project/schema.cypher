// The constraints and indexes that all projects share. Each statement runs by itself.
CREATE CONSTRAINT entres_lock IF NOT EXISTS FOR (n:EntresLock) REQUIRE n.project IS UNIQUE;
CREATE CONSTRAINT entres_project_name IF NOT EXISTS FOR (n:EntresProject) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT entres_project_serial IF NOT EXISTS FOR (n:EntresProject) REQUIRE n.serial IS UNIQUE;
CREATE INDEX entres_record_number IF NOT EXISTS FOR (n:EntresRecord) ON (n._number);
CREATE INDEX entres_record_key IF NOT EXISTS FOR (n:EntresRecord) ON (n._project, n._key);
CREATE INDEX entres_entity IF NOT EXISTS FOR (n:EntresEntity) ON (n.project, n.id);
CREATE INDEX entres_retired IF NOT EXISTS FOR (n:EntresRetired) ON (n.project, n.id);
CREATE INDEX entres_decision IF NOT EXISTS FOR (n:EntresDecision) ON (n.project, n.id);
CREATE INDEX entres_change IF NOT EXISTS FOR (n:EntresChange) ON (n.project, n.sequence);
CREATE INDEX entres_document IF NOT EXISTS FOR (n:EntresDocument) ON (n.project, n.id);
CREATE INDEX entres_part IF NOT EXISTS FOR (n:EntresPart) ON (n.project, n.name);
CREATE INDEX entres_step IF NOT EXISTS FOR (n:EntresStep) ON (n.project, n.position);
CREATE INDEX entres_pending IF NOT EXISTS FOR (n:EntresPending) ON (n.project);
CREATE INDEX entres_bucket IF NOT EXISTS FOR (n:EntresBucket) ON (n.slot);
