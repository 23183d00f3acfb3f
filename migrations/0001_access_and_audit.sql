-- One set of SQL serves SQLite and PostgreSQL: BIGINT for flags and times, TEXT for ids and JSON.
-- Times are milliseconds since the Unix epoch.

CREATE TABLE users (
    id TEXT PRIMARY KEY,
    username TEXT NOT NULL UNIQUE,
    password_hash TEXT,
    created_at BIGINT NOT NULL
);

CREATE TABLE policies (
    name TEXT PRIMARY KEY,
    statements TEXT NOT NULL
);

CREATE TABLE user_policies (
    user_id TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    policy_name TEXT NOT NULL REFERENCES policies (name) ON DELETE CASCADE,
    PRIMARY KEY (user_id, policy_name)
);

-- Only a hash of each id is kept, so a copy of the database signs nobody in.
CREATE TABLE sessions (
    id_hash TEXT PRIMARY KEY,
    user_id TEXT REFERENCES users (id) ON DELETE CASCADE,
    data TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX sessions_by_user ON sessions (user_id);

-- Grows with each change to a grant or a session. Every replica polls it to know when its cache is out of date.
CREATE TABLE access_revision (
    revision BIGINT NOT NULL
);
INSERT INTO access_revision (revision) VALUES (0);

CREATE TABLE audit (
    id TEXT PRIMARY KEY,
    at BIGINT NOT NULL,
    actor TEXT,
    address TEXT NOT NULL,
    interface TEXT NOT NULL,
    operation TEXT NOT NULL,
    action TEXT,
    resource TEXT,
    outcome TEXT NOT NULL
);
CREATE INDEX audit_by_time ON audit (at);

INSERT INTO policies (name, statements)
VALUES ('CapstanAdmin', '[{"effect":"Allow","actions":["*"],"resources":["krn:capstan:*"]}]');
