/* The Lookup API of Google Web Risk. It is sent each URL, in a call of its own. */
#ifndef SAFETY_WEB_RISK_H
#define SAFETY_WEB_RISK_H

#include "safety/google.h"
#include "safety/threat.h"

/* After an error, which it logs, the remaining queries stay unchecked. A URL that the service
 * refuses stays unchecked alone. */
void web_risk_ask(struct google_api *api, struct threat_query *queries, size_t count);

#endif
