/* Making a call that creates many links safe to repeat. */
#ifndef SERVICE_BULK_H
#define SERVICE_BULK_H

#include "service/shorten.h"

/* shorten_once for each shortening, whose request is at the same index. The key is also claimed
 * for the call as a whole, so that with other requests it is refused before any link is made. */
MUST_CHECK bool bulk_once(struct service *service, int64_t owner, const char *idempotency_key,
                          struct shortening *shortenings, struct text_list requests,
                          struct refusal *refusal);

#endif
