/* Whether each bucket has one owner, and the shard map knows it. */
#include "doctor/doctor.h"
#include "store/buckets.h"

enum { LOOKS = 5 };

struct census {
    int unowned, shared, mismapped;
};

static bool take_census(struct store *store, struct census *census)
{
    int owners[BUCKET_COUNT] = {0};
    *census = (struct census){0};
    if (!store_read_directory(store))
        return false;
    for (int shard = 0; shard < store->settings->shard_count; shard++) {
        struct bucket_set owned;
        if (!buckets_read_owned(store->shards[shard], &owned))
            return false;
        for (int bucket = 0; bucket < BUCKET_COUNT; bucket++) {
            bool owns = bucket_set_has(&owned, (uint16_t)bucket);
            owners[bucket] += owns;
            census->mismapped += owns && store->directory.shard_of[bucket] != shard;
        }
    }
    for (int bucket = 0; bucket < BUCKET_COUNT; bucket++) {
        census->unowned += owners[bucket] == 0;
        census->shared += owners[bucket] > 1;
    }
    return true;
}

void doctor_examine_buckets(struct doctor *doctor)
{
    if (!doctor_has_all_shards(doctor))
        return;

    /* A bucket that is being handed over looks wrong for a moment. */
    struct census census;
    for (int look = 0; look < LOOKS; look++) {
        if (!take_census(doctor->service->store, &census)) {
            doctor_find(doctor, VERDICT_FAULT,
                        "list the home shard first in the settings, and run brevisctl migrate",
                        "buckets: the shard map cannot be read");
            return;
        }
        if (!census.unowned && !census.shared && !census.mismapped) {
            doctor_approve("buckets: each has one owner, and the shard map names it");
            return;
        }
        clock_sleep(100 * MILLISECOND);
    }

    if (census.unowned)
        doctor_find(doctor, VERDICT_FAULT,
                    "list every shard in the settings; if a move was cut short, run brevisctl "
                    "shard rebalance",
                    "buckets: no shard owns %d of them, so their links answer 503", census.unowned);
    if (census.shared)
        doctor_find(doctor, VERDICT_FAULT,
                    "a shard has gone back in time: finish the restore as docs/backup.md describes",
                    "buckets: more than one shard owns %d of them", census.shared);
    else if (census.mismapped)
        doctor_find(doctor, VERDICT_WARNING,
                    "unless a move is running, run brevisctl shard rebalance",
                    "buckets: the shard map is out of date for %d of them", census.mismapped);
}
