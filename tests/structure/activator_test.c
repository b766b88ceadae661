/* Most tests have a floor of 1 m blocks that are all anchors, so each falls only when it is met. */
#include "structure/blocks.h"

static Plan floor_plan(uint32_t x, uint32_t z) {
    Plan plan = plan_of(x, 1, z);
    plan.shard.activate_by_activator = plan.shard.unyielding = plan.shard.activatable = 1;
    plan.shard.use_gravity = 0;
    return plan;
}

static brz_activator_def sphere_at(double x, double z, float radius) {
    brz_activator_def def = brz_activator_def_default();
    def.pose.position = v3(x, 0.5, z);
    def.radius = radius;
    return def;
}

static brz_activator add_activator(brz_world *world, brz_activator_def def) {
    brz_activator activator;
    assert_ok(world, brz_activator_create(world, &def, &activator));
    return activator;
}

static brz_activator_state activator_state(brz_world *world, brz_activator activator) {
    brz_activator_state state;
    assert_ok(world, brz_activator_get_state(world, activator, &state));
    return state;
}

static void move_to(brz_world *world, brz_activator activator, double x, double z) {
    assert_ok(world, brz_activator_set_pose(world, activator, pose_narrow(pose_at(v3(x, 0.5, z)))));
    step(world);
}

/* The picture has an o for each loose block, row by row, with a space between rows. */
static void assert_floor(brz_world *world, brz_structure floor, const char *picture) {
    char seen[128] = "";
    for (uint32_t at = 0, index = 0; picture[at]; at++) {
        seen[at] = " #o"[picture[at] == ' '
                             ? 0
                             : 1 + (shard_state(world, floor, index++).phase == BRZ_SHARD_LOOSE)];
    }
    assert_string_equal(seen, picture);
}

static void a_sphere_activates_what_it_overlaps_and_says_why(void **state) {
    brz_world *world = *state;
    brz_structure floor = build(world, floor_plan(5, 3));
    brz_activator sphere = add_activator(world, sphere_at(2.5, 1.5, 0.6F));
    step(world);
    assert_floor(world, floor, "##o## #ooo# ##o##");
    Tally tally = take_events(world);
    assert_int_equal(tally.counts[BRZ_EVENT_ACTIVATION], 5);
    assert_int_equal(tally.last[BRZ_EVENT_ACTIVATION].cause, BRZ_CAUSE_ACTIVATOR);

    assert_int_equal(activator_state(world, sphere).activated_count, 5);
    run_for(world, 0.5);
    assert_near_vector(shard_rigid(world, floor, 7).centre, v3(2.5, 0.5, 1.5), 1e-3);
}

static void a_box_is_oriented_and_sweeps_as_it_turns(void **state) {
    brz_world *world = *state;
    brz_structure floor = build(world, floor_plan(5, 5));
    brz_activator_def def = sphere_at(2.5, 2.5, 1);
    def.shape = BRZ_ACTIVATOR_BOX;
    def.half_extents = (brz_vec3){0.1F, 0.1F, 1.7F};
    def.pose.rotation = (brz_quat){0, (float)sin(PI / 4), 0, (float)cos(PI / 4)};
    brz_activator box = add_activator(world, def);
    step(world);
    assert_floor(world, floor, "##### ##### ooooo ##### #####");
    move_to(world, box, 2.5, 2.5);
    assert_floor(world, floor, "#oo## ooo## ooooo ##ooo ##oo#");
}

static void it_follows_a_body_and_can_have_its_shape(void **state) {
    brz_world *world = *state;
    turn_gravity_off(world);
    brz_structure floor = build(world, floor_plan(6, 4));
    brz_body wing = add_box(world, v3(0.5, 3.5, 1), v3(0.1, 0.1, 0.8), 1);
    assert_ok(world, brz_body_set_velocity(world, wing, v3(6, 0, 0), v3(0, 0, 0)));
    brz_activator_def def = brz_activator_def_default();
    def.body = wing;
    def.pose.position.y = -3;
    def.shape = BRZ_ACTIVATOR_BODY;
    add_activator(world, def);
    def.shape = BRZ_ACTIVATOR_SPHERE;
    def.radius = 0.1F;
    def.pose.position = v3(1, -3, 2.5);
    add_activator(world, def);
    run_for(world, 0.5);
    assert_ok(world, brz_bullet_body_destroy(world, wing));
    run_for(world, 0.5);
    assert_floor(world, floor, "oooo## oooo## ###### #oooo#");
}

