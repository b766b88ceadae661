/* The yard has one of everything. It is saved while all of that is happening. */
#include "support/likeness.h"
#include "support/snapshots.h"
#include "support/structure_check.h"
#include "support/yard.h"

#include <stdlib.h>

static Yard new_yard(brz_role role) {
    return build_yard(new_bullet_world(NULL), role);
}

static void play_steps(const Yard *yard, uint32_t from, uint32_t to) {
    for (uint32_t step = from; step < to; step++) {
        play_yard(yard, step);
        run_for(yard->world, 1.0 / 60);
    }
}

static void copy_world(brz_world *from, brz_world *to) {
    Saved saved = save_world(from);
    load_world(to, saved);
    assert_saves_as(to, saved);
    assert_same_state(from, to);
    assert_sound_structures(to);
    free(saved.bytes);
}

/* The copy goes on by itself in between, so each load has something else to replace. */
static void each_moment_comes_back_as_it_was_saved(void **state) {
    (void)state;
    Yard yard = new_yard(BRZ_ROLE_ALONE);
    Yard copy = new_yard(BRZ_ROLE_ALONE);
    for (uint32_t step = 0; step < YARD_STEPS; step++) {
        play_yard(&yard, step);
        if (step < 10 || step % 5 == 0) {
            copy_world(yard.world, copy.world);
        }
        run_for(yard.world, 1.0 / 60);
        run_for(copy.world, 1.0 / 60);
    }
    brz_world_destroy(yard.world);
    brz_world_destroy(copy.world);
}

static void saving_does_not_change_a_run(void **state) {
    (void)state;
    Yard saved = new_yard(BRZ_ROLE_ALONE);
    Yard left_alone = new_yard(BRZ_ROLE_ALONE);
    for (uint32_t step = 0; step < 45; step += 3) {
        play_steps(&saved, step, step + 3);
        free(save_world(saved.world).bytes);
    }
    play_steps(&left_alone, 0, 45);
    assert_same_state(left_alone.world, saved.world);
    brz_world_destroy(saved.world);
    brz_world_destroy(left_alone.world);
}

/* One world goes back to its own past, one has the level and no past, and one has nothing. */
static void loads_run_on_alike_whatever_they_replace(void **state) {
    (void)state;
    Yard used = new_yard(BRZ_ROLE_ALONE);
    Yard fresh = new_yard(BRZ_ROLE_ALONE);
    brz_world *empty = new_bullet_world(NULL);
    play_steps(&used, 0, 16);
    Saved saved = save_world(used.world);
    play_steps(&used, 16, 60);
    brz_world *const worlds[] = {used.world, fresh.world, empty};
    for (size_t i = 0; i < 3; i++) {
        load_world(worlds[i], saved);
        run_for(worlds[i], 0.2);
    }
    assert_same_state(fresh.world, used.world);
    assert_same_state(fresh.world, empty);
    play_steps(&used, 28, YARD_STEPS);
    play_steps(&fresh, 28, YARD_STEPS);
    free(saved.bytes);
    saved = save_world(fresh.world);
    assert_saves_as(used.world, saved);
    free(saved.bytes);
    for (size_t i = 0; i < 3; i++) {
        brz_world_destroy(worlds[i]);
    }
}

static void pass_records(brz_world *authority, brz_world *follower) {
    size_t size = 0;
    for (const void *record; (record = brz_world_poll_record(authority, &size, NULL));) {
        assert_ok(follower, brz_world_apply_record(follower, record, size));
    }
}

/* The records from before the snapshot reach it too, as repeats. */
static void a_late_joiner_takes_a_snapshot_and_then_records(void **state) {
    (void)state;
    Yard authority = new_yard(BRZ_ROLE_AUTHORITY);
    Yard joiner = new_yard(BRZ_ROLE_FOLLOWER);
    play_steps(&authority, 0, 16);
    uint64_t missed = replication_of(authority.world).next_record;
    assert_true(missed > 10);
    copy_world(authority.world, joiner.world);
    assert_int_equal(replication_of(joiner.world).role, BRZ_ROLE_FOLLOWER);
    assert_int_equal(replication_of(joiner.world).next_record, missed);
    for (uint32_t step = 16; step < YARD_STEPS; step++) {
        play_steps(&authority, step, step + 1);
        pass_records(authority.world, joiner.world);
        run_for(joiner.world, 1.0 / 60);
    }
    run_for(authority.world, 0.2);
    pass_records(authority.world, joiner.world);
    run_for(joiner.world, 0.2);
    assert_int_equal(replication_of(joiner.world).repeats, missed);
    assert_same_shapes(authority.world, joiner.world);
    brz_world_destroy(authority.world);
    brz_world_destroy(joiner.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_moment_comes_back_as_it_was_saved),
        cmocka_unit_test(saving_does_not_change_a_run),
        cmocka_unit_test(loads_run_on_alike_whatever_they_replace),
        cmocka_unit_test(a_late_joiner_takes_a_snapshot_and_then_records)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
