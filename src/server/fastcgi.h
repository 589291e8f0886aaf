/* One FastCGI connection, on libfcgi. Several can be kept open in one process. Any thread may read
 * the body and send the response; only the owner of the descriptor receives, finishes and frees. */
#ifndef SERVER_FASTCGI_H
#define SERVER_FASTCGI_H

#include "http/exchange.h"

/* A body no longer than this arrives with its headers, so reading it does not wait. */
enum { FASTCGI_PROMPT_BODY = 4096 };

struct fastcgi;

/* Call once in each process. SIGTERM and SIGPIPE must be blocked or ignored. */
void fastcgi_start(void);

/* Takes the descriptor over. */
struct fastcgi *fastcgi_new(int fd);
void fastcgi_free(struct fastcgi *connection);

/* Call when the descriptor is readable. Returns the request's variables, which last until
 * fastcgi_finish, or NULL if the connection is over. */
char **fastcgi_receive(struct fastcgi *connection);

/* Reads the whole body, into *body unless that is NULL. False if it was not of that length, or
 * stalled. */
bool fastcgi_read_body(struct fastcgi *connection, int64_t length, struct buffer *body);

void fastcgi_send(struct fastcgi *connection, const struct response *response, bool with_body);

/* Returns whether the connection is kept for another request. */
MUST_CHECK bool fastcgi_finish(struct fastcgi *connection);

#endif
