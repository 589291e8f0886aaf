/* The counter in the home shard that leased codes come from. */
#ifndef STORE_COUNTER_H
#define STORE_COUNTER_H

#include "store/db.h"

/* Takes count numbers, from *first on, that nobody else will get. */
MUST_CHECK bool counter_lease(struct db *home, uint64_t count, uint64_t *first);

#endif
