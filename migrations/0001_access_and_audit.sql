-- One set of SQL serves SQLite and PostgreSQL: BIGINT for flags and times, TEXT for ids and JSON.
-- Times are milliseconds since the Unix epoch.

-- What administrators keep: users, groups, policies and the like. All of it is small, and is read as one snapshot.
CREATE TABLE records (
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (kind, name)
);

-- Only a hash of each id is kept, so a copy of the database signs nobody in.
CREATE TABLE sessions (
    id_hash TEXT PRIMARY KEY,
    user_id TEXT,
    data TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX sessions_by_user ON sessions (user_id);

-- Grows with each change to a record or a session. Every replica polls it to know when its cache is out of date.
CREATE TABLE access_revision (
    revision BIGINT NOT NULL
);
INSERT INTO access_revision (revision) VALUES (0);

CREATE TABLE audit (
    id TEXT PRIMARY KEY,
    at BIGINT NOT NULL,
    actor TEXT,
    token TEXT,
    address TEXT NOT NULL,
    interface TEXT NOT NULL,
    operation TEXT NOT NULL,
    action TEXT,
    resource TEXT,
    outcome TEXT NOT NULL,
    -- What a search looks at, in lower case.
    words TEXT NOT NULL
);
CREATE INDEX audit_by_time ON audit (at);
CREATE INDEX audit_by_actor ON audit (actor, at);
CREATE INDEX audit_by_operation ON audit (operation, at);
CREATE INDEX audit_by_action ON audit (action, at);
CREATE INDEX audit_by_outcome ON audit (outcome, at);
CREATE INDEX audit_by_interface ON audit (interface, at);
