/* What all our uses of libcurl have in common. */
#ifndef SAFETY_WEB_CLIENT_H
#define SAFETY_WEB_CLIENT_H

#include <curl/curl.h>

#include "util/clock.h"

/* Call before any thread starts, and after the last has ended. */
void web_client_library_start(void);
void web_client_library_stop(void);

/* A handle that speaks only HTTP and HTTPS, and follows no redirect. For curl_easy_cleanup. */
CURL *web_client_new(void);

void web_client_set_timeout(CURL *curl, usec timeout);

#endif
