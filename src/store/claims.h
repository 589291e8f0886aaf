/* Idempotency claims: which link a repeated request stands for. */
#ifndef STORE_CLAIMS_H
#define STORE_CLAIMS_H

#include "store/store.h"

#define CLAIM_LIFETIME DAY

enum { CLAIM_HASH_SIZE = 16 };

struct claim {
    unsigned char token[CLAIM_HASH_SIZE];       /* of the user and their key */
    unsigned char fingerprint[CLAIM_HASH_SIZE]; /* of the request */
    int64_t link_id;
    uint16_t domain;
    const char *code;
    usec claimed_at; /* set by the store */
};

/* Records the claim unless its token has one. *standing is whichever holds afterwards. */
MUST_CHECK bool claims_make(struct store *store, const struct claim *claim, struct arena *arena,
                            struct claim *standing);

/* The claim that stands for claim's token. */
MUST_CHECK enum lookup claims_find(struct store *store, const struct claim *claim,
                                   struct arena *arena, struct claim *standing);

/* Withdraws the claim, if it still stands, once its link is known not to be stored. */
MUST_CHECK bool claims_release(struct store *store, const struct claim *claim);

#endif
