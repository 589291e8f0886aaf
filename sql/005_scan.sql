-- What brevis-scan keeps in the home shard. The rest is in links: check_at, checks_done and hops.

CREATE TABLE IF NOT EXISTS scan_state (
    one       TINYINT NOT NULL PRIMARY KEY DEFAULT 1,
    blocklist BIGINT NOT NULL -- the fingerprint of the list that all links were checked against
) ENGINE = InnoDB;
