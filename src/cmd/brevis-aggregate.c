#include <signal.h>
#include <stdio.h>

#include "clicks/aggregate.h"
#include "cmd/program.h"
#include "util/log.h"

/* A pass writes each clicked link once, however many clicks it had, so the busier the service the
 * more a rest saves. Passes begin so often that a click is counted within FRESHNESS of being
 * logged, which leaves time for the spool in the ten seconds that are promised. */
#define FRESHNESS (8500 * MILLISECOND)
#define REST_MIN SECOND
enum { REST_PER_WORK = 25 };

/* Shorter than other tools': a shard that hangs holds up a pass for this many mysql.timeouts. */
enum { TIMEOUTS = 2 };

static void complain(const struct settings *settings, const struct pass_report *report)
{
    bool any_failed = false;
    for (int shard = 0; shard < settings->shard_count; shard++) {
        if (report->failed[shard])
            log_error("shard %s failed: its clicks wait for a later pass",
                      settings->shards[shard].name);
        any_failed |= report->failed[shard];
    }
    if (!any_failed)
        log_error("%d buckets are being moved: their clicks wait for a later pass",
                  report->buckets_waiting);
}

static bool run_pass(struct store *store, bool verbose, bool complains)
{
    struct pass_report report;
    bool whole = aggregate_pass(store, &report);
    if (!whole && complains)
        complain(store->settings, &report);
    if (verbose) {
        printf("counted %lld clicks\n", (long long)report.clicks);
        fflush(stdout);
    }
    return whole;
}

/* A signal ends a rest in good order, and a pass at once, which loses nothing. */
static void follow(struct store *store, bool verbose)
{
    sigset_t endings;
    sigemptyset(&endings);
    sigaddset(&endings, SIGTERM);
    sigaddset(&endings, SIGINT);
    for (bool was_whole = true;;) {
        usec began = clock_steady();
        was_whole = run_pass(store, verbose, was_whole);
        usec work = clock_steady() - began;
        usec rest = LESSER(GREATER(work * REST_PER_WORK, REST_MIN), FRESHNESS - 2 * work);
        rest = GREATER(rest, was_whole ? 0 : REST_MIN);

        sigprocmask(SIG_BLOCK, &endings, NULL);
        if (sigtimedwait(&endings, NULL, &(struct timespec){rest / SECOND, rest % SECOND * 1000}) >
            0)
            return;
        sigprocmask(SIG_UNBLOCK, &endings, NULL);
    }
}

static bool aggregate(struct invocation *invocation)
{
    const struct commons *commons = invocation->service->commons;
    struct store *store = store_new(commons->settings, commons->store, DB_TOOL,
                                    commons->settings->mysql.timeout * TIMEOUTS);
    bool verbose = invocation_option(invocation, "verbose"), done = true;
    if (invocation_option(invocation, "follow"))
        follow(store, verbose);
    else
        done = run_pass(store, verbose, true);
    store_free(store);
    return done;
}

static const struct command commands[] = {
    {"",
     "",
     "",
     NEEDS_SERVICE,
     aggregate,
     {{"follow", NULL, "keep making passes, so that counts are at most 10 seconds old"},
      {"verbose", NULL, "say how many clicks each pass counted"}}},
    {0},
};

int main(int argc, char **argv)
{
    struct program program = {"brevis-aggregate", "Adds logged clicks to the links' stats.",
                              (const struct command *const[]){commands, NULL}};
    return program_run(&program, argc, argv);
}
