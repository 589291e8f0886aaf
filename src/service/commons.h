/* What all the threads of a node, or of a tool, have in common. It is made before any fork. */
#ifndef SERVICE_COMMONS_H
#define SERVICE_COMMONS_H

#include "cache/redis.h"
#include "safety/blocklist.h"
#include "service/metrics.h"
#include "store/store.h"
#include "util/shared_table.h"

/* The part that outlasts a reload. */
struct node {
    struct shared_table *known_keys;
    struct shared_table *token_buckets;
    struct code_supply *code_supply;
    struct metrics *metrics;
};

/* The part that belongs to one reading of the settings. */
struct commons {
    struct settings *settings;
    struct node *node;
    struct store_commons *store;
    struct redis_commons *redis;
    struct blocklist *blocklist; /* NULL until commons_load_blocklist */
};

struct node *node_new(void);
void node_free(struct node *node);

/* Takes the settings over. */
struct commons *commons_new(struct settings *settings, struct node *node);
void commons_free(struct commons *commons);

/* Apart from the rest, since it may take seconds and few tools need it. Logs a failure. */
MUST_CHECK bool commons_load_blocklist(struct commons *commons);

#endif
