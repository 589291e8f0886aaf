#include "service/recovery.h"
#include "unit.h"

TEST(a_restore_skips_the_codes_that_may_have_been_handed_out_and_leaves_room)
{
    static const struct {
        const char *name;
        int length;
        usec elapsed;
        bool enough;
        uint64_t least;
    } cases[] = {
        {"at once", 8, 0, true, 100000000},
        {"a clock that is behind", 8, -DAY, true, 100000000},
        {"after a day", 8, DAY, true, 8640000000},
        {"after ten years", 8, 3650 * DAY, true, 31536000000000},
        {"short codes after an hour", 6, HOUR, true, 360000000},
        {"short codes after a month", 6, 30 * DAY, false, 14000000000},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bool enough;
        uint64_t unused = permutation_capacity(cases[i].length);
        uint64_t jump = recovery_code_jump(unused, cases[i].elapsed, &enough);
        CHECK_NUMBER(cases[i].name, enough, cases[i].enough);
        CHECK(cases[i].name, jump >= cases[i].least && jump <= unused / 2);
    }
    CHECK_NUMBER("none left", recovery_code_jump(0, DAY, &(bool){false}), 0);
}
