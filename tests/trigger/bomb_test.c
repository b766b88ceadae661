#include "support/rigids.h"

static brz_bomb explode(brz_world *world, const brz_bomb_def *def) {
    brz_bomb bomb;
    assert_ok(world, brz_bomb_create(world, def, &bomb));
    assert_ok(world, brz_bomb_explode(world, bomb));
    return bomb;
}

/* A cube of 1 m and 1,500 kg shows 1.5 m^2, so the default bomb gives it 3 m/s at full strength. */
static brz_body add_crate(brz_world *world, Vec3 position) {
    return add_box(world, position, v3(0.5, 0.5, 0.5), 1500);
}

static void impulse_and_damage_follow_the_falloff(void **state) {
    (void)state;
    const double strengths[] = {1, 0.4, 0.16};
    for (brz_falloff falloff = BRZ_FALLOFF_NONE; falloff <= BRZ_FALLOFF_QUADRATIC; falloff++) {
        brz_world *world = new_weightless_world();
        brz_body near = add_crate(world, v3(13.5, 0, 0));
        brz_body far = add_crate(world, v3(10, 5.6, 0));
        brz_rigid_def target = box_def(world, v3(6.5, 0, 0), v3(1, 1, 1));
        target.use_damage = true;
        brz_rigid rigid = new_rigid(world, &target);
        brz_bomb_def def = brz_bomb_def_default();
        def.position.x = 10;
        def.falloff = falloff;
        def.damage = 50;
        explode(world, &def);
        assert_near_vector(body_state(world, near).velocity, v3(3 * strengths[falloff], 0, 0),
                           0.01);
        assert_near_vector(body_state(world, far).velocity, v3(0, 0, 0), 0);
        assert_near(rigid_state(world, rigid).damage, 50 * strengths[falloff], 0.1);
        brz_world_destroy(world);
    }
}

static void variation_spin_speed_limit_and_mask_apply(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_body crates[20];
    for (int i = 0; i < 20; i++) {
        crates[i] = add_crate(world, v3(2 * i - 19, 3, 0));
    }
    brz_body feather = add_box(world, v3(0, -3, 0), v3(0.5, 0.5, 0.5), 0.1);
    brz_bomb_def def = brz_bomb_def_default();
    def.range = 50;
    def.falloff = BRZ_FALLOFF_NONE;
    def.variation = 0.5F;
    def.spin = 4;
    def.max_speed = 12;
    def.mask = 64;
    explode(world, &def);
    assert_near(body_state(world, feather).velocity.y, 0, 0);
    def.mask = 0;
    explode(world, &def);
    assert_near(body_state(world, feather).velocity.y, -12, 1e-4);
    Box seen = box_empty();
    for (int i = 0; i < 20; i++) {
        brz_body_state crate = body_state(world, crates[i]);
        seen =
            box_include(seen, v3(v3_length(crate.velocity), v3_length(crate.angular_velocity), 0));
    }
    assert_between(seen.low.x, 1.5, 2.2);
    assert_between(seen.high.x, 3.8, 4.5);
    assert_between(seen.high.y, 3, 4);
    brz_world_destroy(world);
}

static void an_obstacle_shields_only_when_asked(void **state) {
    (void)state;
    for (brz_bool shielding = 0; shielding < 2; shielding++) {
        brz_world *world = new_weightless_world();
        add_box(world, v3(1, 0, 0), v3(0.1, 3, 3), 0);
        brz_body behind = add_crate(world, v3(3, 0, 0));
        brz_body open = add_crate(world, v3(-3, 0, 0));
        brz_bomb_def def = brz_bomb_def_default();
        def.shielding = shielding;
        explode(world, &def);
        assert_near(body_state(world, behind).velocity.x, shielding ? 0 : 1.5, 0.01);
        assert_near(body_state(world, open).velocity.x, -1.5, 0.01);
        brz_world_destroy(world);
    }
}

static void a_carried_bomb_goes_off_after_its_delay_and_activates(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid_def target = box_def(world, v3(20, 3, 0), v3(1, 1, 1));
    target.simulation = BRZ_SIMULATION_KINEMATIC;
    target.activate_by_impact = true;
    brz_rigid rigid = new_rigid(world, &target);
    brz_bomb_def def = brz_bomb_def_default();
    def.body = add_ball(world, v3(0, 0, 0), 0.1, 1, v3(10, 0, 0));
    def.delay = 2;
    brz_bomb bomb = explode(world, &def);
    assert_ok(world, brz_bomb_set_position(world, bomb, v3(0, 1, 0)));
    assert_fails(world, brz_bomb_explode(world, bomb), BRZ_ERROR_STATE, "delay");
    run_for(world, 2.1);
    brz_event event;
    assert_int_equal(drain_events(world, BRZ_EVENT_EXPLOSION, &event), 1);
    assert_near(event.time, 2, 1e-6);
    assert_near_vector(event.point, v3(20, 1, 0), 1e-3);
    assert_near(rigid_state(world, rigid).velocity.y, 3000 * 1.5 * 0.7 / CONCRETE_DENSITY, 0.01);
    brz_world_destroy(world);
}

