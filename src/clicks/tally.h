/* Clicks counted in memory, by link and hour. */
#ifndef CLICKS_TALLY_H
#define CLICKS_TALLY_H

#include "clicks/breakdown.h"

struct tally_line {
    struct link_key key;
    int64_t link_id;
    usec hour; /* its start */
    int64_t clicks, bot_clicks;
    struct breakdown breakdown; /* of people's clicks */
};

struct tally;

struct tally *tally_new(void);
void tally_free(struct tally *tally);

void tally_add(struct tally *tally, const struct click *click);

/* Whether it should be stored before much more is added: it holds enough for its memory, or some
 * bucket holds enough for one transaction. */
bool tally_is_full(const struct tally *tally);

/* A bucket's lines, sorted by link id and hour. They last as long as the tally. */
const struct tally_line *const *tally_lines(struct tally *tally, uint16_t bucket, size_t *count);

#endif
