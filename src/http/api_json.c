#include "http/api_json.h"

#include <stdio.h>

json_object *json_object_of(const char *name, json_object *value)
{
    json_object *object = json_object_new_object();
    json_add(object, name, value);
    return object;
}

void json_add_text(json_object *object, const char *name, const char *text)
{
    json_add(object, name, json_object_new_string(text));
}

void json_add_number(json_object *object, const char *name, int64_t number)
{
    json_add(object, name, json_object_new_int64(number));
}

void json_add_clicks(json_object *object, struct click_count count)
{
    json_add_number(object, "clicks", count.clicks);
    json_add_number(object, "botClicks", count.bot_clicks);
}

json_object *listed_link_json(struct exchange *ex, const struct listed_link *item)
{
    json_object *json = link_json(ex->service, &item->link, &ex->arena);
    json_add_clicks(json, item->count);
    return json;
}

json_object *link_list_json(struct exchange *ex, const struct link_list *list)
{
    json_object *array = json_object_new_array();
    for (size_t i = 0; i < list->count; i++)
        json_object_array_add(array, listed_link_json(ex, &list->items[i]));
    return array;
}

static json_object *rate_json(double rate)
{
    if (rate == RATE_DEFAULT)
        return NULL;
    if (rate == RATE_UNLIMITED)
        return json_object_new_string("unlimited");
    char text[32]; /* json-c would write 0.1 as 0.10000000000000001 */
    snprintf(text, sizeof text, "%.15g", rate);
    return json_object_new_double_s(rate, text);
}

json_object *user_json(const struct user *user)
{
    json_object *json = json_object_of("id", json_object_new_int64(user->id));
    json_add_text(json, "name", user->name);
    json_add_text(json, "email", user->email);
    json_add(json, "admin", json_object_new_boolean(user->admin));
    json_add(json, "disabled", json_object_new_boolean(user->disabled));
    json_add(json, "hasPassword", json_object_new_boolean(*user->password_hash != '\0'));
    json_add(json, "rate", rate_json(user->rate));
    json_add(json, "burst", user->burst ? json_object_new_int(user->burst) : NULL);
    json_add(json, "createdAt", json_time_or_null(user->created_at));
    return json;
}
