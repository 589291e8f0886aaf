-- Links. src/link/link.h explains the columns that it shares.

CREATE TABLE IF NOT EXISTS links (
    bucket        SMALLINT UNSIGNED NOT NULL,
    domain        SMALLINT UNSIGNED NOT NULL,
    code          VARBINARY(100) NOT NULL,
    id            BIGINT NOT NULL,
    version       BIGINT NOT NULL,
    owner         INT UNSIGNED NOT NULL,
    state         TINYINT NOT NULL,
    url           VARBINARY(8192) NOT NULL,
    title         VARBINARY(1000) NOT NULL,
    tags          VARBINARY(1300) NOT NULL,
    created_at    BIGINT NOT NULL,
    starts_at     BIGINT NOT NULL,
    expires_at    BIGINT NOT NULL,
    ended_at      BIGINT NOT NULL,
    is_generated  BOOLEAN NOT NULL,
    permanent     BOOLEAN NOT NULL,
    forward_query BOOLEAN NOT NULL,
    max_clicks    INT NOT NULL,
    used_clicks   INT NOT NULL,
    password_hash VARBINARY(128) NOT NULL,
    block         TINYINT NOT NULL,
    block_reason  VARBINARY(255) NOT NULL,
    block_until   BIGINT NOT NULL,
    dead_at       BIGINT NOT NULL,            -- the earlier of expires_at and ended_at
    check_at      BIGINT NULL DEFAULT 0,      -- when brevis-scan should look next; NULL for never
    checks_done   TINYINT NOT NULL DEFAULT 0, -- a bit for each check that it has been through
    hops          BLOB NULL,                  -- where the target redirected to, a URL to a line
    PRIMARY KEY (bucket, domain, code),
    KEY by_age (state, created_at, id),
    KEY by_owner (owner, state, created_at, id),
    -- With created_at, new links go to one end of these two, and not to a random page of each.
    KEY by_death (state, dead_at, created_at),
    KEY by_check (check_at, created_at)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC;

-- An index of links.tags, for links that are not deleted.
CREATE TABLE IF NOT EXISTS link_tags (
    bucket     SMALLINT UNSIGNED NOT NULL,
    domain     SMALLINT UNSIGNED NOT NULL,
    code       VARBINARY(100) NOT NULL,
    tag        VARBINARY(64) NOT NULL,
    owner      INT UNSIGNED NOT NULL,
    created_at BIGINT NOT NULL,
    id         BIGINT NOT NULL,
    PRIMARY KEY (bucket, domain, code, tag),
    KEY by_age (tag, created_at, id),
    KEY by_owner (owner, tag, created_at, id)
) ENGINE = InnoDB;

-- All-time clicks, for the links that have any. The latest hour and day in which people clicked are
-- here too, and go to click_sums when a later one begins, so that counting mostly writes one row.
CREATE TABLE IF NOT EXISTS link_totals (
    bucket              SMALLINT UNSIGNED NOT NULL,
    link_id             BIGINT NOT NULL,
    domain              SMALLINT UNSIGNED NOT NULL,
    code                VARBINARY(100) NOT NULL,
    owner               INT UNSIGNED NOT NULL,
    clicks              BIGINT NOT NULL DEFAULT 0,
    bot_clicks          BIGINT NOT NULL DEFAULT 0,
    imported_clicks     BIGINT NOT NULL DEFAULT 0, -- the parts of those two that an import brought
    imported_bot_clicks BIGINT NOT NULL DEFAULT 0,
    latest_hour         BIGINT NOT NULL DEFAULT 0, -- its start
    hour_clicks         BIGINT NOT NULL DEFAULT 0,
    hour_breakdown      MEDIUMBLOB NULL,
    day_clicks          BIGINT NOT NULL DEFAULT 0,
    day_breakdown       MEDIUMBLOB NULL,
    PRIMARY KEY (bucket, link_id),
    KEY by_clicks (clicks),
    KEY by_owner (owner, clicks, bucket, link_id, bot_clicks) -- covers a user's totals
) ENGINE = InnoDB;

-- Links that were purged, or whose alias was created again. Cleanup removes their stats.
CREATE TABLE IF NOT EXISTS retired_links (
    bucket     SMALLINT UNSIGNED NOT NULL,
    link_id    BIGINT NOT NULL,
    retired_at BIGINT NOT NULL,
    PRIMARY KEY (bucket, link_id),
    KEY by_age (retired_at)
) ENGINE = InnoDB;

-- The log 'changes': each change to an existing link, for a Redis that missed it.
CREATE TABLE IF NOT EXISTS link_changes (
    position   BIGINT NOT NULL PRIMARY KEY,
    changed_at BIGINT NOT NULL,
    domain     SMALLINT UNSIGNED NOT NULL,
    code       VARBINARY(100) NOT NULL,
    version    BIGINT NOT NULL
) ENGINE = InnoDB;

-- The link that an Idempotency-Key stands for. The bucket is that of the token.
CREATE TABLE IF NOT EXISTS idempotency_claims (
    bucket      SMALLINT UNSIGNED NOT NULL,
    token       BINARY(16) NOT NULL, -- a hash of the user and the key
    fingerprint BINARY(16) NOT NULL, -- a hash of the request
    claimed_at  BIGINT NOT NULL,
    link_id     BIGINT NOT NULL,
    domain      SMALLINT UNSIGNED NOT NULL,
    code        VARBINARY(100) NOT NULL,
    PRIMARY KEY (bucket, token),
    KEY by_age (claimed_at)
) ENGINE = InnoDB;
