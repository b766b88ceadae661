/* Local damage in what moves. */
#include "local/walls.h"

static brz_rigid add_plank(brz_world *world, Vec3 velocity, Vec3 spin) {
    brz_rigid_def def = wall_def(world, v3(0, 0, 0.05), v3(3, 0.6, 0.1), BRZ_PRESET_CONCRETE);
    def.simulation = BRZ_SIMULATION_DYNAMIC;
    def.velocity = velocity;
    def.angular_velocity = spin;
    return new_rigid(world, &def);
}

static void it_loses_mass_where_it_is_hit(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid plank = add_plank(world, v3(0, 0, 0), v3(0, 0, 0));
    assert_ok(world, brz_rigid_demolish_region(world, plank, v3(1.4, 0.25, 0), 0.3F));
    brz_rigid_state after = rigid_state(world, plank);
    SolidCheck drawn = check_drawing(world, plank);
    brz_body_state body = body_state(world, after.body);
    assert_true(after.centre.x < -0.05);
    assert_near(body.mass, CONCRETE_DENSITY * drawn.volume, 0.5);
    assert_near_vector(body.pose.position, v3_add(drawn.centre, v3(0, 0, 0.05)), 1e-3);
    assert_near_vector(after.pose.position, v3(0, 0, 0.05), 1e-5);
    brz_world_destroy(world);
}

static void it_parts_when_it_is_cut_through_and_both_momenta_are_kept(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid plank = add_plank(world, v3(1, 2, 3), v3(0.5, -1, 2));
    Totals before = totals_of(world, (brz_body){0});
    assert_ok(world, brz_rigid_demolish_region(world, plank, v3(0.5, 0, 0), 0.35F));
    double crumbs = CONCRETE_DENSITY * drain_crumbs(world);
    Totals after = totals_of(world, (brz_body){0});
    assert_between(rigid_state(world, plank).volume / 0.06, 1.4, 1.8);
    assert_near(after.mass + crumbs, before.mass, 1e-3);
    /* Crumbs take their share with them: none is faster than 6 m/s, or a metre from the origin. */
    assert_near_vector(after.momentum, before.momentum, 0.01 + 6 * crumbs);
    assert_near_vector(after.angular_momentum, before.angular_momentum, 0.01 + 6 * crumbs);
    assert_true(crumbs < 0.01 * before.mass);
    brz_world_destroy(world);
}

static void a_round_gives_it_no_more_than_its_impulse(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    add_plank(world, v3(0, 0, 0), v3(0, 0, 0));
    shoot(world, 1, 0);
    assert_between(totals_of(world, (brz_body){0}).momentum.z, 5, 20);
    brz_world_destroy(world);
}

static void a_slice_halves_it(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid plank = add_plank(world, v3(0, 0, 0), v3(0, 0, 0));
    assert_fails(world, brz_rigid_slice(world, plank, &(brz_plane){{5, 0, 0}, {1, 0, 0}}, 1),
                 BRZ_ERROR_ARGUMENT, "no plane");
    assert_ok(world, brz_rigid_slice(world, plank, &(brz_plane){{0.5, 9, 0}, {1, 0, 0}}, 1));
    assert_near(rigid_state(world, plank).volume, 0.12, 1e-4);
    assert_near(child_state(world, plank, 0).volume, 0.06, 1e-4);
    brz_world_destroy(world);
}

static void a_hard_landing_chips_it(void **state) {
    (void)state;
    brz_world *world = new_level();
    brz_rigid_def def = wall_def(world, v3(0, 1.5, 0), v3(1, 1, 1), BRZ_PRESET_CONCRETE);
    def.simulation = BRZ_SIMULATION_DYNAMIC;
    def.pose.rotation = (brz_quat){0.3F, 0, 0.3F, 0.9055385F};
    def.velocity.y = -12;
    brz_rigid block = new_rigid(world, &def);
    run_for(world, 3);
    assert_between(rigid_state(world, block).volume, 0.5, 0.999);
    assert_between(rigid_state(world, block).centre.y, 0.3, 0.7);
    brz_world_destroy(world);
}

static void a_kinematic_one_has_its_true_centre_once_it_is_activated(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid_def def = wall_def(world, v3(0, 0, 0.05), v3(3, 0.6, 0.1), BRZ_PRESET_CONCRETE);
    def.simulation = BRZ_SIMULATION_KINEMATIC;
    brz_rigid plank = new_rigid(world, &def);
    assert_ok(world, brz_rigid_demolish_region(world, plank, v3(1.4, 0, 0), 0.4F));
    assert_ok(world, brz_rigid_activate(world, plank));
    brz_rigid_state after = rigid_state(world, plank);
    assert_near_vector(body_state(world, after.body).pose.position, after.centre, 1e-5);
    assert_near_vector(after.pose.position, v3(0, 0, 0.05), 1e-5);
    brz_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_loses_mass_where_it_is_hit),
        cmocka_unit_test(it_parts_when_it_is_cut_through_and_both_momenta_are_kept),
        cmocka_unit_test(a_round_gives_it_no_more_than_its_impulse),
        cmocka_unit_test(a_slice_halves_it),
        cmocka_unit_test(a_hard_landing_chips_it),
        cmocka_unit_test(a_kinematic_one_has_its_true_centre_once_it_is_activated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