static void a_fast_one_misses_nothing(void **state) {
    brz_world *world = *state;
    brz_structure floor = build(world, floor_plan(600, 2));
    brz_activator sphere = add_activator(world, sphere_at(-5, 0.5, 0.05F));
    move_to(world, sphere, 605, 0.5);
    assert_int_equal(count_phase(world, floor, BRZ_SHARD_LOOSE), 600);
    assert_int_equal(shard_state(world, floor, 599).phase, BRZ_SHARD_LOOSE);
}

static void on_exit_it_waits_until_it_has_left(void **state) {
    brz_world *world = *state;
    brz_structure floor = build(world, floor_plan(6, 1));
    brz_activator_def def = sphere_at(1, 0.5, 0.3F);
    def.on_exit = 1;
    brz_activator sphere = add_activator(world, def);
    run_for(world, 0.2);
    assert_floor(world, floor, "######");
    assert_int_equal(activator_state(world, sphere).inside_count, 2);
    move_to(world, sphere, 4.5, 0.5);
    assert_floor(world, floor, "oooo##");
}

static void a_delay_runs_from_each_meeting(void **state) {
    brz_world *world = *state;
    brz_structure floor = build(world, floor_plan(3, 1));
    brz_activator_def def = sphere_at(0.5, 0.5, 0.3F);
    def.delay = 0.5F;
    brz_activator sphere = add_activator(world, def);
    run_for(world, 0.25);
    move_to(world, sphere, 1.5, 0.5);
    run_for(world, 14.0 / 60);
    assert_floor(world, floor, "###");
    assert_int_equal(activator_state(world, sphere).waiting_count, 2);
    move_to(world, sphere, 2.5, 0.5);
    assert_floor(world, floor, "o##");
    run_for(world, 0.25);
    assert_floor(world, floor, "oo#");
    assert_ok(world, brz_activator_destroy(world, sphere));
    run_for(world, 1);
    assert_floor(world, floor, "oo#");
}

static void it_reaches_only_what_allows_it_and_pushes_nothing(void **state) {
    brz_world *world = *state;
    turn_gravity_off(world);
    brz_rigid blocks[6];
    for (int i = 0; i < 6; i++) {
        brz_rigid_def def = shard_def();
        def.simulation = i == 1   ? BRZ_SIMULATION_KINEMATIC
                         : i == 5 ? BRZ_SIMULATION_DYNAMIC
                                  : BRZ_SIMULATION_INACTIVE;
        def.activate_by_activator = i != 2;
        def.unyielding = i == 3;
        def.group = i == 4 ? 128 : 64;
        def.mask = 1;
        blocks[i] = add_block(world, def, v3(2 * i, 0, 0), v3(1, 1, 1));
    }
    brz_activator_def def = sphere_at(0, 0, 20);
    def.mask = 64;
    def.velocity.z = 2;
    def.angular_velocity.x = 3;
    add_activator(world, def);
    run_for(world, 0.2);
    for (int i = 0; i < 6; i++) {
        brz_rigid_state block = rigid_state(world, blocks[i]);
        assert_int_equal(block.simulation == BRZ_SIMULATION_DYNAMIC, i < 2 || i == 5);
        assert_near_vector(block.velocity, v3(0, 0, i < 2 ? 2 : 0), 1e-4);
        assert_near_vector(block.angular_velocity, v3(i < 2 ? 3 : 0, 0, 0), 1e-3);
    }
}

static void it_travels_a_path_at_an_even_speed_and_cuts_no_corner(void **state) {
    brz_world *world = *state;
    brz_structure floor = build(world, floor_plan(4, 3));
    brz_activator sphere = add_activator(world, sphere_at(0.5, 0.5, 0.1F));
    const Vec3 points[] = {{3.5, 0.5, 0.5}, {3.5, 0.5, 1.5}, {3.5, 0.5, 2.5}, {0.5, 0.5, 2.5}};
    brz_travel_def def = brz_travel_def_default();
    def.points = points;
    def.point_count = 2;
    def.duration = 2;
    assert_ok(world, brz_activator_travel(world, sphere, &def));
    run_for(world, 1);
    assert_near_vector(activator_state(world, sphere).pose.position, v3(2.5, 0.5, 0.5), 1e-5);
    assert_true(activator_state(world, sphere).is_travelling);
    assert_floor(world, floor, "ooo# #### ####");
    def.point_count = 4;
    def.duration = 0.01F;
    assert_ok(world, brz_activator_travel(world, sphere, &def));
    step(world);
    assert_floor(world, floor, "oooo ###o oooo");
    assert_false(activator_state(world, sphere).is_travelling);
}

