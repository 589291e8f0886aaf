-- What a shard knows of itself.
--
-- In all migrations: a statement ends with a semicolon at the end of a line, and can be run twice,
-- since DDL commits and a migration may be cut short. Times are microseconds since 1970, UTC, and
-- 2^63 - 1 is never. Text is VARBINARY holding UTF-8, so that no collation takes one code for
-- another. A table whose primary key starts with `bucket` moves with the bucket.

CREATE TABLE IF NOT EXISTS shard (
    one            TINYINT NOT NULL PRIMARY KEY DEFAULT 1,
    name           VARBINARY(32) NOT NULL,
    schema_version INT NOT NULL
) ENGINE = InnoDB;

-- The last word on who has a bucket. docs/sharding.md describes the steps of a move.
CREATE TABLE IF NOT EXISTS buckets (
    number     SMALLINT UNSIGNED NOT NULL PRIMARY KEY,
    owned      BOOLEAN NOT NULL,
    frozen     BOOLEAN NOT NULL DEFAULT FALSE,    -- it is read here, but its writes wait
    mover      BIGINT NOT NULL DEFAULT 0,         -- the token of the mover that journals its writes
    heir       VARBINARY(32) NOT NULL DEFAULT '', -- given up to that shard, which may not know yet
    generation BIGINT NOT NULL DEFAULT 0,         -- grows with each hand-over
    leftovers  BOOLEAN NOT NULL DEFAULT FALSE     -- not owned, but it may have rows here
) ENGINE = InnoDB;

-- The rows that were written in buckets that are about to leave.
CREATE TABLE IF NOT EXISTS journal (
    number     SMALLINT UNSIGNED NOT NULL,
    id         BINARY(36) NOT NULL,
    table_name VARBINARY(64) NOT NULL,
    row_key    VARBINARY(6200) NOT NULL, -- each column of the primary key in hex, with a comma
    PRIMARY KEY (number, id)
) ENGINE = InnoDB;

-- Each such write changes one of its bucket's guards, and a freeze changes them all. So the two
-- conflict even on different Galera nodes, where neither a lock nor a foreign key would make them.
CREATE TABLE IF NOT EXISTS journal_guards (
    number  SMALLINT UNSIGNED NOT NULL,
    slot    TINYINT NOT NULL, -- by connection, so that writes seldom wait for each other
    changes BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (number, slot)
) ENGINE = InnoDB;

-- The one process that may move this shard's rows.
CREATE TABLE IF NOT EXISTS mover (
    one      TINYINT NOT NULL PRIMARY KEY DEFAULT 1,
    token    BIGINT NOT NULL DEFAULT 0,           -- 0 for none
    seen_at  BIGINT NOT NULL DEFAULT 0,
    targets  VARBINARY(2200) NOT NULL DEFAULT '', -- the shards that it gives buckets to
    objector VARBINARY(255) NOT NULL DEFAULT '',  -- a node whose settings lack one of those
    drained  BOOLEAN NOT NULL DEFAULT FALSE       -- this shard is to have no buckets
) ENGINE = InnoDB;

INSERT INTO mover (one) VALUES (1) ON DUPLICATE KEY UPDATE one = one;

-- The last position given out in each of this shard's logs. Taking the next one locks the row until
-- the commit, so positions have no gaps and appear in order, which AUTO_INCREMENT does not promise.
CREATE TABLE IF NOT EXISTS log_heads (
    log      VARBINARY(16) NOT NULL PRIMARY KEY,
    position BIGINT NOT NULL
) ENGINE = InnoDB;

INSERT INTO log_heads (log, position) VALUES ('changes', 0), ('clicks', 0)
    ON DUPLICATE KEY UPDATE log = log;
