#include "service/shorten.h"

#include <endian.h>
#include <sodium.h>
#include <stdlib.h>

#include "service/codes.h"
#include "util/memory.h"

/* A round is repeated for generated codes that were taken, or whose shard turned out to be down. */
enum { ROUNDS = 16 };

/* Lists go by this time, so the links of one call must not share a microsecond. */
static usec next_moment(void)
{
    static _Thread_local usec last;
    usec now;
    while ((now = clock_now()) == last)
        continue;
    return last = now;
}

struct link shorten_defaults(const struct service *service, int64_t owner)
{
    struct link link = link_blank(next_moment());
    usec lifetime = service->settings->links.lifetime;
    link.owner = owner;
    link.expires_at = lifetime == NEVER ? NEVER : link.created_at + lifetime;
    link.permanent = service->settings->redirect.permanent;
    return link;
}

void shorten_once(struct shortening *shortening, const char *idempotency_key, const char *request)
{
    struct claim *claim = &shortening->claim;
    uint64_t owner[2] = {htole64((uint64_t)shortening->insert.link.owner)};
    crypto_generichash(claim->token, sizeof claim->token, (const unsigned char *)idempotency_key,
                       strlen(idempotency_key), (const unsigned char *)owner, sizeof owner);
    /* Keyed, so that the stored hash is no quick way to try a link's password. */
    unsigned char key[crypto_generichash_KEYBYTES];
    crypto_generichash(key, sizeof key, (const unsigned char *)idempotency_key,
                       strlen(idempotency_key), NULL, 0);
    crypto_generichash(claim->fingerprint, sizeof claim->fingerprint,
                       (const unsigned char *)request, strlen(request), key, sizeof key);
    shortening->claims = true;
}

/* Takes on the code and id of an earlier try, if there was one: inserting the very same row again
 * gives that try's link, or finishes it. */
static bool stake_claim(struct service *service, struct shortening *shortening)
{
    struct link *link = &shortening->insert.link;
    struct claim *claim = &shortening->claim, standing;
    claim->link_id = link->id;
    claim->domain = link->key.domain;
    claim->code = link->key.code;
    if (!claims_make(service->store, claim, shortening->insert.arena, &standing))
        return refuse_unavailable(&shortening->refusal);
    if (memcmp(standing.fingerprint, claim->fingerprint, sizeof claim->fingerprint) != 0)
        return refuse(&shortening->refusal, PROBLEM_KEY_REUSED,
                      "this Idempotency-Key was used with another body");
    /* A repeat must not put the first link back over one that was made since. */
    if (standing.link_id != link->id)
        shortening->insert.replaces_before =
            LESSER(shortening->insert.replaces_before, standing.claimed_at);
    *claim = standing;
    link->id = standing.link_id;
    link->key = link_key_of(link->key.domain, standing.code);
    return true;
}

/* Bits for shards that generated codes must not fall on, and for those that they should not. */
struct placement {
    uint64_t failed, unwanted;
    bool gathers;
};

/* A commit costs many times what a row does, so codes that are made together are kept to one of up
 * to four groups of shards. The first code picks the group, which keeps the shards' shares fair. */
static void gather_around(struct placement *placement, const struct store *store, const char *code)
{
    int count = store->settings->shard_count, groups = LESSER(count, 4);
    int chosen = store->directory.shard_of[link_bucket(code, strlen(code))] % groups;
    for (int shard = 0; shard < count; shard++)
        placement->unwanted |= (uint64_t)(shard % groups != chosen) << shard;
    placement->gathers = false;
}

static const char *generate(struct service *service, struct placement *placement,
                            struct arena *arena)
{
    const char *code = codes_next(service, placement->failed | placement->unwanted, arena);
    if (!code)
        code = codes_next(service, placement->failed, arena);
    if (code && placement->gathers)
        gather_around(placement, service->store, code);
    return code;
}

static bool prepare(struct service *service, struct shortening *shortening,
                    struct placement *placement)
{
    struct link *link = &shortening->insert.link;
    const char *code = link->key.code;
    if (shortening->wants_code)
        code = generate(service, placement, shortening->insert.arena);
    if (!code)
        return refuse_unavailable(&shortening->refusal);
    link->key = link_key_of(link->key.domain, code);
    link->id = link_new_id();
    shortening->insert.replaces_before = shortening->wants_code || shortening->imported ? 0 : NEVER;
    return !shortening->claims || stake_claim(service, shortening);
}

