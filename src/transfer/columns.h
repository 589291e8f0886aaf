/* What the columns of a table, or the members of a JSON object, mean. */
#ifndef TRANSFER_COLUMNS_H
#define TRANSFER_COLUMNS_H

#include "util/text.h"

/* In the order in which an export writes them. */
enum column {
    COLUMN_SHORT_URL,
    COLUMN_CODE,
    COLUMN_DOMAIN,
    COLUMN_URL,
    COLUMN_TITLE,
    COLUMN_TAGS,
    COLUMN_OWNER,
    COLUMN_STATUS,
    COLUMN_CLICKS,
    COLUMN_BOT_CLICKS,
    COLUMN_CREATED_AT,
    COLUMN_STARTS_AT,
    COLUMN_EXPIRES_AT,
    COLUMN_ENDED_AT,
    COLUMN_PERMANENT,
    COLUMN_FORWARD_QUERY,
    COLUMN_MAX_CLICKS,
    COLUMN_USED_CLICKS,
    COLUMN_HAS_PASSWORD,
    COLUMN_GENERATED,
    COLUMN_DOMAIN_REMOVED,
    COLUMN_BLOCK,
    COLUMN_BLOCK_REASON,
    COLUMN_BLOCK_UNTIL,
    COLUMN_PASSWORD_HASH,

    /* Only other programs write these. */
    COLUMN_CUSTOM_URLS,
    COLUMN_BANNED,
    COLUMN_COUNT
};

enum { NO_COLUMN = -1 };

/* Who wrote a file, as far as it matters. */
enum dialect { DIALECT_OTHER, DIALECT_BITLY, DIALECT_BREVIS };

struct column_map {
    int index[COLUMN_COUNT]; /* into the names, or NO_COLUMN */
    int known;               /* how many columns have an index */
    int repeated;            /* the index of a known name that came before, or NO_COLUMN */
    enum dialect dialect;
};

struct column_map columns_match(struct text_list names, struct arena *arena);

/* As an export writes it, and as messages give it. */
const char *column_name(enum column column);

/* The values of COLUMN_BLOCK, by enum link_block. */
extern const struct text_list column_block_names;

#endif
