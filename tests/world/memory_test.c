/* What a step allocates, and what is left when an allocation fails. */
#include "support/rigids.h"

static void a_step_in_which_nothing_breaks_allocates_nothing(void **state) {
    (void)state;
    Ledger ledger = {0};
    brz_world_def world_def = world_def_with_ledger(&ledger);
    brz_world *world = new_bullet_world(&world_def);
    add_floor(world);
    brz_rigid_def def = cube_def(world, v3(0, 4, 0));
    brz_rigid cube = new_rigid(world, &def);
    def.pose.position = v3(9, 0.5, 0);
    new_rigid(world, &def);
    run_for(world, 1.2);
    assert_true(is_broken(world, cube));
    size_t calls = ledger.calls;
    run_for(world, 3);
    assert_int_equal(ledger.calls, calls);
    brz_world_destroy(world);
}

static void allow(brz_status status) {
    assert_true(status == BRZ_OK || status == BRZ_ERROR_MEMORY || status == BRZ_ERROR_HANDLE ||
                status == BRZ_ERROR_STATE);
}

/* Returns how many allocations it tried. */
static size_t play_with_failure(brz_demolition demolition, size_t failing) {
    Ledger ledger = {0};
    brz_world_def world_def = world_def_with_ledger(&ledger);
    brz_world *world = new_bullet_world(&world_def);
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.amount = 4;
    brz_rigid_def def = cube_def(world, v3(0, 0, 0));
    def.demolition = demolition;
    def.fracture = &fracture;
    def.use_damage = true;
    def.fade = BRZ_FADE_SCALE_DOWN;
    def.lifetime = def.lifetime_variation = 0;
    add_ball(world, v3(-1, 0, 0), 0.2, 500, v3(30, 0, 0));
    size_t start = ledger.calls;
    ledger.failing_call = failing > 0 ? start + failing : 0;

    brz_rigid cube = {0};
    brz_bomb bomb = {0};
    allow(brz_rigid_create(world, &def, &cube));
    run_for(world, 0.1);
    allow(brz_rigid_reset(world, cube, BRZ_RESET_ALL));
    allow(brz_bomb_create(world, NULL, &bomb));
    allow(brz_bomb_explode(world, bomb));
    run_for(world, 0.05);
    if (cube.bits != 0) {
        assert_near(totals_of(world, (brz_body){0}).mass, CONCRETE_DENSITY, 0.01);
    }
    size_t calls = ledger.calls - start;
    brz_world_destroy(world);
    assert_int_equal(ledger.live_blocks, 0);
    return calls;
}

static void each_failed_allocation_leaves_the_mass_and_no_leak(void **state) {
    (void)state;
    const brz_demolition types[] = {BRZ_DEMOLITION_RUNTIME, BRZ_DEMOLITION_PREFRAGMENT};
    for (int i = 0; i < 2; i++) {
        for (size_t failing = play_with_failure(types[i], 0); failing > 0; failing--) {
            play_with_failure(types[i], failing);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_in_which_nothing_breaks_allocates_nothing),
        cmocka_unit_test(each_failed_allocation_leaves_the_mass_and_no_leak),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
