/* Seeded random calls. BRZ_TEST_SEEDS gives the number of games, and BRZ_TEST_FIRST_SEED the first
 * of them. */
#include "abuse/player.h"

#include <inttypes.h>

static void random_calls_leave_the_world_sound_and_no_leak(void **state) {
    (void)state;
    uint64_t first = number_from_environment("BRZ_TEST_FIRST_SEED", 0);
    uint64_t calls = 0;
    uint64_t refusals = 0;
    for (uint64_t seed = first; seed < first + number_from_environment("BRZ_TEST_SEEDS", 8);
         seed++) {
        print_message("seed %" PRIu64 "\n", seed);
        Ledger ledger = {0};
        brz_world_def def = world_def_with_ledger(&ledger);
        Player player;
        play_game(&player, seed, &def);
        assert_int_equal(ledger.live_blocks, 0);
        calls += player.calls;
        refusals += player.refusals;
    }
    print_message("%" PRIu64 " calls, %" PRIu64 " refused\n", calls, refusals);
    assert_between((double)refusals / (double)calls, 0.02, 0.7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_calls_leave_the_world_sound_and_no_leak),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
