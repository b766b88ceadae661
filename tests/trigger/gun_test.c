#include "support/rigids.h"

static const Vec3 along_x = {1, 0, 0};

static brz_shot fire(brz_world *world, const brz_gun_def *def, Vec3 origin) {
    brz_gun gun;
    brz_shot shot;
    assert_ok(world, brz_gun_create(world, def, &gun));
    assert_ok(world, brz_gun_fire(world, gun, origin, along_x, &shot));
    return shot;
}

static brz_rigid add_target(brz_world *world, Vec3 position, float max_damage) {
    brz_rigid_def def = cube_def(world, position);
    def.use_damage = true;
    def.max_damage = max_damage;
    return new_rigid(world, &def);
}

static void a_shot_tells_what_it_hit_and_pushes_a_plain_body(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_gun_def def = brz_gun_def_default();
    def.ignored = add_box(world, v3(2, 0, 0), v3(0.5, 0.5, 0.5), 1);
    brz_body box = add_box(world, v3(10, 0, 0), v3(0.5, 0.5, 0.5), 10);
    def.range = 9.4F;
    assert_false(fire(world, &def, v3(0, 0, 0)).has_hit);
    def.range = 9.6F;
    def.mask = 64;
    assert_false(fire(world, &def, v3(0, 0, 0)).has_hit);
    def.mask = 0;
    brz_shot shot = fire(world, &def, v3(0, 0.3, 0));
    assert_int_equal(shot.body.bits, box.bits);
    assert_near_vector(shot.point, v3(9.5, 0.3, 0), 1e-3);
    assert_near_vector(shot.normal, v3(-1, 0, 0), 1e-3);
    assert_near_vector(body_state(world, box).velocity, v3(2, 0, 0), 1e-5);
    assert_near(body_state(world, box).angular_velocity.z, -20 * 0.3 / (10.0 / 6), 1e-2);
    def.max_speed = 0.5F;
    fire(world, &def, v3(0, 0, 0));
    assert_near(body_state(world, box).velocity.x, 2.5, 1e-5);
    assert_int_equal(drain_events(world, BRZ_EVENT_SHOT, NULL), 4);
    brz_world_destroy(world);
}

static void damage_falls_off_over_the_radius(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid struck = add_target(world, v3(5, 0, 0), 500);
    brz_rigid near = add_target(world, v3(5, 2, 0), 500);
    brz_rigid far = add_target(world, v3(5, -3, 0), 500);
    brz_gun_def def = brz_gun_def_default();
    def.radius = 2;
    def.damage = 80;
    assert_int_equal(fire(world, &def, v3(0, 0, 0)).rigid.bits, struck.bits);
    assert_near(rigid_state(world, struck).damage, 80, 0);
    assert_near(rigid_state(world, near).damage, 20, 1);
    assert_near(rigid_state(world, far).damage, 0, 0);
    assert_near(totals_of(world, (brz_body){0}).momentum.x, 20, 1e-3);
    brz_world_destroy(world);
}

static void the_pieces_that_a_shot_makes_get_its_impulse(void **state) {
    (void)state;
    for (int waits = 0; waits < 2; waits++) {
        brz_world *world = new_weightless_world();
        brz_rigid_def target = cube_def(world, v3(5, 0, 0));
        target.simulation = BRZ_SIMULATION_STATIC;
        target.use_damage = true;
        target.caching = waits ? BRZ_CACHING_BY_STEPS : BRZ_CACHING_OFF;
        new_rigid(world, &target);
        fire(world, NULL, v3(0, 0, 0));
        run_for(world, 0.1);
        brz_event event;
        assert_int_equal(drain_events(world, BRZ_EVENT_DEMOLITION, &event), 1);
        assert_int_equal(event.cause, BRZ_CAUSE_GUN);
        assert_near_vector(event.point, v3(4.5, 0, 0), 1e-3);
        assert_near(totals_of(world, (brz_body){0}).momentum.x, 20, 0.01);
        brz_world_destroy(world);
    }
}

