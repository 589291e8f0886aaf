#include "safety/expressions.h"

#include <string.h>

#include "safety/canonical.h"

/* Google counts four hosts up from the registered domain. Trying from two labels to seven takes
 * those in, for public suffixes of up to three labels, without a list of the suffixes. */
enum { SUFFIX_DOTS_MAX = 6, FOLDERS_MAX = 4 };

static void add_paths(struct text_list *list, const char *host, const struct canonical_url *url,
                      struct arena *arena)
{
    if (*url->query)
        list->items[list->count++] = arena_format(arena, "%s%s%s", host, url->path, url->query);
    list->items[list->count++] = arena_format(arena, "%s%s", host, url->path);

    const char *slash = url->path;
    for (int folders = 0; folders < FOLDERS_MAX && slash && slash[1]; folders++) {
        list->items[list->count++] =
            arena_format(arena, "%s%.*s", host, (int)(slash + 1 - url->path), url->path);
        slash = strchr(slash + 1, '/');
    }
}

struct text_list expressions_of(const char *url, struct arena *arena)
{
    struct text_list list = {.items = arena_new(arena, EXPRESSIONS_MAX, sizeof *list.items)};
    struct canonical_url canonical;
    if (!canonical_read(url, arena, &canonical))
        return list;
    add_paths(&list, canonical.host, &canonical, arena);
    if (canonical.host_is_address)
        return list;

    int dots = 0;
    for (const char *at = strchr(canonical.host, '\0'); --at > canonical.host;) {
        if (*at != '.')
            continue;
        if (dots >= 1 && dots <= SUFFIX_DOTS_MAX)
            add_paths(&list, at + 1, &canonical, arena);
        dots++;
    }
    return list;
}
