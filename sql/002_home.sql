-- The tables that only the first shard fills.

CREATE TABLE IF NOT EXISTS installation (
    one          TINYINT NOT NULL PRIMARY KEY DEFAULT 1,
    ready        BOOLEAN NOT NULL,   -- every shard has been given its first buckets
    revision     BIGINT NOT NULL,    -- grows when the shard map, domains or epoch change
    cache_epoch  INT UNSIGNED NOT NULL, -- in each link's Redis key: a new one empties the cache
    code_key     BINARY(16) NOT NULL,   -- of the permutation that makes codes
    address_key  BINARY(16) NOT NULL,   -- of the hash that hides addresses in rate limits
    code_counter BIGINT NOT NULL     -- the first number that has not been leased
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS shard_map (
    number SMALLINT UNSIGNED NOT NULL PRIMARY KEY, -- of a bucket
    shard  VARBINARY(32) NOT NULL
) ENGINE = InnoDB;

-- Domain 0 is that of site.url, and has no row.
CREATE TABLE IF NOT EXISTS domains (
    id      SMALLINT UNSIGNED NOT NULL PRIMARY KEY,
    host    VARBINARY(253) NOT NULL UNIQUE,
    removed BOOLEAN NOT NULL
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS users (
    id            INT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
    name          VARBINARY(64) NOT NULL UNIQUE,
    email         VARBINARY(254) NOT NULL UNIQUE,
    created_at    BIGINT NOT NULL,
    is_admin      BOOLEAN NOT NULL,
    disabled      BOOLEAN NOT NULL,
    rate          DOUBLE NOT NULL, -- 0 for limits.rate, -1 for no limit
    burst         INT NOT NULL,    -- 0 for limits.burst
    password_hash VARBINARY(128) NOT NULL
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS api_keys (
    id         BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
    hash       BINARY(32) NOT NULL UNIQUE,
    user_id    INT UNSIGNED NOT NULL,
    label      VARBINARY(100) NOT NULL,
    created_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL, -- never, except for a console session
    KEY by_user (user_id)
) ENGINE = InnoDB;

-- The last pass of each cron tool that ended well.
CREATE TABLE IF NOT EXISTS job_runs (
    job         VARBINARY(32) NOT NULL PRIMARY KEY,
    finished_at BIGINT NOT NULL
) ENGINE = InnoDB;
