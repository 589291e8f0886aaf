/* Reading a file of any format as a series of rows. */
#ifndef TRANSFER_READER_H
#define TRANSFER_READER_H

#include "transfer/columns.h"
#include "transfer/source.h"

struct import_row {
    long line;
    const char *fault; /* why it cannot be read, or NULL; a row with a fault has no cells */
    enum dialect dialect;
    const char *cells[COLUMN_COUNT]; /* "" for none */
    struct arena *arena;             /* emptied after each row */
};

struct reader {
    struct source *source;
    bool (*take)(const struct import_row *row, void *context); /* false stops the reading */
    void *context;
    bool remarks; /* log what is passed over */
};

/* These read from where the source is. They return false if they were stopped or, which they log,
 * if the file as a whole cannot be read. */

/* A table with a header, or a URL on each line. */
MUST_CHECK bool reader_read_table(const struct reader *reader);

/* Any series of objects, arrays of objects, pages that have such an array as a member, and
 * phpMyAdmin's dumps. */
MUST_CHECK bool reader_read_json(const struct reader *reader);

bool reader_sees_json(const struct source *source);

/* Whichever of those two suits the text. */
MUST_CHECK bool reader_read(const struct reader *reader);

#endif