static void it_grows_over_its_duration(void **state) {
    brz_world *world = *state;
    brz_structure floor = build(world, floor_plan(7, 1));
    brz_activator sphere = add_activator(world, sphere_at(0, 0.5, 0.5F));
    brz_travel_def def = brz_travel_def_default();
    def.growth = 9;
    def.duration = 1;
    assert_ok(world, brz_activator_travel(world, sphere, &def));
    run_for(world, 0.5);
    assert_floor(world, floor, "ooo####");
    run_for(world, 1);
    assert_floor(world, floor, "ooooo##");
    assert_near(activator_state(world, sphere).scale, 9, 1e-5);
}

static void it_takes_single_shards_out_of_a_cluster(void **state) {
    brz_world *world = *state;
    Plan plan = floor_plan(7, 1);
    plan.structure.kind = BRZ_STRUCTURE_CLUSTER;
    plan.shard.unyielding = 0;
    plan.shard.velocity.z = 0.5;
    brz_structure beam = build(world, plan);
    brz_activator_def def = sphere_at(2.5, 0.5, 0.2F);
    def.velocity.y = 4;
    add_activator(world, def);
    step(world);
    assert_floor(world, beam, "##o####");
    assert_int_equal(structure_state(world, beam).cluster_count, 2);
    assert_near_vector(shard_rigid(world, beam, 2).velocity, v3(0, 4, 0.5), 1e-4);
    assert_near_vector(shard_rigid(world, beam, 5).velocity, v3(0, 0, 0.5), 1e-4);
    assert_int_equal(take_events(world).last[BRZ_EVENT_ACTIVATION].rigid.bits,
                     shard_state(world, beam, 2).rigid.bits);
}

static void what_hung_from_its_shard_falls_in_the_same_step(void **state) {
    brz_world *world = *state;
    Plan plan = plan_of(6, 1, 1);
    plan.shard.activate_by_activator = 1;
    brz_structure ledge = build(world, plan);
    add_zone(world, ledge, v3(0, 0, 0), v3(0.5, 0.5, 0.5));
    add_activator(world, sphere_at(2.5, 0.5, 0.2F));
    step(world);
    assert_int_equal(structure_state(world, ledge).standing_count, 2);
    assert_int_equal(structure_state(world, ledge).clustered_count, 3);
}

static void bad_activators_are_refused_by_name(void **state) {
    brz_world *world = *state;
    brz_activator activator;
    brz_activator_def def = sphere_at(0, 0, 0);
    assert_fails(world, brz_activator_create(world, &def, &activator), BRZ_ERROR_ARGUMENT,
                 "radius");
    def = sphere_at(0, 0, 1);
    def.shape = BRZ_ACTIVATOR_BODY;
    assert_fails(world, brz_activator_create(world, &def, &activator), BRZ_ERROR_HANDLE,
                 "brz_activator_def.body");
    def.body = add_floor(world);
    activator = add_activator(world, def);
    brz_travel_def travel = brz_travel_def_default();
    travel.growth = 2;
    assert_fails(world, brz_activator_travel(world, activator, &travel), BRZ_ERROR_ARGUMENT,
                 "growth");
    travel.point_count = 1;
    assert_fails(world, brz_activator_travel(world, activator, &travel), BRZ_ERROR_ARGUMENT,
                 "points");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_sphere_activates_what_it_overlaps_and_says_why),
        WORLD_TEST(a_box_is_oriented_and_sweeps_as_it_turns),
        WORLD_TEST(it_follows_a_body_and_can_have_its_shape),
        WORLD_TEST(a_fast_one_misses_nothing),
        WORLD_TEST(on_exit_it_waits_until_it_has_left),
        WORLD_TEST(a_delay_runs_from_each_meeting),
        WORLD_TEST(it_reaches_only_what_allows_it_and_pushes_nothing),
        WORLD_TEST(it_travels_a_path_at_an_even_speed_and_cuts_no_corner),
        WORLD_TEST(it_grows_over_its_duration),
        WORLD_TEST(it_takes_single_shards_out_of_a_cluster),
        WORLD_TEST(what_hung_from_its_shard_falls_in_the_same_step),
        WORLD_TEST(bad_activators_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
