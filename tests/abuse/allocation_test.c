/* The allocations of a short random game are failed in turn. BRZ_TEST_SEEDS gives the number of
 * games for each component; without it there is one, and only a sample of its allocations fails. */
#include "abuse/player.h"

#include <inttypes.h>

enum { STEPS = 6, SAMPLE = 40 };

typedef struct Outcome {
    size_t allocations;
    bool was_told; /* of a lack of memory, by a status or an event */
    uint64_t digest;
} Outcome;

static Outcome play(Move *move, uint64_t seed, size_t failing) {
    Ledger ledger = {.failing_call = failing};
    brz_world_def def = world_def_with_ledger(&ledger);
    Outcome outcome = {.was_told = true};
    Player player;
    if (start_playing(&player, seed, &def)) {
        for (int step = 0; step < STEPS; step++) {
            move(&player);
            move(&player);
            (step % 2 ? move : step == 4 ? move_snapshots : move_tools)(&player);
            advance(&player);
            validate_world(player.world);
        }
        advance(&player);
        outcome = (Outcome){ledger.calls, player.memory_errors > 0, digest_world(player.world)};
        stop_playing(&player);
    }
    assert_int_equal(ledger.live_blocks, 0);
    return outcome;
}

static void fail_each_allocation(Move *move) {
    uint64_t first = number_from_environment("BRZ_TEST_FIRST_SEED", 0);
    uint64_t count = number_from_environment("BRZ_TEST_SEEDS", 0);
    for (uint64_t seed = first; seed < first + count + (count == 0); seed++) {
        Outcome plain = play(move, seed, 0);
        print_message("seed %" PRIu64 ": %zu allocations\n", seed, plain.allocations);
        assert_false(plain.was_told);
        size_t stride = count > 0 ? 1 : 1 + plain.allocations / SAMPLE;
        for (size_t failing = 1; failing <= plain.allocations; failing += stride) {
            Outcome outcome = play(move, seed, failing);
            if (!outcome.was_told && outcome.digest != plain.digest) {
                fail_msg("allocation %zu changed the outcome, and no one was told", failing);
            }
        }
    }
}

static void bodies_survive(void **state) {
    (void)state;
    fail_each_allocation(move_bodies);
}

static void rigids_survive(void **state) {
    (void)state;
    fail_each_allocation(move_rigids);
}

static void structures_survive(void **state) {
    (void)state;
    fail_each_allocation(move_structures);
}

static void vehicles_survive(void **state) {
    (void)state;
    fail_each_allocation(move_vehicles);
}

static void props_survive(void **state) {
    (void)state;
    fail_each_allocation(move_props);
}

int main(int count, char **words) {
    if (count > 1) {
        cmocka_set_test_filter(words[1]);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bodies_survive),     cmocka_unit_test(rigids_survive),
        cmocka_unit_test(structures_survive), cmocka_unit_test(vehicles_survive),
        cmocka_unit_test(props_survive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
