/* The socket on which the web server reaches the workers. */
#ifndef SERVER_LISTENER_H
#define SERVER_LISTENER_H

#include "server/system_user.h"

/* The socket that systemd or spawn-fcgi passed on, or else a new one at server.listen. It does not
 * block. Logs a failure and returns -1. */
int listener_open(const struct settings *settings, const struct system_user *account);

#endif
