#include "http/handle_links.h"

#include "http/api_json.h"
#include "http/link_members.h"
#include "http/respond.h"
#include "service/domains.h"
#include "service/repeats.h"

static bool read_shortening(struct exchange *ex, struct shortening *shortening)
{
    const struct request *request = &ex->request;
    struct refusal *refusal = &shortening->refusal;
    struct body body;
    if (!exchange_check_idempotency_key(ex, refusal) ||
        !body_read(request, &ex->arena, &body, refusal))
        return false;

    if (ex->lane == LANE_CREATE && link_members_have_password(body.members)) {
        ex->lane = LANE_SLOW; /* or the whole batch would wait for its hash */
        json_object_put(body.members);
        return false;
    }

    shortening->insert.arena = &ex->arena;
    bool good = link_members_read_new(ex->service, body, ex->caller->user.id, &ex->arena,
                                      &shortening->insert.link, refusal);
    if (*request->idempotency_key)
        repeats_expect(shortening, request->idempotency_key, body_canonical(body, &ex->arena));
    json_object_put(body.members);
    if (!good)
        repeats_recall(ex->service, shortening);
    return good;
}

static void respond_created(struct exchange *ex, const struct link *link)
{
    respond_header(ex, "Location: %s", domains_short_url(ex->service, link->key, &ex->arena));
    respond_json(ex, 201, link_json(ex->service, link, &ex->arena));
}

void handle_shorten(struct exchange *const *exchanges, size_t count)
{
    enum lane lane = exchanges[0]->lane;
    struct arena scratch = {0};
    struct shortening *all = arena_new(&scratch, count, sizeof *all);
    struct shortening **valid = arena_new(&scratch, count, sizeof(struct shortening *));
    size_t valid_count = 0;
    for (size_t i = 0; i < count; i++)
        if (read_shortening(exchanges[i], &all[i]))
            valid[valid_count++] = &all[i];

    shorten_few(exchanges[0]->service, valid, valid_count);

    for (size_t i = 0; i < count; i++) {
        if (all[i].refusal.problem)
            respond_refusal(exchanges[i], &all[i].refusal);
        else if (exchanges[i]->lane == lane)
            respond_created(exchanges[i], &all[i].insert.link);
    }
    arena_free(&scratch);
}

void handle_delete(struct exchange *ex)
{
    struct link_access access;
    struct link link;
    struct refusal refusal;
    if (exchange_link_access(ex, &access, &refusal) && manage_delete(access, &link, &refusal))
        respond_json(ex, 200, link_json(ex->service, &link, &ex->arena));
    else
        respond_refusal(ex, &refusal);
}
