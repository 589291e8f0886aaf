#include "store/claims.h"

#include "store/routing.h"

struct claiming {
    const struct claim *claim;
    struct arena *arena;
    struct claim *standing;
    usec now;
    bool found;
};

static uint16_t bucket_of(const struct claim *claim)
{
    return link_bucket(claim->token, sizeof claim->token);
}

#define DB_CLAIM_KEY(claim) DB_INT(bucket_of(claim)), DB_BYTES((claim)->token, CLAIM_HASH_SIZE)

static void find(struct db *db, void *context)
{
    struct claiming *claiming = context;
    struct claim *standing = claiming->standing;
    db_run(db,
           "SELECT fingerprint, link_id, domain, code, claimed_at FROM idempotency_claims "
           "WHERE bucket = ? AND token = ? AND claimed_at >= ?",
           DB_CLAIM_KEY(claiming->claim), DB_INT(claiming->now - CLAIM_LIFETIME));
    *standing = *claiming->claim;
    claiming->found = db_next(db);
    if (!claiming->found)
        return;
    db_copy(db, 0, standing->fingerprint, CLAIM_HASH_SIZE);
    standing->link_id = db_int(db, 1);
    standing->domain = (uint16_t)db_int(db, 2);
    standing->code = arena_text(claiming->arena, db_text(db, 3));
    standing->claimed_at = db_int(db, 4);
}

enum lookup claims_find(struct store *store, const struct claim *claim, struct arena *arena,
                        struct claim *standing)
{
    struct claiming claiming = {claim, arena, standing, clock_now()};
    if (routing_read(store, bucket_of(claim), find, &claiming) != DB_OK)
        return LOOKUP_LATER;
    return claiming.found ? LOOKUP_FOUND : LOOKUP_ABSENT;
}

static void make(struct db *db, void *context)
{
    struct claiming *claiming = context;
    const struct claim *claim = claiming->claim;
    db_run(db, "DELETE FROM idempotency_claims WHERE bucket = ? AND token = ? AND claimed_at < ?",
           DB_CLAIM_KEY(claim), DB_INT(claiming->now - CLAIM_LIFETIME));
    db_run(db,
           "INSERT INTO idempotency_claims (bucket, token, fingerprint, claimed_at, link_id, "
           "domain, code) VALUES (?, ?, ?, ?, ?, ?, ?) ON DUPLICATE KEY UPDATE token = token",
           DB_CLAIM_KEY(claim), DB_BYTES(claim->fingerprint, CLAIM_HASH_SIZE),
           DB_INT(claiming->now), DB_INT(claim->link_id), DB_INT(claim->domain),
           DB_TEXT(claim->code));
    find(db, claiming);
}

bool claims_make(struct store *store, const struct claim *claim, struct arena *arena,
                 struct claim *standing)
{
    struct claiming claiming = {claim, arena, standing, clock_now()};
    return routing_write(store, bucket_of(claim), make, &claiming) == DB_OK;
}

static void release(struct db *db, void *context)
{
    const struct claim *claim = ((const struct claiming *)context)->claim;
    db_run(db, "DELETE FROM idempotency_claims WHERE bucket = ? AND token = ? AND link_id = ?",
           DB_CLAIM_KEY(claim), DB_INT(claim->link_id));
}

bool claims_release(struct store *store, const struct claim *claim)
{
    struct claiming claiming = {.claim = claim};
    return routing_write(store, bucket_of(claim), release, &claiming) == DB_OK;
}
