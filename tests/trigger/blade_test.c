#include "support/rigids.h"

static brz_rigid add_post(brz_world *world, double x, bool can_be_cut) {
    brz_rigid_def def = box_def(world, v3(x, 0, 0), v3(0.4, 2, 0.4));
    def.demolition = BRZ_DEMOLITION_RUNTIME;
    def.slice_by_blade = can_be_cut;
    def.use_damage = true;
    def.depth = 0;
    def.safe_time = 0;
    return new_rigid(world, &def);
}

static brz_blade add_blade(brz_world *world, brz_blade_def def) {
    brz_blade blade;
    if (def.body.bits == 0) {
        def.pose.position = v3(-2, 0.5, 0);
    }
    assert_ok(world, brz_blade_create(world, &def, &blade));
    return blade;
}

static void move_to(brz_world *world, brz_blade blade, double x) {
    assert_ok(world, brz_blade_set_pose(world, blade, (brz_pose){{x, 0.5, 0}, {0, 0, 0, 1}}));
    run_for(world, 1.0 / 60);
}

static void a_blade_slices_once_on_entry_and_parts_the_halves(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid post = add_post(world, 0, true);
    brz_blade_def def = brz_blade_def_default();
    def.push = 0.04F;
    def.cooldown = 0;
    brz_blade blade = add_blade(world, def);
    move_to(world, blade, -0.8);
    assert_false(is_broken(world, post));
    for (int i = 0; i < 15; i++) {
        move_to(world, blade, -0.6 + 0.1 * i);
    }
    brz_event event;
    assert_int_equal(drain_events(world, BRZ_EVENT_SLICE, &event), 1);
    assert_int_equal(event.cause, BRZ_CAUSE_BLADE);
    assert_int_equal(event.source, blade.bits);
    for (uint32_t i = 0; i < 2; i++) {
        brz_rigid_state half = child_state(world, post, i);
        assert_near(half.volume, half.centre.y > 0.5 ? 0.08 : 0.24, 1e-5);
        assert_near(half.velocity.y, half.centre.y > 0.5 ? 0.03 : -0.01, 1e-4);
    }
    brz_world_destroy(world);
}

static void on_exit_it_waits_until_it_is_out_and_may_demolish(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid post = add_post(world, 0, true);
    brz_blade_def def = brz_blade_def_default();
    def.on_exit = true;
    def.action = BRZ_BLADE_DEMOLISH;
    brz_blade blade = add_blade(world, def);
    move_to(world, blade, 0);
    move_to(world, blade, 0.6);
    assert_false(is_broken(world, post));
    move_to(world, blade, 0.8);
    assert_int_equal(rigid_state(world, post).child_count, 15);
    brz_world_destroy(world);
}

static void a_fast_blade_misses_nothing_but_rests_for_its_cooldown(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid posts[] = {add_post(world, 0, true), add_post(world, 10, true),
                         add_post(world, 20, true)};
    brz_blade blade = add_blade(world, brz_blade_def_default());
    move_to(world, blade, 5);
    move_to(world, blade, 15);
    run_for(world, 0.2);
    move_to(world, blade, 25);
    assert_true(is_broken(world, posts[0]) && !is_broken(world, posts[1]) &&
                is_broken(world, posts[2]));
    brz_world_destroy(world);
}

static void what_it_cannot_cut_is_damaged_and_pushed_unless_masked(void **state) {
    (void)state;
    for (uint32_t mask = 0; mask <= 64; mask += 64) {
        brz_world *world = new_weightless_world();
        brz_rigid post = add_post(world, 0, false);
        brz_body plain = add_box(world, v3(2, 0.7, 0), v3(0.3, 0.3, 0.3), 5);
        brz_blade_def def = brz_blade_def_default();
        def.damage = 30;
        def.push = 2;
        def.mask = mask;
        move_to(world, add_blade(world, def), 5);
        assert_false(is_broken(world, post));
        assert_near(rigid_state(world, post).damage, mask ? 0 : 30, 0);
        assert_near(body_state(world, plain).velocity.y, mask ? 0 : 1, 1e-5);
        brz_world_destroy(world);
    }
}

static void a_body_carries_a_blade_with_a_box_or_its_own_shape(void **state) {
    (void)state;
    for (int own_shape = 0; own_shape < 2; own_shape++) {
        brz_world *world = new_weightless_world();
        brz_rigid post = add_post(world, 0, true);
        brz_blade_def def = brz_blade_def_default();
        def.body = add_ball(world, v3(-2, 0, own_shape ? 0 : 0.6), 0.1, 1, v3(3, 0, 0));
        assert_ok(world, brz_body_set_filter(world, def.body, 64, 0));
        def.normal = (brz_vec3){0, 0, 1};
        def.pose.position.z = own_shape ? 0.1 : -0.5;
        if (own_shape) {
            def.half_extents = (brz_vec3){0, 0, 0};
        }
        add_blade(world, def);
        run_for(world, 1);
        assert_int_equal(rigid_state(world, post).child_count, 2);
        assert_near(smaller(child_state(world, post, 0).volume, child_state(world, post, 1).volume),
                    0.08, 1e-5);
        brz_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_blade_slices_once_on_entry_and_parts_the_halves),
        cmocka_unit_test(on_exit_it_waits_until_it_is_out_and_may_demolish),
        cmocka_unit_test(a_fast_blade_misses_nothing_but_rests_for_its_cooldown),
        cmocka_unit_test(what_it_cannot_cut_is_damaged_and_pushed_unless_masked),
        cmocka_unit_test(a_body_carries_a_blade_with_a_box_or_its_own_shape),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
