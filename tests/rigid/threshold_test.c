/* When a collision breaks a Rigid. Concrete needs 7 m/s, and a cubic metre of it 120 J. */
#include "support/rigids.h"

typedef struct Trial {
    double speed, mass, hertz;
    float solidity, world_solidity;
    bool has_ccd;
    brz_preset preset;
} Trial;

static Trial trial_at(double speed) {
    return (Trial){.speed = speed, .mass = 500, .hertz = 60, .solidity = 1, .world_solidity = 1};
}

static bool breaks(Trial trial) {
    brz_world *world = new_weightless_world();
    brz_limits_def limits = brz_limits_def_default();
    limits.solidity = trial.world_solidity;
    assert_ok(world, brz_world_set_limits(world, &limits));
    brz_rigid_def def = cube_def(world, v3(0, 0, 0));
    def.simulation = BRZ_SIMULATION_STATIC;
    def.solidity = trial.solidity;
    def.material = brz_material_preset(world, trial.preset);
    brz_rigid cube = new_rigid(world, &def);
    brz_bullet_body_def ball =
        body_def_at(ball_shape(world, 0.1), v3(-0.6 - 0.107 * trial.speed, 0, 0), trial.mass);
    ball.velocity = v3(trial.speed, 0, 0);
    ball.ccd_radius = trial.has_ccd ? 0.08F : 0;
    add_body(world, &ball);
    run_at(world, 0.3, trial.hertz);
    bool result = is_broken(world, cube);
    brz_world_destroy(world);
    return result;
}

static void the_break_speed_decides_alike_at_every_rate_and_with_ccd(void **state) {
    (void)state;
    const double rates[] = {30, 60, 240};
    for (int i = 0; i < 6; i++) {
        Trial trial = trial_at(6.49);
        trial.hertz = rates[i / 2];
        trial.has_ccd = i % 2;
        assert_false(breaks(trial));
        trial.speed = 7.51;
        assert_true(breaks(trial));
    }
}

static void a_crumb_does_not_fell_a_wall(void **state) {
    (void)state;
    Trial trial = trial_at(20);
    trial.mass = 0.57; /* 114 J */
    assert_false(breaks(trial));
    trial.mass = 0.63; /* 126 J */
    assert_true(breaks(trial));
}

static void both_solidities_multiply_both_thresholds(void **state) {
    (void)state;
    Trial trial = trial_at(20.4);
    trial.solidity = 2;
    trial.world_solidity = 1.5F;
    assert_false(breaks(trial));
    trial.speed = 21.6;
    assert_true(breaks(trial));
    trial.mass = 1.5; /* 350 J of the 360 */
    assert_false(breaks(trial));
}

static void solidity_zero_breaks_at_the_first_touch(void **state) {
    (void)state;
    Trial trial = trial_at(0.05);
    trial.solidity = 0;
    assert_true(breaks(trial));
}

static void the_material_decides(void **state) {
    (void)state;
    Trial trial = trial_at(3.1);
    trial.preset = BRZ_PRESET_GLASS;
    assert_true(breaks(trial));
    trial = trial_at(50);
    trial.preset = BRZ_PRESET_HEAVY_METAL;
    trial.solidity = 0;
    assert_false(breaks(trial));
}

static void resting_sliding_and_rolling_break_nothing(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    brz_rigid_def def = box_def(world, v3(0, -0.5, 0), v3(100, 1, 10));
    def.simulation = BRZ_SIMULATION_STATIC;
    def.demolition = BRZ_DEMOLITION_RUNTIME;
    def.material = brz_material_preset(world, BRZ_PRESET_ICE);
    brz_rigid rink = new_rigid(world, &def);
    add_box(world, v3(0, 0.5, -3), v3(0.5, 0.5, 0.5), 50000);
    brz_body sled = add_box(world, v3(-40, 0.25, 0), v3(1, 0.25, 0.5), 2000);
    assert_ok(world, brz_body_set_velocity(world, sled, v3(30, 0, 0), v3(0, 0, 0)));
    add_ball(world, v3(-40, 0.5, 3), 0.5, 2000, v3(30, 0, 0));
    run_for(world, 2);
    assert_false(is_broken(world, rink));
    assert_between(body_state(world, sled).pose.position.x, 0, 25);
    brz_world_destroy(world);
}

static void two_rigids_that_collide_both_break(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid_def def = cube_def(world, v3(-1, 0, 0));
    def.velocity.x = 6;
    brz_rigid left = new_rigid(world, &def);
    def.pose.position.x = 1;
    def.velocity.x = -6;
    brz_rigid right = new_rigid(world, &def);
    Totals before = totals_of(world, (brz_body){0});
    run_for(world, 0.5);
    assert_true(is_broken(world, left) && is_broken(world, right));
    Totals after = totals_of(world, (brz_body){0});
    assert_near_vector(after.momentum, v3(0, 0, 0), 1e-3 * 6 * CONCRETE_DENSITY);
    assert_between(after.kinetic, 0, before.kinetic);
    brz_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_break_speed_decides_alike_at_every_rate_and_with_ccd),
        cmocka_unit_test(a_crumb_does_not_fell_a_wall),
        cmocka_unit_test(both_solidities_multiply_both_thresholds),
        cmocka_unit_test(solidity_zero_breaks_at_the_first_touch),
        cmocka_unit_test(the_material_decides),
        cmocka_unit_test(resting_sliding_and_rolling_break_nothing),
        cmocka_unit_test(two_rigids_that_collide_both_break),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
