/* The sums that stats are read from: a link's totals, and its clicks in each hour and day. */
#ifndef STORE_CLICK_SUMS_H
#define STORE_CLICK_SUMS_H

#include "store/store.h"

/* With fewer than 1,000 values in a list, both servers simply look each key up. */
enum { KEYS_PER_STATEMENT = 240 };

struct link_total {
    struct link_key key;
    int64_t link_id;
    int64_t clicks, bot_clicks;
    int64_t owner; /* for click_sums_add_totals to set */
    bool counts;
};

struct period_sum {
    uint16_t bucket;
    int64_t link_id;
    usec span, starts_at; /* the span is HOUR or DAY */
    int64_t clicks;
    const char *breakdown;
};

/* These three are for a transaction that has advanced the buckets' positions. Their arrays are
 * sorted by the members that name a row, in the order above, with the bucket and id first. */

/* Adds to the totals and sets `counts`, except for a link that has been purged or replaced. Only
 * one transaction at a time gets past this for a link, so its periods need no lock. It takes at
 * most KEYS_PER_STATEMENT links. */
void click_sums_add_totals(struct db *db, struct link_total *totals, size_t count);

/* Sets clicks and breakdown to what is stored, or to 0 and "". */
void click_sums_read_periods(struct db *db, struct period_sum *periods, size_t count,
                             struct arena *arena);
void click_sums_write_periods(struct db *db, const struct period_sum *periods, size_t count);

/* Notes when the pass began that has just brought the shard up to date. */
MUST_CHECK bool click_sums_record_pass(struct db *db, usec began);

struct sums_query {
    const struct link *link;
    usec span, from, to; /* to is exclusive */

    int64_t clicks, bot_clicks;
    usec counted_at;            /* 0 if there has been no pass */
    struct period_sum *periods; /* those that have clicks, in no order */
    size_t period_count;
};

/* Fills in the second half of the query, as of one moment. */
MUST_CHECK bool click_sums_find(struct store *store, struct sums_query *query, struct arena *arena);

#endif