/* Returns whether the shortening should go round again. */
static bool judge(struct service *service, struct shortening *shortening, uint64_t *failed_shards)
{
    struct link_insert *insert = &shortening->insert;
    struct refusal *refusal = &shortening->refusal;
    uint8_t shard = service->store->directory.shard_of[insert->link.key.bucket];

    switch (insert->result) {
    case INSERT_DONE:
        return false;
    case INSERT_REPEATED:
        insert->link = insert->holder;
        return false;
    case INSERT_TAKEN:
        if (shortening->claims && insert->holder.owner == insert->link.owner &&
            insert->holder.created_at > shortening->claim.claimed_at)
            return refuse(refusal, PROBLEM_CONFLICT,
                          "the link of this Idempotency-Key has been replaced");
        if (shortening->claims && !claims_release(service->store, &shortening->claim))
            return refuse_unavailable(refusal);
        if (shortening->wants_code)
            return true;
        refuse(refusal, PROBLEM_ALIAS_TAKEN, "customAlias %s is taken", insert->link.key.code);
        refusal->member = "customAlias";
        return false;
    case INSERT_LATER:
        /* Under a claim, another try of the same request may have stored this code. */
        if (!shortening->wants_code || shortening->claims)
            break;
        *failed_shards |= shard == NO_SHARD ? 0 : UINT64_C(1) << shard;
        return true;
    case INSERT_IN_DOUBT:
        break;
    }
    return refuse_unavailable(refusal);
}

static void write_through(struct service *service, struct shortening *const *shortenings,
                          size_t count, usec started)
{
    const struct link **fresh = memory_new(count, sizeof(struct link *));
    size_t fresh_count = 0;
    for (size_t i = 0; i < count; i++) {
        const struct link *link = &shortenings[i]->insert.link;
        if (shortenings[i]->refusal.problem || shortenings[i]->imported)
            continue;
        if (link->version > 1)
            link_cache_announce(service_cache(service), link, started);
        else
            fresh[fresh_count++] = link;
    }
    link_cache_put(service_cache(service), fresh, fresh_count, started);
    free(fresh);
}

static void shorten(struct service *service, struct shortening *const *shortenings, size_t count,
                    bool gathers)
{
    usec started = clock_now();
    for (size_t i = 0; i < count; i++) {
        shortenings[i]->wants_code = !*shortenings[i]->insert.link.key.code;
        shortenings[i]->insert.link.generated |= shortenings[i]->wants_code;
        shortenings[i]->settled = false;
    }

    struct link_insert **inserts = memory_new(count, sizeof(struct link_insert *));
    struct placement placement = {.unwanted = store_stalled_shards(service->store),
                                  .gathers = gathers};
    for (int round = 0; round < ROUNDS; round++) {
        size_t waiting = 0;
        for (size_t i = 0; i < count; i++) {
            struct shortening *shortening = shortenings[i];
            shortening->settled = shortening->settled || !prepare(service, shortening, &placement);
            if (!shortening->settled)
                inserts[waiting++] = &shortening->insert;
        }
        if (!waiting)
            break;
        link_store_insert_many(service->store, inserts, waiting);
        for (size_t i = 0; i < count; i++)
            if (!shortenings[i]->settled)
                shortenings[i]->settled = !judge(service, shortenings[i], &placement.failed);
    }
    free(inserts);

    for (size_t i = 0; i < count; i++)
        if (!shortenings[i]->settled)
            refuse_unavailable(&shortenings[i]->refusal);
    write_through(service, shortenings, count, started);
}

void shorten_many(struct service *service, struct shortening *const *shortenings, size_t count)
{
    shorten(service, shortenings, count, false);
}

void shorten_few(struct service *service, struct shortening *const *shortenings, size_t count)
{
    shorten(service, shortenings, count, true);
}

void shorten_recall(struct service *service, struct shortening *shortening)
{
    struct link_insert *insert = &shortening->insert;
    struct claim standing;
    if (!shortening->claims)
        return;
    enum lookup result = claims_find(service->store, &shortening->claim, insert->arena, &standing);
    if (result == LOOKUP_FOUND &&
        memcmp(standing.fingerprint, shortening->claim.fingerprint, CLAIM_HASH_SIZE) != 0)
        return;
    if (result == LOOKUP_FOUND)
        result = link_store_find(service->store, link_key_of(standing.domain, standing.code),
                                 insert->arena, &insert->link);
    if (result == LOOKUP_FOUND && insert->link.id == standing.link_id)
        shortening->refusal.problem = PROBLEM_NONE;
    else if (result == LOOKUP_LATER)
        refuse_unavailable(&shortening->refusal);
}
