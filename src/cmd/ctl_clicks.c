#include <stdio.h>

#include "clicks/click.h"
#include "cmd/brevisctl.h"
#include "service/domains.h"
#include "store/click_log.h"
#include "util/json.h"
#include "util/log.h"
#include "util/timestamp.h"

#define POLL_INTERVAL (250 * MILLISECOND)

struct tail {
    struct service *service;
    const char *shard;
    int64_t position; /* of the last click that was printed or passed over */
    bool has_place;   /* so that a gap after it is news */
};

static void print_click(const struct tail *tail, const struct click *click, struct arena *arena)
{
    static const char *const members[TRAIT_COUNT] = {"referrer", "country", "browser", "system",
                                                     "device"};
    struct service *service = tail->service;
    if (click->key.domain > service_directory(service)->domain_count &&
        !store_read_directory(service->store))
        log_warning("the home shard does not say which domain has the number %u",
                    click->key.domain);

    json_object *json = json_object_new_object();
    json_add_text(json, "shard", tail->shard);
    json_add_number(json, "position", tail->position);
    json_add_text(json, "at", timestamp_format_exact(click->at).text);
    json_add_text(json, "domain", domains_host(service, click->key.domain, arena));
    json_add_text(json, "code", click->key.code);
    /* As text, because it has more digits than many readers of JSON keep. */
    json_add_text(json, "linkId", arena_format(arena, "%lld", (long long)click->link_id));
    json_add_flag(json, "bot", click->bot);
    for (enum trait trait = 0; trait < TRAIT_COUNT; trait++)
        json_add_text(json, members[trait], click->traits[trait]);
    puts(json_object_to_json_string_ext(json, JSON_C_TO_STRING_NOSLASHESCAPE));
    json_object_put(json);
}

static void note_gap(const struct tail *tail, int64_t end)
{
    if (tail->has_place && end > tail->position)
        log_warning("positions %lld to %lld are no longer in the log of shard %s",
                    (long long)tail->position + 1, (long long)end, tail->shard);
}

static bool print_batch(const struct click_batch *batch, void *context)
{
    struct tail *tail = context;
    int64_t position = batch->position - batch->count;
    note_gap(tail, position);
    struct arena arena = {0};
    struct click click;
    for (size_t at = 0, size; (size = click_decode(batch->bytes + at, batch->length - at, &click));
         at += size) {
        if (++position <= tail->position)
            continue;
        tail->position = position;
        print_click(tail, &click, &arena);
        arena_reset(&arena);
    }
    arena_free(&arena);
    tail->has_place = true;
    return fflush(stdout) == 0;
}

static bool print_news(struct tail *tail, struct db *db)
{
    int64_t head, reached = tail->position;
    if (!click_log_head(db, &head) || !click_log_read(db, &reached, head, print_batch, tail))
        return false;
    if (tail->position > head) {
        log_warning("the log of shard %s ends at %lld, before %lld: going on from its end",
                    tail->shard, (long long)head, (long long)tail->position);
        reached = head;
    }
    note_gap(tail, reached);
    tail->position = reached;
    return true;
}

static bool read_place(const char *text, struct invocation *invocation, struct tail *tails)
{
    const char *colon = strrchr(text, ':');
    int64_t position;
    if (!colon || !text_parse_number(colon + 1, 0, INT64_MAX, &position)) {
        log_error("--from must be a shard and a position, such as shard0:1500, not %s", text);
        return false;
    }
    const char *name = arena_copy(&invocation->arena, text, (size_t)(colon - text));
    int shard = settings_find_shard(invocation->service->settings, name);
    if (shard < 0) {
        log_error("--from names the shard %s, which is not in the settings", name);
        return false;
    }
    tails[shard].position = position;
    tails[shard].has_place = position;
    return true;
}

/* A shard's log takes clicks only once it has buckets, so the shard map names it by then. */
static bool knows_all_logs(struct store *logs)
{
    if (!store_read_directory(logs) || !memchr(logs->directory.shard_of, NO_SHARD, BUCKET_COUNT))
        return true;
    log_error("a shard has been added, whose clicks would be missed: run this again with settings "
              "that name it, and with --from for the others");
    return false;
}

static bool tail_logs(struct invocation *invocation)
{
    struct service *service = invocation->service;
    const struct settings *settings = service->settings;
    struct tail tails[SHARDS_MAX];
    for (int shard = 0; shard < settings->shard_count; shard++)
        tails[shard] = (struct tail){service, settings->shards[shard].name};
    struct text_list places = invocation_options(invocation, "from");
    for (size_t i = 0; i < places.count; i++)
        if (!read_place(places.items[i], invocation, tails))
            return false;

    /* With connections of its own, since print_click may ask home while a batch is being read. */
    struct store *logs =
        store_new(settings, service->commons->store, DB_TOOL, settings->mysql.timeout);
    bool whole = true, knows_all;
    for (bool follows = invocation_option(invocation, "follow");; clock_sleep(POLL_INTERVAL)) {
        for (int shard = 0; shard < settings->shard_count; shard++)
            whole &= print_news(&tails[shard], logs->shards[shard]);
        knows_all = knows_all_logs(logs);
        if (!follows || !knows_all || ferror(stdout))
            break;
    }
    store_free(logs);
    return knows_all && (whole || command_unavailable());
}

/* clang-format off */
const struct command clicks_commands[] = {
    {"clicks tail", "", "Print the click log as JSON Lines", NEEDS_DIRECTORY, tail_logs, {
            {"from", "SHARD:N", "start after this position; once for each shard"},
            {"follow", NULL, "keep printing new clicks"},
        }},
    {0},
};
/* clang-format on */