static void the_pieces_that_it_makes_fly_outward(void **state) {
    (void)state;
    for (int waits = 0; waits < 2; waits++) {
        brz_world *world = new_weightless_world();
        brz_rigid_def target = cube_def(world, v3(1.5, 0, 0));
        target.simulation = BRZ_SIMULATION_STATIC;
        target.use_damage = true;
        target.max_damage = 50;
        target.caching = waits ? BRZ_CACHING_BY_STEPS : BRZ_CACHING_OFF;
        brz_rigid cube = new_rigid(world, &target);
        brz_bomb_def def = brz_bomb_def_default();
        def.shielding = true;
        explode(world, &def);
        run_for(world, 0.05 * waits);
        assert_int_equal(rigid_state(world, cube).child_count, 15);
        for (uint32_t i = 0; i < 15; i++) {
            assert_between(child_state(world, cube, i).velocity.x, 0.5, 30);
        }
        brz_world_destroy(world);
    }
}

static void pieces_that_waited_keep_to_the_speed_limit(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid_def target = cube_def(world, v3(1.5, 0, 0));
    target.simulation = BRZ_SIMULATION_STATIC;
    target.use_damage = true;
    target.max_damage = 1;
    target.caching = BRZ_CACHING_BY_STEPS;
    target.piece_collider = BRZ_COLLIDER_NONE;
    new_rigid(world, &target);
    brz_bomb_def def = brz_bomb_def_default();
    def.impulse = 1e6F;
    def.max_speed = 2;
    explode(world, &def);
    run_for(world, 0.1);
    assert_near(totals_of(world, (brz_body){0}).top_speed, 2, 1e-4);
    brz_world_destroy(world);
}

static void it_activates_only_if_both_agree_and_names_itself(void **state) {
    (void)state;
    for (brz_bool choice = 0; choice < 4; choice++) {
        brz_world *world = new_weightless_world();
        brz_rigid_def target = box_def(world, v3(2, 0, 0), v3(1, 1, 1));
        target.simulation = BRZ_SIMULATION_KINEMATIC;
        target.activate_by_impact = choice & 1;
        brz_rigid rigid = new_rigid(world, &target);
        brz_bomb_def def = brz_bomb_def_default();
        def.activates = choice >> 1;
        def.user_data = &def;
        brz_bomb bomb = explode(world, &def);
        assert_int_equal(rigid_state(world, rigid).simulation == BRZ_SIMULATION_DYNAMIC,
                         choice == 3);
        brz_event event = {0};
        assert_int_equal(drain_events(world, BRZ_EVENT_EXPLOSION, &event), 1);
        assert_true(event.source == bomb.bits && event.user_data == &def);
        brz_world_destroy(world);
    }
}

static void the_seed_decides_the_variation(void **state) {
    (void)state;
    double speeds[3];
    for (uint32_t i = 0; i < 3; i++) {
        brz_world *world = new_weightless_world();
        brz_body crate = add_crate(world, v3(2, 0, 0));
        brz_bomb_def def = brz_bomb_def_default();
        def.variation = 0.5F;
        def.seed = i % 2;
        explode(world, &def);
        speeds[i] = body_state(world, crate).velocity.x;
        brz_world_destroy(world);
    }
    assert_true(speeds[0] == speeds[2] && speeds[0] != speeds[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(impulse_and_damage_follow_the_falloff),
        cmocka_unit_test(variation_spin_speed_limit_and_mask_apply),
        cmocka_unit_test(an_obstacle_shields_only_when_asked),
        cmocka_unit_test(a_carried_bomb_goes_off_after_its_delay_and_activates),
        cmocka_unit_test(the_pieces_that_it_makes_fly_outward),
        cmocka_unit_test(pieces_that_waited_keep_to_the_speed_limit),
        cmocka_unit_test(it_activates_only_if_both_agree_and_names_itself),
        cmocka_unit_test(the_seed_decides_the_variation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
