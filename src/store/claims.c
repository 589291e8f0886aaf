#include "store/claims.h"

#include "store/routing.h"

struct claiming {
    const struct claim *claim;
    struct arena *arena;
    struct claim *standing;
};

static uint16_t bucket_of(const struct claim *claim)
{
    return link_bucket(claim->token, sizeof claim->token);
}

#define DB_CLAIM_KEY(claim) DB_INT(bucket_of(claim)), DB_BYTES((claim)->token, CLAIM_HASH_SIZE)

static void make(struct db *db, void *context)
{
    const struct claiming *claiming = context;
    const struct claim *claim = claiming->claim;
    usec now = clock_now();
    db_run(db, "DELETE FROM idempotency_claims WHERE bucket = ? AND token = ? AND claimed_at < ?",
           DB_CLAIM_KEY(claim), DB_INT(now - CLAIM_LIFETIME));
    db_run(db,
           "INSERT INTO idempotency_claims (bucket, token, fingerprint, claimed_at, link_id, code) "
           "VALUES (?, ?, ?, ?, ?, ?) ON DUPLICATE KEY UPDATE token = token",
           DB_CLAIM_KEY(claim), DB_BYTES(claim->fingerprint, CLAIM_HASH_SIZE), DB_INT(now),
           DB_INT(claim->link_id), DB_TEXT(claim->code));
    db_run(
        db,
        "SELECT fingerprint, link_id, code FROM idempotency_claims WHERE bucket = ? AND token = ?",
        DB_CLAIM_KEY(claim));

    *claiming->standing = *claim;
    if (db_next(db)) {
        db_copy(db, 0, claiming->standing->fingerprint, CLAIM_HASH_SIZE);
        claiming->standing->link_id = db_int(db, 1);
        claiming->standing->code = arena_text(claiming->arena, db_text(db, 2));
    }
}

bool claims_make(struct store *store, const struct claim *claim, struct arena *arena,
                 struct claim *standing)
{
    struct claiming claiming = {claim, arena, standing};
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
