/* Rate limits. An address is known only by a keyed hash; one in IPv6 stands for its whole /64. */
#ifndef SERVICE_LIMITS_H
#define SERVICE_LIMITS_H

#include "cache/token_bucket.h"
#include "service/service.h"
#include "store/users.h"

/* For creating, changing or deleting that many links. With no limit, the burst is 0. */
struct allowance limits_take_changes(struct service *service, const struct user *user,
                                     int64_t count);

struct allowance limits_take_auth_failure(struct service *service, const char *address);

/* Sign-ins from an address, to whatever accounts. A count of -1 gives back one that succeeded. */
struct allowance limits_take_sign_ins(struct service *service, const char *address, int64_t count);

/* A count of 0 asks whether the address may still have codes looked up in MySQL. Each node keeps
 * its own tally, so that this never waits. */
struct allowance limits_take_unknown_codes(struct service *service, const char *address,
                                           int64_t count);

/* subject names the link or account. Besides the address's own limit there is a higher one for all
 * addresses together. An attempt that proves right is given back. */
struct allowance limits_take_password_attempt(struct service *service, const char *address,
                                              const char *subject);
void limits_return_password_attempt(struct service *service, const char *address,
                                    const char *subject);

#endif
