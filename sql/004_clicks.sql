-- Clicks: each shard's log of them, and the sums that stats are read from.

-- The log 'clicks'. A row is one spool segment, of clicks on links of any shard, packed as in
-- src/clicks/click.c. Each click has a position, and the row has that of its last.
CREATE TABLE IF NOT EXISTS click_log (
    position    BIGINT NOT NULL PRIMARY KEY,
    logged_at   BIGINT NOT NULL,
    click_count INT NOT NULL,
    clicks      MEDIUMBLOB NOT NULL
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC;

-- The segments that the log has taken, so that one which is sent again adds nothing.
CREATE TABLE IF NOT EXISTS click_batches (
    name      BINARY(32) NOT NULL PRIMARY KEY,
    logged_at BIGINT NOT NULL,
    KEY by_age (logged_at)
) ENGINE = InnoDB;

-- How far a bucket's sums include the log of each shard. No row means 0.
CREATE TABLE IF NOT EXISTS click_positions (
    bucket   SMALLINT UNSIGNED NOT NULL,
    log      VARBINARY(32) NOT NULL, -- the name of its shard
    position BIGINT NOT NULL,
    PRIMARY KEY (bucket, log)
) ENGINE = InnoDB;

-- People's clicks on a link in one hour or day, except the latest, which link_totals has.
CREATE TABLE IF NOT EXISTS click_sums (
    bucket    SMALLINT UNSIGNED NOT NULL,
    link_id   BIGINT NOT NULL,
    hours     TINYINT NOT NULL, -- 1 or 24
    starts_at BIGINT NOT NULL,
    clicks    BIGINT NOT NULL,
    breakdown MEDIUMBLOB NOT NULL, -- by referrer, country and so on: see src/clicks/breakdown.h
    PRIMARY KEY (bucket, link_id, hours, starts_at),
    KEY by_age (hours, starts_at)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC;

CREATE TABLE IF NOT EXISTS click_passes (
    one        TINYINT NOT NULL PRIMARY KEY DEFAULT 1,
    counted_at BIGINT NOT NULL DEFAULT 0, -- when the last whole pass began
    turns      BIGINT NOT NULL DEFAULT 0  -- changed by each transaction that adds sums
) ENGINE = InnoDB;

INSERT INTO click_passes (one) VALUES (1) ON DUPLICATE KEY UPDATE one = one;
