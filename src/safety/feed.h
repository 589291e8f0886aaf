/* The lines of a blocklist, as public feeds write them. */
#ifndef SAFETY_FEED_H
#define SAFETY_FEED_H

#include "safety/canonical.h"

enum feed_line { FEED_BLANK, FEED_ENTRIES, FEED_UNREADABLE };

typedef void feed_taker(const struct canonical_url *entry, void *context);

/* Gives take each domain or URL on the line, which has no line break. A comment is FEED_BLANK. */
enum feed_line feed_read_line(const char *bytes, size_t length, struct arena *arena,
                              feed_taker *take, void *context);

#endif
