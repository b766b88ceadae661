/* What pieces and hitters do at a demolition. */
#include "support/rigids.h"

#include <brisance/bullet_joint.h>

static const brz_body no_body = {0};

static brz_rigid add_wall(brz_world *world, brz_simulation simulation, uint32_t amount) {
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.amount = amount;
    fracture.contact_bias = 0.5F;
    brz_rigid_def def = box_def(world, v3(0, 0, 0), v3(0.2, 3, 3));
    def.simulation = simulation;
    def.demolition = BRZ_DEMOLITION_RUNTIME;
    def.fracture = &fracture;
    return new_rigid(world, &def);
}

static void step_until_broken(brz_world *world, brz_rigid rigid, double hertz) {
    for (int i = 0; i < 1000 && !is_broken(world, rigid); i++) {
        assert_ok(world, brz_bullet_step(world, 1 / hertz));
    }
    assert_true(is_broken(world, rigid));
}

static void a_spinning_box_keeps_its_mass_and_both_momenta(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid_def def = box_def(world, v3(1, 2, 3), v3(0.5, 1, 2));
    def.demolition = BRZ_DEMOLITION_RUNTIME;
    def.pose.rotation = (brz_quat){0.5F, 0.1F, 0.5F, 0.7F};
    def.velocity = (brz_dvec3){10, 0, 0};
    def.angular_velocity = (brz_dvec3){0, 3, 4};
    brz_rigid box = new_rigid(world, &def);
    Totals before = totals_of(world, no_body);
    Box bounds = drawn_bounds(world, box);
    assert_near(before.mass, CONCRETE_DENSITY, 0.01);

    assert_ok(world, brz_rigid_demolish(world, box, NULL));
    Totals after = totals_of(world, no_body);
    assert_int_equal(rigid_state(world, box).child_count, 15);
    assert_near(after.mass / before.mass, 1, 1e-5);
    assert_near_vector(after.momentum, before.momentum, 1e-5 * v3_length(before.momentum));
    assert_near_vector(after.angular_momentum, before.angular_momentum,
                       1e-5 * v3_length(before.angular_momentum));
    assert_near(after.kinetic / before.kinetic, 1, 1e-5);
    assert_near_vector(drawn_bounds_of_children(world, box).low, bounds.low, 1e-5);
    assert_near_vector(drawn_bounds_of_children(world, box).high, bounds.high, 1e-5);
    brz_rigid_state piece = child_state(world, box, 7);
    assert_near_vector(body_state(world, piece.body).pose.position, piece.centre, 1e-5);
    brz_world_destroy(world);
}

static void dampening_scales_what_pieces_inherit(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid_def def = cube_def(world, v3(0, 0, 0));
    def.velocity.x = 8;
    def.dampening = 0.25F;
    brz_rigid cube = new_rigid(world, &def);
    assert_ok(world, brz_rigid_demolish(world, cube, NULL));
    assert_near_vector(child_state(world, cube, 3).velocity, v3(2, 0, 0), 1e-6);
    brz_world_destroy(world);
}

static void the_pieces_of_a_box_at_rest_stay_still(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid wall = add_wall(world, BRZ_SIMULATION_DYNAMIC, 100);
    assert_ok(world, brz_rigid_demolish(world, wall, &(Vec3){0, 0.5, 0.5}));
    for (int i = 0; i < 30; i++) {
        run_for(world, 1.0 / 60);
        assert_between(totals_of(world, no_body).top_speed, 0, 1e-3);
    }
    brz_world_destroy(world);
}

static void a_collision_keeps_both_momenta_and_spends_energy(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid wall = add_wall(world, BRZ_SIMULATION_DYNAMIC, 40);
    brz_body ball = add_ball(world, v3(-2, 0.4, 0.7), 0.25, 500, v3(30, 2, 0));
    Totals before = totals_of(world, ball);
    step_until_broken(world, wall, 60);
    Totals after = totals_of(world, ball);
    assert_near(after.mass / before.mass, 1, 1e-5);
    assert_near_vector(after.momentum, before.momentum, 1e-4 * v3_length(before.momentum));
    assert_near_vector(after.angular_momentum, before.angular_momentum,
                       1e-3 * v3_length(before.angular_momentum));
    assert_between(after.kinetic, 0.5 * before.kinetic, before.kinetic - 120 * pow(1.8, 2.0 / 3));
    brz_world_destroy(world);
}

static void the_threshold_energy_is_what_breaking_takes(void **state) {
    (void)state;
    /* Against the floor nothing is pushed aside, so that is all that the impact's substep costs. */
    brz_world *world = new_weightless_world();
    add_floor(world);
    brz_rigid_def def = cube_def(world, v3(0, 1, 0));
    def.velocity.y = -8;
    brz_rigid cube = new_rigid(world, &def);
    double before = totals_of(world, no_body).kinetic;
    step_until_broken(world, cube, 60);
    assert_near(before - totals_of(world, no_body).kinetic, 120, 2);
    assert_near(drawn_bounds_of_children(world, cube).low.y, 0, 0.01);
    brz_world_destroy(world);
}

