#include "service/bulk.h"

bool bulk_once(struct service *service, int64_t owner, const char *idempotency_key,
               struct shortening *shortenings, struct text_list requests, struct refusal *refusal)
{
    /* A line break can be in neither a header nor a request's text, so it keeps them apart. */
    struct arena arena = {0};
    struct buffer all = {0};
    for (size_t i = 0; i < requests.count; i++) {
        shorten_once(&shortenings[i], arena_format(&arena, "%s\n%zu", idempotency_key, i),
                     requests.items[i]);
        buffer_format(&all, "%s\n", requests.items[i]);
    }

    struct shortening whole = {.insert.link.owner = owner, .claim.code = ""};
    shorten_once(&whole, idempotency_key, buffer_text(&all));
    struct claim standing;
    bool made = claims_make(service->store, &whole.claim, &arena, &standing);
    buffer_free(&all);
    arena_free(&arena);
    if (!made)
        return refuse_unavailable(refusal);
    return memcmp(standing.fingerprint, whole.claim.fingerprint, CLAIM_HASH_SIZE) == 0 ||
           refuse(refusal, PROBLEM_KEY_REUSED, "this Idempotency-Key was used with another body");
}
