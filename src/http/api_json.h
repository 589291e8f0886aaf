/* What several of the API's answers have in them. */
#ifndef HTTP_API_JSON_H
#define HTTP_API_JSON_H

#include "http/exchange.h"
#include "http/link_json.h"
#include "store/link_list.h"

/* An object with one member. */
json_object *json_object_of(const char *name, json_object *value);

void json_add_text(json_object *object, const char *name, const char *text);
void json_add_number(json_object *object, const char *name, int64_t number);
void json_add_clicks(json_object *object, struct click_count count);

json_object *listed_link_json(struct exchange *ex, const struct listed_link *item);
json_object *link_list_json(struct exchange *ex, const struct link_list *list);
json_object *user_json(const struct user *user);

#endif
