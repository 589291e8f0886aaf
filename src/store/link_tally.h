/* Counts of links that are not deleted, of their tags and of their clicks. Each function returns
 * false if a shard cannot be read. */
#ifndef STORE_LINK_TALLY_H
#define STORE_LINK_TALLY_H

#include "store/store.h"

enum { ANY_OWNER = 0, TAGS_LISTED_MAX = 1000 };

/* For all time. */
struct click_count {
    int64_t clicks, bot_clicks;
};

struct link_tally {
    int64_t links;
    struct click_count count;
};

struct tag_tally {
    const char *name;
    int64_t links;
};

MUST_CHECK bool link_tally_clicks(struct store *store, const struct link *link,
                                  struct click_count *count);

/* This and the next take time in proportion to the owner's links. */
MUST_CHECK bool link_tally_all(struct store *store, int64_t owner, struct link_tally *tally);

/* The first TAGS_LISTED_MAX, by name. */
MUST_CHECK bool link_tally_tags(struct store *store, int64_t owner, struct arena *arena,
                                struct tag_tally **tags, size_t *count);

/* For the store's own files: adds a FROM clause for the owner's rows of a table, as x, in buckets
 * that the shard owns. It reads by the index by_owner or, for ANY_OWNER, by the one named: an
 * optimizer that chose another, or another join order, would read every link for one page. */
void link_tally_add_source(struct db *db, const char *table, const char *index, int64_t owner);

/* Joins link_totals x to its link. That leaves out the totals of a deleted link, and those from
 * before an alias was created again. */
void link_tally_add_link_of_totals(struct db *db);

#endif
