#ifndef HTTP_HANDLE_LINKS_H
#define HTTP_HANDLE_LINKS_H

#include "http/exchange.h"

/* POST /shorten. Requests that waited together share a transaction. */
void handle_shorten(struct exchange *const *exchanges, size_t count);

/* DELETE /{code} */
void handle_delete(struct exchange *ex);

#endif
