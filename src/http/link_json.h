/* A link as the API shows it. */
#ifndef HTTP_LINK_JSON_H
#define HTTP_LINK_JSON_H

#include <json.h>

#include "service/service.h"

json_object *link_json(const struct service *service, const struct link *link, struct arena *arena);

/* Adds a member whose name is a literal, and which the object does not have yet. */
void json_add(json_object *object, const char *name, json_object *value);

/* null for "". */
json_object *json_text_or_null(const char *text);

/* null for 0 and NEVER. */
json_object *json_time_or_null(usec moment);

#endif