static void a_shot_activates_only_if_both_agree(void **state) {
    (void)state;
    for (brz_bool choice = 0; choice < 4; choice++) {
        brz_world *world = new_weightless_world();
        brz_rigid_def target = box_def(world, v3(5, 0, 0), v3(1, 1, 1));
        target.simulation = BRZ_SIMULATION_KINEMATIC;
        target.activate_by_impact = choice & 1;
        brz_rigid rigid = new_rigid(world, &target);
        brz_gun_def def = brz_gun_def_default();
        def.activates = choice >> 1;
        fire(world, &def, v3(0, 0, 0));
        assert_near(rigid_state(world, rigid).velocity.x, choice == 3 ? 20 / CONCRETE_DENSITY : 0,
                    1e-6);
        brz_world_destroy(world);
    }
}

static void a_burst_keeps_its_interval_its_spread_and_a_new_aim(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_gun_def def = brz_gun_def_default();
    def.rounds = 30;
    def.interval = 0.05F;
    def.spread = 0.1F;
    brz_gun gun;
    assert_ok(world, brz_gun_create(world, &def, &gun));
    assert_ok(world, brz_gun_fire(world, gun, v3(0, 0, 0), along_x, NULL));
    assert_ok(world, brz_gun_aim(world, gun, v3(0, 0, 0), v3(0, 0, 7)));
    run_for(world, 3);
    double widest = 0;
    for (int i = 0; i < 30; i++) {
        const brz_event *event = brz_world_poll_event(world);
        assert_near(event->time, 0.05 * i, 1e-6);
        widest = larger(widest, acos((i == 0 ? event->point.x : event->point.z) / 100));
    }
    assert_null(brz_world_poll_event(world));
    assert_between(widest, 0.08, 0.1);
    assert_fails(world, brz_gun_fire(world, gun, v3(0, 0, 0), v3(0, 0, 0), NULL),
                 BRZ_ERROR_ARGUMENT, "direction");
    assert_ok(world, brz_gun_destroy(world, gun));
    assert_fails(world, brz_gun_aim(world, gun, v3(0, 0, 0), along_x), BRZ_ERROR_HANDLE, "stale");
    brz_world_destroy(world);
}

static void the_seed_decides_the_spread_and_events_carry_the_user_data(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_gun_def def = brz_gun_def_default();
    def.spread = 0.1F;
    def.user_data = &def;
    Vec3 first = fire(world, &def, v3(0, 0, 0)).point;
    assert_near_vector(fire(world, &def, v3(0, 0, 0)).point, first, 0);
    def.seed = 1;
    assert_true(v3_distance(fire(world, &def, v3(0, 0, 0)).point, first) > 0.1);
    brz_event event = {0};
    drain_events(world, BRZ_EVENT_SHOT, &event);
    assert_ptr_equal(event.user_data, &def);
    brz_world_destroy(world);
}

static void pieces_that_waited_keep_to_the_speed_limit(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid_def target = cube_def(world, v3(5, 0, 0));
    target.simulation = BRZ_SIMULATION_STATIC;
    target.use_damage = true;
    target.caching = BRZ_CACHING_BY_STEPS;
    target.piece_collider = BRZ_COLLIDER_NONE;
    new_rigid(world, &target);
    brz_gun_def def = brz_gun_def_default();
    def.impulse = 1e6F;
    def.max_speed = 2;
    fire(world, &def, v3(0, 0, 0));
    run_for(world, 0.1);
    assert_near(totals_of(world, (brz_body){0}).top_speed, 2, 1e-4);
    brz_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shot_tells_what_it_hit_and_pushes_a_plain_body),
        cmocka_unit_test(damage_falls_off_over_the_radius),
        cmocka_unit_test(the_pieces_that_a_shot_makes_get_its_impulse),
        cmocka_unit_test(a_shot_activates_only_if_both_agree),
        cmocka_unit_test(a_burst_keeps_its_interval_its_spread_and_a_new_aim),
        cmocka_unit_test(the_seed_decides_the_spread_and_events_carry_the_user_data),
        cmocka_unit_test(pieces_that_waited_keep_to_the_speed_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
