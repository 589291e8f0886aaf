/* What all our uses of libcurl have in common. */
#ifndef SAFETY_TRANSFER_H
#define SAFETY_TRANSFER_H

#include <curl/curl.h>

#include "util/clock.h"

/* Call before any thread starts, and after the last has ended. */
void transfer_library_start(void);
void transfer_library_stop(void);

/* A handle that speaks only HTTP and HTTPS, and follows no redirect. For curl_easy_cleanup. */
CURL *transfer_new(void);

void transfer_set_timeout(CURL *curl, usec timeout);

#endif
