#include "store/counter.h"

struct lease {
    uint64_t count, end;
};

static void take(struct db *home, void *context)
{
    struct lease *lease = context;
    db_run(home, "UPDATE installation SET code_counter = code_counter + ?", DB_INT(lease->count));
    db_run(home, "SELECT code_counter FROM installation");
    if (db_next(home))
        lease->end = (uint64_t)db_int(home, 0);
    else
        db_set_status(home, DB_FAILED);
}

bool counter_lease(struct db *home, uint64_t count, uint64_t *first)
{
    struct lease lease = {.count = count};
    bool leased = db_transact(home, take, &lease) == DB_OK;
    *first = lease.end - count;
    return leased;
}
