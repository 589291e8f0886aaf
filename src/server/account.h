/* The system account that brevisd runs as. Each function logs its failure. */
#ifndef SERVER_ACCOUNT_H
#define SERVER_ACCOUNT_H

#include <sys/types.h>

#include "util/settings.h"

struct account {
    uid_t uid;
    gid_t gid;
};

/* That of server.user if we are root, or else our own. */
MUST_CHECK bool account_find(const struct settings *settings, struct account *account);

/* Makes the state directory if it is missing, and gives up root for good. */
MUST_CHECK bool account_enter(const struct settings *settings, const struct account *account);

#endif
