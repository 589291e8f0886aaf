#include "store/click_sums.h"

#include <stdlib.h>

#include "store/link_rows.h"
#include "store/routing.h"

static int compare_totals(const void *one, const void *other)
{
    const struct link_total *a = one, *b = other;
    return a->key.bucket != b->key.bucket ? ORDER_OF(a->key.bucket, b->key.bucket)
                                          : ORDER_OF(a->link_id, b->link_id);
}

static void find_links(struct db *db, struct link_total *totals, size_t count)
{
    db_add(db,
           "SELECT bucket, id, owner FROM links FORCE INDEX (PRIMARY) WHERE state <> ? "
           "AND (bucket, domain, code) IN (",
           DB_INT(LINK_PURGED));
    for (size_t i = 0; i < count; i++) {
        db_add_comma(db, i);
        db_add(db, "(?,?,?)", DB_LINK_KEY(totals[i].key));
        totals[i].counts = false;
    }
    db_run(db, ")");
    while (db_next(db)) {
        struct link_total wanted = {.key.bucket = (uint16_t)db_int(db, 0),
                                    .link_id = db_int(db, 1)};
        struct link_total *total = bsearch(&wanted, totals, count, sizeof wanted, compare_totals);
        if (total) {
            total->counts = true;
            total->owner = db_int(db, 2);
        }
    }
}

void click_sums_add_totals(struct db *db, struct link_total *totals, size_t count)
{
    find_links(db, totals, count);
    size_t rows = 0;
    for (const struct link_total *total = totals; total < totals + count; total++) {
        if (!total->counts)
            continue;
        db_add(db, rows++ ? ", "
                          : "INSERT INTO link_totals (bucket, domain, code, link_id, owner, "
                            "clicks, bot_clicks) VALUES ");
        db_add(db, "(?,?,?,?,?,?,?)", DB_LINK_KEY(total->key), DB_INT(total->link_id),
               DB_INT(total->owner), DB_INT(total->clicks), DB_INT(total->bot_clicks));
    }
    if (rows)
        db_run(db, " ON DUPLICATE KEY UPDATE clicks = clicks + VALUES(clicks), "
                   "bot_clicks = bot_clicks + VALUES(bot_clicks)");
}

#define PERIOD_COLUMNS "bucket, link_id, hours, starts_at, clicks, breakdown"
#define DB_PERIOD_KEY(period)                                                        \
    DB_INT((period).bucket), DB_INT((period).link_id), DB_INT((period).span / HOUR), \
        DB_INT((period).starts_at)

static struct period_sum read_period(const struct db *db, struct arena *arena)
{
    return (struct period_sum){.bucket = (uint16_t)db_int(db, 0),
                               .link_id = db_int(db, 1),
                               .span = db_int(db, 2) * HOUR,
                               .starts_at = db_int(db, 3),
                               .clicks = db_int(db, 4),
                               .breakdown = arena_text(arena, db_text(db, 5))};
}

static int compare_periods(const void *one, const void *other)
{
    const struct period_sum *a = one, *b = other;
    if (a->bucket != b->bucket)
        return ORDER_OF(a->bucket, b->bucket);
    if (a->link_id != b->link_id)
        return ORDER_OF(a->link_id, b->link_id);
    return a->span != b->span ? ORDER_OF(a->span, b->span) : ORDER_OF(a->starts_at, b->starts_at);
}

static void read_some(struct db *db, struct period_sum *periods, size_t count, struct arena *arena)
{
    db_add(db, "SELECT " PERIOD_COLUMNS " FROM click_sums FORCE INDEX (PRIMARY) "
               "WHERE (bucket, link_id, hours, starts_at) IN (");
    for (size_t i = 0; i < count; i++) {
        db_add_comma(db, i);
        db_add(db, "(?,?,?,?)", DB_PERIOD_KEY(periods[i]));
        periods[i].clicks = 0;
        periods[i].breakdown = "";
    }
    db_run(db, ")");
    while (db_next(db)) {
        struct period_sum stored = read_period(db, arena);
        struct period_sum *period =
            bsearch(&stored, periods, count, sizeof stored, compare_periods);
        if (period)
            *period = stored;
    }
}

void click_sums_read_periods(struct db *db, struct period_sum *periods, size_t count,
                             struct arena *arena)
{
    for (size_t done = 0; done < count; done += KEYS_PER_STATEMENT)
        read_some(db, periods + done, LESSER(count - done, KEYS_PER_STATEMENT), arena);
}

void click_sums_write_periods(struct db *db, const struct period_sum *periods, size_t count)
{
    enum { STATEMENT_FULL = 1024 * 1024 };
    size_t rows = 0, size = 0;
    for (size_t i = 0; i < count; i++) {
        db_add(db, rows++ ? ", " : "INSERT INTO click_sums (" PERIOD_COLUMNS ") VALUES ");
        db_add(db, "(?,?,?,?,?,?)", DB_PERIOD_KEY(periods[i]), DB_INT(periods[i].clicks),
               DB_TEXT(periods[i].breakdown));
        size += strlen(periods[i].breakdown);
        if (size >= STATEMENT_FULL || i + 1 == count) {
            db_run(db, " ON DUPLICATE KEY UPDATE clicks = VALUES(clicks), "
                       "breakdown = VALUES(breakdown)");
            rows = size = 0;
        }
    }
}

bool click_sums_record_pass(struct db *db, usec began)
{
    return db_run(db, "REPLACE INTO click_passes (counted_at) VALUES (?)", DB_INT(began));
}

struct finding {
    struct sums_query *query;
    struct arena *arena;
};

static void find_share(struct db *db, const struct shard_share *share)
{
    const struct finding *finding = share->context;
    struct sums_query *query = finding->query;
    const struct link *link = query->link;

    /* One statement, so that a pass cannot come between the totals and the periods. */
    db_add(db, "SELECT s.bucket, s.link_id, s.hours, s.starts_at, s.clicks, s.breakdown, "
               "t.clicks, t.bot_clicks, (SELECT counted_at FROM click_passes WHERE one = 1), ");
    buckets_add_owned_test(db, &share->buckets);
    db_run(db,
           " FROM shard LEFT JOIN link_totals t ON t.bucket = ? AND t.link_id = ? "
           "LEFT JOIN click_sums s FORCE INDEX (PRIMARY) ON s.bucket = ? AND s.link_id = ? "
           "AND s.hours = ? AND s.starts_at >= ? AND s.starts_at < ? WHERE shard.one = 1",
           DB_INT(link->key.bucket), DB_INT(link->id), DB_INT(link->key.bucket), DB_INT(link->id),
           DB_INT(query->span / HOUR), DB_INT(query->from), DB_INT(query->to));

    query->periods = arena_new(finding->arena, db_row_count(db), sizeof *query->periods);
    query->period_count = 0;
    while (db_next(db)) {
        if (!db_int(db, 9)) {
            db_set_status(db, DB_MOVED);
            return;
        }
        query->clicks = db_int(db, 6);
        query->bot_clicks = db_int(db, 7);
        query->counted_at = db_int(db, 8);
        if (!db_is_null(db, 0))
            query->periods[query->period_count++] = read_period(db, finding->arena);
    }
}

bool click_sums_find(struct store *store, struct sums_query *query, struct arena *arena)
{
    struct routed piece = {.bucket = query->link->key.bucket};
    routing_read_many(store, &piece, 1, find_share, &(struct finding){query, arena});
    return piece.status == DB_OK;
}
