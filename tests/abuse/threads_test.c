/* Random games with workers, and on two threads at once. The `threads` preset checks for races. */
#include "abuse/player.h"

#include <pthread.h>

static void a_game_repeats_with_any_number_of_workers(void **state) {
    (void)state;
    brz_world_def def = world_def_with_threads(3);
    Player player;
    assert_int_equal(play_game(&player, 1, &def), play_game(&player, 1, NULL));
}

static void *play_on_a_thread(void *seed_then_digest) {
    Player player;
    uint64_t *number = seed_then_digest;
    *number = play_game(&player, *number, NULL);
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
    assert_int_equal(numbers[0], play_game(&player, 2, NULL));
    assert_int_equal(numbers[1], play_game(&player, 3, NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_game_repeats_with_any_number_of_workers),
        cmocka_unit_test(worlds_on_two_threads_share_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
