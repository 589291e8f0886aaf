#include "clicks/posting.h"

#include "store/click_sums.h"

struct desk {
    struct arena arena;
    size_t referrers_per_day;
    struct breakdown day, hour, fresh;
};

static struct link_total total_of(struct posting posting)
{
    struct link_total total = {posting.lines[0]->key, posting.lines[0]->link_id};
    for (size_t i = 0; i < posting.count; i++) {
        total.clicks += posting.lines[i]->clicks;
        total.bot_clicks += posting.lines[i]->bot_clicks;
    }
    return total;
}

/* Lists the periods in which people clicked. */
static void list_periods(struct posting posting, usec span, struct buffer *periods)
{
    usec last = -1;
    for (size_t i = 0; i < posting.count; i++) {
        const struct tally_line *line = posting.lines[i];
        struct period_sum period = {line->key.bucket, line->link_id, span,
                                    line->hour - line->hour % span};
        if (line->clicks && period.starts_at != last) {
            buffer_add(periods, &period, sizeof period);
            last = period.starts_at;
        }
    }
}

/* Takes the period's lines from the front of *rest, and adds them to it and to the breakdown. */
static void take_lines(struct posting *rest, struct period_sum *period, struct breakdown *breakdown)
{
    for (; rest->count && rest->lines[0]->hour < period->starts_at + period->span;
         rest->lines++, rest->count--) {
        const struct tally_line *line = rest->lines[0];
        period->clicks += line->clicks;
        for (size_t i = 0; i < line->breakdown.count; i++)
            breakdown_add(breakdown, line->breakdown.shares[i]);
    }
}

static void add_to_day(struct desk *desk, struct posting *rest, struct period_sum *day)
{
    desk->day.count = desk->fresh.count = 0;
    take_lines(rest, day, &desk->fresh);
    breakdown_add_text(&desk->day, day->breakdown, &desk->arena);
    breakdown_add_capped(&desk->day, &desk->fresh, desk->referrers_per_day);
    day->breakdown = breakdown_text(&desk->day, &desk->arena);
}

/* An hour names the referrers that its day does, so that the two always agree. */
static void add_to_hour(struct desk *desk, struct posting *rest, struct period_sum *hour)
{
    desk->hour.count = 0;
    take_lines(rest, hour, &desk->hour);
    breakdown_conform(&desk->hour, &desk->day);
    breakdown_add_text(&desk->hour, hour->breakdown, &desk->arena);
    hour->breakdown = breakdown_text(&desk->hour, &desk->arena);
}

/* A link's periods are its hours and then its days. Returns the next link's. */
static struct period_sum *add_to_periods(struct desk *desk, struct posting posting,
                                         struct period_sum *hour, const struct period_sum *end)
{
    struct period_sum *day = hour;
    while (day->span != DAY)
        day++;
    struct posting for_days = posting, for_hours = posting;
    for (; day < end && day->span == DAY; day++) {
        add_to_day(desk, &for_days, day);
        for (; hour->span == HOUR && hour->starts_at < day->starts_at + DAY; hour++)
            add_to_hour(desk, &for_hours, hour);
    }
    return day;
}

static void store_some(struct db *db, struct desk *desk, const struct posting *postings,
                       size_t count)
{
    struct link_total *totals = arena_new(&desk->arena, count, sizeof *totals);
    for (size_t i = 0; i < count; i++)
        totals[i] = total_of(postings[i]);
    click_sums_add_totals(db, totals, count);

    struct buffer listed = {0};
    for (size_t i = 0; i < count; i++) {
        if (totals[i].counts) {
            list_periods(postings[i], HOUR, &listed);
            list_periods(postings[i], DAY, &listed);
        }
    }
    if (!listed.length)
        return;
    struct period_sum *periods = (void *)listed.bytes, *next = periods;
    size_t period_count = listed.length / sizeof *periods;

    click_sums_read_periods(db, periods, period_count, &desk->arena);
    for (size_t i = 0; i < count; i++)
        if (totals[i].counts && totals[i].clicks)
            next = add_to_periods(desk, postings[i], next, periods + period_count);
    click_sums_write_periods(db, periods, period_count);
    buffer_free(&listed);
}

void posting_store(struct db *db, const struct posting *postings, size_t count,
                   size_t referrers_per_day)
{
    struct desk desk = {.referrers_per_day = referrers_per_day};
    for (size_t done = 0; done < count && db_status(db) == DB_OK; done += KEYS_PER_STATEMENT) {
        store_some(db, &desk, postings + done, LESSER(count - done, KEYS_PER_STATEMENT));
        arena_free(&desk.arena);
    }
    breakdown_free(&desk.day);
    breakdown_free(&desk.hour);
    breakdown_free(&desk.fresh);
}
