/* Clicks counted in memory. Those that differ only in the minute and second are kept once. */
#ifndef CLICKS_TALLY_H
#define CLICKS_TALLY_H

#include "clicks/click.h"

struct tally_line {
    struct click click; /* its time is the start of the hour */
    int64_t count;
};

struct tally;

struct tally *tally_new(void);
void tally_free(struct tally *tally);

/* The click must come straight from click_decode. */
void tally_add(struct tally *tally, const struct click *click);

/* Whether it should be stored before much more is added: it holds enough for its memory, or some
 * bucket holds enough for one transaction. */
bool tally_is_full(const struct tally *tally);

/* A bucket's lines, sorted by link id and hour. They last as long as the tally. */
const struct tally_line *const *tally_lines(struct tally *tally, uint16_t bucket, size_t *count);

#endif