static void the_hitter_carries_on_at_every_rate(void **state) {
    (void)state;
    const double rates[] = {30, 60, 240};
    for (int i = 0; i < 3; i++) {
        brz_world *world = new_weightless_world();
        brz_rigid wall = add_wall(world, BRZ_SIMULATION_STATIC, 100);
        brz_body ball = add_ball(world, v3(-2, 0, 0), 0.25, 500, v3(30, 0, 0));
        run_at(world, 0.3, rates[i]);
        brz_event event;
        assert_int_equal(drain_events(world, BRZ_EVENT_DEMOLITION, &event), 1);
        assert_int_equal(event.rigid.bits, wall.bits);
        assert_int_equal(event.other.bits, ball.bits);
        assert_int_equal(event.cause, BRZ_CAUSE_COLLISION);
        assert_int_equal(event.piece_count, 100);
        assert_near_vector(event.point, v3(-0.1, 0, 0), 0.05);
        assert_near_vector(event.normal, v3(1, 0, 0), 0.01);
        assert_near(event.speed, 30, 0.01);
        assert_near(event.strength, 0.5 * 500 * 30 * 30, 200);
        /* It takes along at least the 94 kg in its path, and far from all 4,320. */
        assert_between(body_state(world, ball).velocity.x, 15, 28);
        assert_near(totals_of(world, ball).momentum.x, 500 * 30, 15);
        brz_world_destroy(world);
    }
}

static void pieces_in_the_way_of_a_very_fast_hitter_are_pushed(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid wall = add_wall(world, BRZ_SIMULATION_STATIC, 100);
    brz_body ball = add_ball(world, v3(-10, 0, 0), 0.25, 500, v3(400, 0, 0));
    step_until_broken(world, wall, 60);
    uint32_t pushed = 0;
    for (uint32_t i = 0; i < 100; i++) {
        brz_rigid_state piece = child_state(world, wall, i);
        if (hypot(piece.centre.y, piece.centre.z) < 0.2) {
            assert_between(v3_length(piece.velocity), 20, 800);
            pushed++;
        }
    }
    assert_between(pushed, 1, 100);
    assert_between(body_state(world, ball).velocity.x, 200, 399);
    brz_world_destroy(world);
}

static void a_cube_that_falls_flat_scatters_and_gains_no_energy(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    add_floor(world);
    brz_rigid_def def = cube_def(world, v3(0, 10.5, 0));
    brz_rigid cube = new_rigid(world, &def);
    Totals start = totals_of(world, no_body);
    for (int i = 0; i < 200; i++) {
        run_for(world, 1.0 / 60);
        Totals now = totals_of(world, no_body);
        assert_between(now.kinetic + now.potential, 0, start.potential);
    }
    Box heap = drawn_bounds_of_children(world, cube);
    assert_between(box_extent(heap).x, 2, 40);
    assert_between(box_extent(heap).z, 2, 40);
    assert_between(heap.low.y, -0.02, 0.01);
    brz_world_destroy(world);
}

static void no_piece_passes_a_thin_floor_at_fifty_metres_a_second(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    add_box(world, v3(0, -0.025, 0), v3(200, 0.025, 200), 0);
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.amount = 60;
    brz_rigid_def def = box_def(world, v3(0, 3, 0), v3(0.3, 0.3, 0.3));
    def.demolition = BRZ_DEMOLITION_RUNTIME;
    def.fracture = &fracture;
    def.velocity.y = -50;
    brz_rigid plain = new_rigid(world, &def);
    fracture.chunks = 8;
    def.pose.position.x = 5;
    brz_rigid glued = new_rigid(world, &def);
    assert_ok(world, brz_rigid_demolish(world, plain, NULL));
    assert_ok(world, brz_rigid_demolish(world, glued, NULL));
    run_for(world, 1.5);
    assert_between(drawn_bounds_of_children(world, plain).low.y, -0.03, 1);
    assert_between(drawn_bounds_of_children(world, glued).low.y, -0.03, 1);
    brz_world_destroy(world);
}

static void a_crate_that_sleeps_on_a_slab_falls_when_it_breaks(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    brz_rigid_def def = box_def(world, v3(0, 0, 0), v3(3, 0.2, 3));
    def.simulation = BRZ_SIMULATION_STATIC;
    def.demolition = BRZ_DEMOLITION_RUNTIME;
    brz_rigid slab = new_rigid(world, &def);
    brz_body crate = add_box(world, v3(0, 0.6, 0), v3(0.5, 0.5, 0.5), 20);
    run_for(world, 3);
    assert_false(body_state(world, crate).is_awake);
    assert_ok(world, brz_rigid_demolish(world, slab, NULL));
    run_for(world, 1);
    assert_near(body_state(world, crate).pose.position.y, 0.6 - TEST_GRAVITY / 2, 0.3);
    brz_world_destroy(world);
}

