/* Seeded random calls. BRZ_TEST_SEEDS gives the number of games, and BRZ_TEST_FIRST_SEED the first
 * of them. */
#include "abuse/player.h"

#include <inttypes.h>
#include <pthread.h>

enum { STEPS = 60, MOVES_A_STEP = 3 };

/* Returns a digest of the end. */
static uint64_t play(Player *player, uint64_t seed, const brz_world_def *def) {
    assert_true(start_playing(player, seed, def));
    for (int step = 0; step < STEPS; step++) {
        for (int i = 0; i < MOVES_A_STEP; i++) {
            make_any_move(player);
            validate_world(player->world);
        }
        advance(player);
        validate_world(player->world);
    }
    uint64_t digest = digest_world(player->world);
    stop_playing(player);
    return digest;
}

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
        play(&player, seed, &def);
        assert_int_equal(ledger.live_blocks, 0);
        calls += player.calls;
        refusals += player.refusals;
    }
    print_message("%" PRIu64 " calls, %" PRIu64 " refused\n", calls, refusals);
    assert_between((double)refusals / (double)calls, 0.02, 0.7);
}

static void a_game_repeats_with_any_number_of_workers(void **state) {
    (void)state;
    brz_world_def def = world_def_with_threads(3);
    Player player;
    for (uint64_t seed = 0; seed < 2; seed++) {
        assert_int_equal(play(&player, seed, &def), play(&player, seed, NULL));
    }
}

static void *play_on_a_thread(void *seed_then_digest) {
    Player player;
    uint64_t *number = seed_then_digest;
    *number = play(&player, *number, NULL);
    return NULL;
}

static void worlds_on_two_threads_share_nothing(void **state) {
    (void)state;
    uint64_t numbers[2] = {2, 3};
    pthread_t threads[2];
    for (int i = 0; i < 2; i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, play_on_a_thread, &numbers[i]), 0);
    }
    for (int i = 0; i < 2; i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    }
    Player player;
    assert_int_equal(numbers[0], play(&player, 2, NULL));
    assert_int_equal(numbers[1], play(&player, 3, NULL));
}

int main(int count, char **words) {
    if (count > 1) {
        cmocka_set_test_filter(words[1]);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_calls_leave_the_world_sound_and_no_leak),
        cmocka_unit_test(a_game_repeats_with_any_number_of_workers),
        cmocka_unit_test(worlds_on_two_threads_share_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
