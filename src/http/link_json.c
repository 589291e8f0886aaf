#include "http/link_json.h"

#include "link/labels.h"
#include "service/domains.h"
#include "util/timestamp.h"

void json_add(json_object *object, const char *name, json_object *value)
{
    json_object_object_add_ex(object, name, value,
                              JSON_C_OBJECT_ADD_KEY_IS_NEW | JSON_C_OBJECT_KEY_IS_CONSTANT);
}

json_object *json_text_or_null(const char *text)
{
    return *text ? json_object_new_string(text) : NULL;
}

json_object *json_time_or_null(usec moment)
{
    return moment && moment != NEVER ? json_object_new_string(timestamp_format(moment).text) : NULL;
}

static json_object *tags_json(const struct link *link, struct arena *arena)
{
    struct text_list tags = labels_split_tags(link->tags, arena);
    json_object *array = json_object_new_array_ext((int)tags.count + 1);
    for (size_t i = 0; i < tags.count; i++)
        json_object_array_add(array, json_object_new_string(tags.items[i]));
    return array;
}

json_object *link_json(const struct service *service, const struct link *link, struct arena *arena)
{
    usec now = clock_now();
    json_object *json = json_object_new_object();
    json_add(json, "shortUrl",
             json_object_new_string(domains_short_url(service, link->key, arena)));
    json_add(json, "code", json_object_new_string(link->key.code));
    json_add(json, "domain",
             json_object_new_string(domains_host(service, link->key.domain, arena)));
    json_add(json, "longUrl", json_text_or_null(link->url));
    json_add(json, "status", json_object_new_string(link_status_name(link_status(link, now))));
    json_add(json, "createdAt", json_object_new_string(timestamp_format(link->created_at).text));
    json_add(json, "startsAt", json_time_or_null(link->starts_at));
    json_add(json, "expiresAt", json_time_or_null(link->expires_at));
    json_add(json, "title", json_text_or_null(link->title));
    json_add(json, "tags", tags_json(link, arena));
    json_add(json, "permanent", json_object_new_boolean(link->permanent));
    json_add(json, "forwardQuery", json_object_new_boolean(link->forward_query));
    json_add(json, "maxClicks", link->max_clicks ? json_object_new_int64(link->max_clicks) : NULL);
    json_add(json, "usedClicks",
             link->max_clicks ? json_object_new_int64(link->used_clicks) : NULL);
    json_add(json, "hasPassword", json_object_new_boolean(*link->password_hash != '\0'));
    json_add(json, "blockReason",
             json_text_or_null(link_is_blocked(link, now) ? link->block_reason : ""));
    json_add(json, "ownerId", json_object_new_int64(link->owner));
    return json;
}