static brz_body hang_lamp(brz_world *world, brz_rigid beam, brz_bullet_joint *joint) {
    brz_body lamp = add_box(world, v3(1.5, -1, 0), v3(0.1, 0.1, 0.1), 5);
    brz_bullet_joint_def def = brz_bullet_joint_def_default();
    def.kind = BRZ_JOINT_POINT;
    def.other = rigid_state(world, beam).body;
    def.body = lamp;
    def.pose.position = v3(1.5, -0.1, 0);
    assert_ok(world, brz_bullet_joint_create(world, &def, joint));
    return lamp;
}

static void a_joint_moves_to_the_nearest_piece_and_comes_back_with_a_reset(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid_def def = box_def(world, v3(0, 0, 0), v3(4, 0.2, 0.2));
    def.simulation = BRZ_SIMULATION_STATIC;
    def.demolition = BRZ_DEMOLITION_RUNTIME;
    brz_rigid beam = new_rigid(world, &def);
    brz_bullet_joint joint;
    brz_body lamp = hang_lamp(world, beam, &joint);
    assert_ok(world, brz_rigid_slice(world, beam, &(brz_plane){{0, 0, 0}, {1, 0, 0}}, 1));
    assert_ok(world, brz_body_set_velocity(world, lamp, v3(0, -2, 0), v3(0, 0, 0)));
    run_for(world, 0.2);
    for (uint32_t i = 0; i < 2; i++) {
        brz_rigid_state half = child_state(world, beam, i);
        assert_true(half.centre.x > 0 ? half.velocity.y < -0.02 : half.velocity.y > -0.01);
    }
    assert_ok(world, brz_rigid_reset(world, beam, BRZ_RESET_ALL));
    assert_ok(world, brz_bullet_set_gravity(world, v3(0, -TEST_GRAVITY, 0)));
    run_for(world, 1);
    assert_near(body_state(world, lamp).pose.position.y, -1, 0.05);
    brz_world_destroy(world);
}

static void a_joint_on_a_rigid_that_vanishes_is_dropped_with_an_event(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    brz_rigid_def def = box_def(world, v3(0, 0, 0), v3(4, 0.2, 0.2));
    def.simulation = BRZ_SIMULATION_STATIC;
    def.demolition = BRZ_DEMOLITION_REFERENCE;
    def.references = &(brz_model){0};
    def.reference_count = 1;
    brz_rigid beam = new_rigid(world, &def);
    brz_bullet_joint joint;
    brz_body lamp = hang_lamp(world, beam, &joint);
    assert_ok(world, brz_rigid_demolish(world, beam, NULL));
    assert_int_equal(drain_events(world, BRZ_EVENT_JOINT_DROPPED, NULL), 1);
    run_for(world, 1);
    assert_near(body_state(world, lamp).pose.position.y, -1 - TEST_GRAVITY / 2, 0.2);
    brz_world_destroy(world);
}

static void a_jointed_hitter_carries_on_too(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid wall = add_wall(world, BRZ_SIMULATION_STATIC, 100);
    brz_body head = add_ball(world, v3(-2, 0, 0), 0.25, 200, v3(20, 0, 0));
    brz_bullet_joint_def def = brz_bullet_joint_def_default();
    def.kind = BRZ_JOINT_FIXED;
    def.other = head;
    def.body = add_ball(world, v3(-3, 0, 0), 0.2, 1000, v3(20, 0, 0));
    brz_bullet_joint joint;
    def.pose.position = v3(-2.5, 0, 0);
    assert_ok(world, brz_bullet_joint_create(world, &def, &joint));
    run_for(world, 0.4);
    assert_true(is_broken(world, wall));
    assert_between(body_state(world, head).velocity.x, 12, 20);
    assert_between(body_state(world, def.body).velocity.x, 12, 20);
    brz_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_spinning_box_keeps_its_mass_and_both_momenta),
        cmocka_unit_test(dampening_scales_what_pieces_inherit),
        cmocka_unit_test(the_pieces_of_a_box_at_rest_stay_still),
        cmocka_unit_test(a_collision_keeps_both_momenta_and_spends_energy),
        cmocka_unit_test(the_threshold_energy_is_what_breaking_takes),
        cmocka_unit_test(the_hitter_carries_on_at_every_rate),
        cmocka_unit_test(pieces_in_the_way_of_a_very_fast_hitter_are_pushed),
        cmocka_unit_test(a_cube_that_falls_flat_scatters_and_gains_no_energy),
        cmocka_unit_test(no_piece_passes_a_thin_floor_at_fifty_metres_a_second),
        cmocka_unit_test(a_crate_that_sleeps_on_a_slab_falls_when_it_breaks),
        cmocka_unit_test(a_joint_moves_to_the_nearest_piece_and_comes_back_with_a_reset),
        cmocka_unit_test(a_joint_on_a_rigid_that_vanishes_is_dropped_with_an_event),
        cmocka_unit_test(a_jointed_hitter_carries_on_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
