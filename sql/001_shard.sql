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

-- The last word on who has a bucket. A frozen bucket is read here, but its writes wait.
CREATE TABLE IF NOT EXISTS buckets (
    number SMALLINT UNSIGNED NOT NULL PRIMARY KEY,
    owned  BOOLEAN NOT NULL,
    frozen BOOLEAN NOT NULL DEFAULT FALSE
) ENGINE = InnoDB;

-- The last position given out in each of this shard's logs. Taking the next one locks the row until
-- the commit, so positions have no gaps and appear in order, which AUTO_INCREMENT does not promise.
CREATE TABLE IF NOT EXISTS log_heads (
    log      VARBINARY(16) NOT NULL PRIMARY KEY,
    position BIGINT NOT NULL
) ENGINE = InnoDB;

INSERT INTO log_heads (log, position) VALUES ('changes', 0), ('clicks', 0)
    ON DUPLICATE KEY UPDATE log = log;
