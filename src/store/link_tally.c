#include "store/link_tally.h"

#include <stdlib.h>

#include "store/routing.h"

struct one_link {
    const struct link *link;
    struct click_count *count;
};

static void read_clicks(struct db *db, const struct shard_share *share)
{
    const struct one_link *one = share->context;
    db_add(db, "SELECT t.clicks, t.bot_clicks, ");
    buckets_add_owned_test(db, &share->buckets);
    db_run(db, " FROM shard LEFT JOIN link_totals t ON t.bucket = ? AND t.link_id = ?",
           DB_INT(one->link->key.bucket), DB_INT(one->link->id));
    if (!db_next(db))
        return;
    *one->count = (struct click_count){db_int(db, 0), db_int(db, 1)};
    if (!db_int(db, 2))
        db_set_status(db, DB_MOVED);
}

bool link_tally_clicks(struct store *store, const struct link *link, struct click_count *count)
{
    struct routed piece = {.bucket = link->key.bucket};
    routing_read_many(store, &piece, 1, read_clicks, &(struct one_link){link, count});
    return piece.status == DB_OK;
}

void link_tally_add_source(struct db *db, const char *table, const char *index, int64_t owner)
{
    db_add(db,
           " FROM ? x FORCE INDEX (?) STRAIGHT_JOIN buckets b ON b.number = x.bucket AND b.owned",
           DB_NAME(table), DB_NAME(owner == ANY_OWNER ? index : "by_owner"));
    if (owner != ANY_OWNER)
        db_add(db, " AND x.owner = ?", DB_INT(owner));
}

void link_tally_add_link_of_totals(struct db *db)
{
    db_add(db,
           " STRAIGHT_JOIN links l FORCE INDEX (PRIMARY) ON l.bucket = x.bucket AND "
           "l.domain = x.domain AND l.code = x.code AND l.id = x.link_id AND l.state = ?",
           DB_INT(LINK_KEPT));
}

struct summing {
    int64_t owner;
    struct link_tally tally;
};

static void sum_shard(struct db *db, void *context)
{
    struct summing *summing = context;
    db_add(db, "SELECT COUNT(*)");
    link_tally_add_source(db, "links", "by_age", summing->owner);
    db_run(db, " WHERE x.state = ?", DB_INT(LINK_KEPT));
    if (!db_next(db))
        return;
    summing->tally.links += db_int(db, 0);

    db_add(db, "SELECT SUM(x.clicks), SUM(x.bot_clicks)");
    link_tally_add_source(db, "link_totals", "PRIMARY", summing->owner);
    link_tally_add_link_of_totals(db);
    db_send(db);
    if (!db_next(db))
        return;
    summing->tally.count.clicks += db_int(db, 0);
    summing->tally.count.bot_clicks += db_int(db, 1);
}

static void restart_sum(void *context)
{
    ((struct summing *)context)->tally = (struct link_tally){0};
}

bool link_tally_all(struct store *store, int64_t owner, struct link_tally *tally)
{
    struct summing summing = {owner};
    bool done = routing_read_all(store, sum_shard, restart_sum, &summing);
    *tally = summing.tally;
    return done;
}

struct tag_reading {
    int64_t owner;
    struct arena *arena;
    struct tag_tally *tags;
    size_t count;
};

static void read_tags(struct db *db, void *context)
{
    struct tag_reading *reading = context;
    db_add(db, "SELECT x.tag, COUNT(*)");
    link_tally_add_source(db, "link_tags", "by_age", reading->owner);
    db_run(db, " GROUP BY x.tag ORDER BY x.tag LIMIT ?", DB_INT(TAGS_LISTED_MAX));
    while (db_next(db))
        reading->tags[reading->count++] =
            (struct tag_tally){arena_text(reading->arena, db_text(db, 0)), db_int(db, 1)};
}

static void restart_tags(void *context)
{
    ((struct tag_reading *)context)->count = 0;
}

static int compare_tags(const void *a, const void *b)
{
    return strcmp(((const struct tag_tally *)a)->name, ((const struct tag_tally *)b)->name);
}

bool link_tally_tags(struct store *store, int64_t owner, struct arena *arena,
                     struct tag_tally **tags, size_t *count)
{
    size_t most = TAGS_LISTED_MAX * (size_t)store->settings->shard_count;
    struct tag_tally *all = arena_new(arena, most, sizeof *all);
    struct tag_reading reading = {owner, arena, all};
    if (!routing_read_all(store, read_tags, restart_tags, &reading))
        return false;

    qsort(all, reading.count, sizeof *all, compare_tags);
    size_t distinct = 0;
    for (size_t i = 0; i < reading.count; i++) {
        if (distinct && compare_tags(&all[distinct - 1], &all[i]) == 0)
            all[distinct - 1].links += all[i].links;
        else
            all[distinct++] = all[i];
    }
    *tags = all;
    *count = LESSER(distinct, TAGS_LISTED_MAX);
    return true;
}
