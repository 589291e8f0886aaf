#include "clicks/breakdown.h"

#include "unit.h"

static struct breakdown read_text(const char *text)
{
    struct breakdown breakdown = {0};
    breakdown_add_text(&breakdown, text, &unit_arena);
    return breakdown;
}

TEST(a_day_names_only_so_many_referrers)
{
    static const struct {
        const char *name, *day, *more, *expected;
    } cases[] = {
        {"nothing yet", "", "0 1 b\n0 2 a\n", "0 2 a\n0 1 b\n"},
        {"the same name adds up", "0 1 a\n1 1 SE\n", "0 2 a\n1 2 SE\n", "0 3 a\n1 3 SE\n"},
        {"the most clicked get the room", "", "0 1 a\n0 5 b\n0 2 c\n0 2 a\n",
         "0 3 a\n0 5 b\n0 2 other\n"},
        {"earlier ones keep theirs", "0 1 a\n0 1 b\n", "0 9 c\n0 1 b\n0 1 d\n",
         "0 1 a\n0 2 b\n0 10 other\n"},
        {"these take no room", "0 1 direct\n0 1 other\n0 1 unknown\n", "0 1 a\n0 1 b\n",
         "0 1 a\n0 1 b\n0 1 direct\n0 1 other\n0 1 unknown\n"},
        {"other traits have no cap", "2 1 A\n2 1 B\n", "2 1 C D\n", "2 1 A\n2 1 B\n2 1 C D\n"},
        {"a cap that was lowered", "0 1 a\n0 1 b\n0 1 c\n", "0 1 c\n0 1 d\n",
         "0 1 a\n0 1 b\n0 2 c\n0 1 other\n"},
        {"damaged lines", "9 1 a\n-1 1 a\n0 x\n\n0 1 a", "", "0 1 a\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct breakdown day = read_text(cases[i].day), more = read_text(cases[i].more);
        breakdown_add_capped(&day, &more, 2);
        CHECK_TEXT(cases[i].name, breakdown_text(&day, &unit_arena), cases[i].expected);
        breakdown_free(&day);
        breakdown_free(&more);
    }
}

TEST(an_hour_names_the_referrers_of_its_day)
{
    struct breakdown day = read_text("0 4 a\n0 9 other\n"),
                     hour = read_text("0 1 a\n0 2 b\n0 1 c\n1 4 SE\n");
    breakdown_conform(&hour, &day);
    CHECK_TEXT("hour", breakdown_text(&hour, &unit_arena), "0 1 a\n0 3 other\n1 4 SE\n");
    breakdown_free(&day);
    breakdown_free(&hour);
}

TEST(ranking_loses_no_click)
{
    enum { CLICKS = 5000, KEPT = 10 };
    struct breakdown breakdown = {0};
    for (int i = 0; i < CLICKS; i++)
        for (enum trait trait = 0; trait < TRAIT_COUNT; trait++)
            breakdown_add(
                &breakdown,
                (struct share){trait, arena_format(&unit_arena, "n%d", (int)unit_random(300)), 1});
    breakdown_rank(&breakdown, KEPT);

    CHECK_NUMBER("names", breakdown.count, TRAIT_COUNT * (KEPT + 1));
    int64_t sums[TRAIT_COUNT] = {0};
    for (size_t i = 0; i < breakdown.count; i++) {
        const struct share *share = &breakdown.shares[i];
        sums[share->trait] += share->clicks;
        CHECK("order", !i || share[-1].trait < share->trait || share[-1].clicks >= share->clicks);
    }
    for (enum trait trait = 0; trait < TRAIT_COUNT; trait++)
        CHECK_NUMBER("sum", sums[trait], CLICKS);
    breakdown_free(&breakdown);
}
