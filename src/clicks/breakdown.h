/* How a number of clicks divides among the names of each trait. A zeroed breakdown is empty. It
 * keeps the names that it is given, and copies none.
 *
 * As text it has a line for each name, with the trait's number and the clicks: "1 12 SE". */
#ifndef CLICKS_BREAKDOWN_H
#define CLICKS_BREAKDOWN_H

#include "clicks/click.h"

struct share {
    enum trait trait;
    const char *name;
    int64_t clicks;
};

struct breakdown {
    struct share *shares;
    size_t count, capacity;
};

void breakdown_free(struct breakdown *breakdown);

/* After these, a name may be there more than once, until one of the functions below is called. */
void breakdown_add(struct breakdown *breakdown, struct share share);
void breakdown_add_text(struct breakdown *breakdown, const char *text, struct arena *arena);

/* Adds one click, and is fastest if each name always comes as the same pointer. */
void breakdown_count(struct breakdown *breakdown, enum trait trait, const char *name);

/* Adds `more` to the breakdown, which then names at most `max` referrers, or as many as it did.
 * Those that it has stay, the most clicked new ones follow, and the rest become NAME_OTHER. */
void breakdown_add_capped(struct breakdown *breakdown, struct breakdown *more, size_t max);

/* Turns the referrers that model lacks into NAME_OTHER. model comes from breakdown_add_capped. */
void breakdown_conform(struct breakdown *breakdown, const struct breakdown *model);

/* Sorts by trait and then most clicks first, and keeps at most `max` names of each trait, with
 * NAME_OTHER for the rest. */
void breakdown_rank(struct breakdown *breakdown, size_t max);

const char *breakdown_text(struct breakdown *breakdown, struct arena *arena);

#endif
