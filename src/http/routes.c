#include "http/routes.h"

#include <stdlib.h>

#include "http/access.h"
#include "http/handle_links.h"
#include "http/handle_site.h"
#include "http/handle_visit.h"
#include "http/respond.h"
#include "util/memory.h"
#define PART_HTTP_INCLUDES
#include "../parts/all.inc"
#undef PART_HTTP_INCLUDES

enum { READ = METHOD_GET | METHOD_HEAD };

/* A code may be followed by anything that a sentence left there, so this takes the whole path. */
static const char any_code[] = "/{code}";

/* clang-format off */
const struct route routes[] = {
    {"shorten", METHOD_POST, "/shorten", FOR_USERS, LANE_CREATE, .handle_many = handle_shorten, .body_max = BODY_SMALL, .changes = true},
    {"home", READ, "/", FOR_VISITORS, LANE_LOOP, .handle = handle_home},
    {"robots", READ, "/robots.txt", FOR_VISITORS, LANE_LOOP, .handle = handle_robots},
    {"favicon", READ, "/favicon.ico", FOR_VISITORS, LANE_LOOP, .handle = handle_favicon},
    {"health", READ, "/api/health", FOR_ANYONE, LANE_LOOP, .handle = handle_health},
    {"ready", READ, "/api/ready", FOR_ANYONE, LANE_LOOP, .handle = handle_ready},
#define PART_ROUTES
#include "../parts/all.inc"
#undef PART_ROUTES

    {"visit", READ, any_code, FOR_VISITORS, LANE_LOOP, .handle_many = handle_visits},
    {"unlock", METHOD_POST, any_code, FOR_VISITORS, LANE_PASSWORD, .handle = handle_unlock, .body_max = BODY_SMALL},
    {"delete", METHOD_DELETE, any_code, FOR_USERS, LANE_API, .handle = handle_delete, .changes = true},
    {0},
};
/* clang-format on */
_Static_assert(COUNT_OF(routes) <= METRICS_ROUTES, "each route needs counters");

size_t routes_index(const struct exchange *ex)
{
    return ex->route ? (size_t)(ex->route - routes) : COUNT_OF(routes) - 1;
}

static bool is_api_path(const char *path)
{
    return text_starts_with(path, "/api/") || text_starts_with(path, "/stats/");
}

static bool matches(const char *pattern, const char *path, const char **argument, size_t *length)
{
    if (pattern == any_code) {
        *argument = path + 1;
        *length = strlen(path) - 1;
        return !is_api_path(path);
    }
    while (*pattern) {
        if (*pattern == '{') {
            *argument = path;
            *length = strcspn(path, "/");
            if (!*length)
                return false;
            path += *length;
            pattern = strchr(pattern, '}') + 1;
        } else if (*pattern++ != *path++) {
            return false;
        }
    }
    return !*path || strcmp(path, "/") == 0;
}

static void take_route(struct exchange *ex, const struct route *route, const char *argument,
                       size_t length)
{
    char *decoded =
        arena_copy(&ex->arena, argument, length - (length && argument[length - 1] == '/'));
    size_t decoded_length = text_percent_decode(decoded, strlen(decoded));
    ex->argument = strlen(decoded) == decoded_length ? decoded : "";
    ex->route = route;
    ex->lane = route->lane;

    int64_t body_max = GREATER(route->body_max, BODY_SMALL);
    if (ex->request.content_length < 0)
        respond_problem(ex, PROBLEM_BAD_BODY, "Content-Length is not a number");
    else if (ex->request.content_length > body_max)
        respond_problem(ex, PROBLEM_TOO_LARGE, "the body is larger than %lld bytes",
                        (long long)body_max);
}

void routes_match(struct exchange *ex)
{
    const char *path = ex->request.path;
    unsigned allowed = 0;
    bool is_fixed_path = false;
    for (const struct route *route = routes; route->name && *path == '/'; route++) {
        const char *argument = "";
        size_t length = 0;
        if ((route->pattern == any_code && is_fixed_path) ||
            !matches(route->pattern, path, &argument, &length))
            continue;
        if (route->methods & ex->request.method) {
            take_route(ex, route, argument, length);
            return;
        }
        allowed |= route->methods;
        is_fixed_path |= route->pattern != any_code;
    }

    if (!allowed) {
        respond_problem(ex, PROBLEM_NOT_FOUND, "there is no such route; see /api/openapi.json");
        return;
    }
    struct buffer methods = {0};
    request_add_methods(&methods, allowed);
    respond_header(ex, "Allow: %s", methods.bytes);
    respond_problem(ex, PROBLEM_BAD_METHOD, "the method must be one of %s", methods.bytes);
    buffer_free(&methods);
}

static bool admit(struct exchange *ex)
{
    const struct route *route = ex->route;
    if (route->audience < FOR_USERS)
        return true;
    struct refusal refusal;
    bool admitted = access_authenticate(ex, access_key_of(ex), &refusal) &&
                    (route->audience != FOR_ADMINS || ex->caller->user.admin ||
                     refuse(&refusal, PROBLEM_FORBIDDEN, "only an admin may do this")) &&
                    (!route->changes || access_take_changes(ex, 1, &refusal));
    if (!admitted)
        respond_refusal(ex, &refusal);
    return admitted;
}

void routes_serve(struct service *service, struct exchange *const *exchanges, size_t count)
{
    /* No lane has more than one route that handles many. */
    struct exchange **batch = memory_new(count, sizeof(struct exchange *));
    size_t batched = 0;
    for (size_t i = 0; i < count; i++) {
        struct exchange *ex = exchanges[i];
        ex->service = service;
        if (ex->response.status || !admit(ex))
            continue;
        if (ex->route->handle)
            ex->route->handle(ex);
        else
            batch[batched++] = ex;
    }
    if (batched)
        batch[0]->route->handle_many(batch, batched);
    free(batch);
}
