/* A Rigid's limits, and the world's. */
#include "support/rigids.h"

static void set_limits(brz_world *world, brz_limits_def limits) {
    assert_ok(world, brz_world_set_limits(world, &limits));
}

static brz_rigid cube_at(brz_world *world, double x) {
    brz_rigid_def def = cube_def(world, v3(x, 0, 0));
    return new_rigid(world, &def);
}

static void depth_safe_time_and_size_each_say_that_they_stopped_a_call(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid_def def = cube_def(world, v3(0, 0, 0));
    def.depth = 2;
    def.safe_time = 0.5F;
    brz_rigid cube = new_rigid(world, &def);
    assert_ok(world, brz_rigid_demolish(world, cube, NULL));
    brz_rigid piece = child_at(world, cube, 0);
    run_for(world, 29.0 / 60);
    assert_fails(world, brz_rigid_demolish(world, piece, NULL), BRZ_ERROR_LIMIT, "safe_time");
    run_for(world, 1.0 / 60);
    assert_ok(world, brz_rigid_demolish(world, piece, NULL));
    run_for(world, 1);
    assert_fails(world, brz_rigid_demolish(world, child_at(world, piece, 0), NULL), BRZ_ERROR_LIMIT,
                 "depth");

    def.pose.position.x = 5;
    def.min_size = 1.74F;
    assert_fails(world, brz_rigid_demolish(world, new_rigid(world, &def), NULL), BRZ_ERROR_LIMIT,
                 "min_size");
    def.min_size = 1.73F;
    assert_ok(world, brz_rigid_demolish(world, new_rigid(world, &def), NULL));
    brz_world_destroy(world);
}

static brz_bool sees_to_the_left(void *user, brz_dvec3 centre, double radius) {
    return centre.x - radius < *(double *)user;
}

static void a_rigid_that_must_be_seen_breaks_only_in_view(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid_def def = cube_def(world, v3(10, 0, 0));
    def.only_when_visible = true;
    def.simulation = BRZ_SIMULATION_STATIC;
    brz_rigid cube = new_rigid(world, &def);
    double horizon = 9;
    assert_ok(world, brz_world_set_visibility_test(world, sees_to_the_left, &horizon));
    add_ball(world, v3(8, 0, 0), 0.2, 500, v3(20, 0, 0));
    run_for(world, 0.3);
    assert_fails(world, brz_rigid_demolish(world, cube, NULL), BRZ_ERROR_LIMIT,
                 "only_when_visible");
    horizon = 9.2;
    assert_ok(world, brz_world_set_frustum(world, &(brz_plane){{0, 0.9, 0}, {0, 2, 0}}, 1));
    assert_fails(world, brz_rigid_demolish(world, cube, NULL), BRZ_ERROR_LIMIT,
                 "only_when_visible");
    assert_ok(world, brz_world_set_frustum(world, &(brz_plane){{0, 0.8, 0}, {0, 2, 0}}, 1));
    assert_ok(world, brz_rigid_demolish(world, cube, NULL));
    brz_world_destroy(world);
}

static void past_max_pieces_the_oldest_small_ones_go(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_limits_def limits = brz_limits_def_default();
    limits.max_pieces = 40;
    set_limits(world, limits);
    brz_rigid_def def = cube_def(world, v3(0, 0, 0));
    const float scales[] = {4, 1, 0.9F};
    brz_rigid cubes[3];
    for (int i = 0; i < 3; i++) {
        def.scale = (brz_vec3){scales[i], scales[i], scales[i]};
        def.pose.position.x = 10 * i;
        cubes[i] = new_rigid(world, &def);
        assert_ok(world, brz_rigid_demolish(world, cubes[i], NULL));
        run_for(world, 0.1);
    }
    assert_int_equal(rigid_state(world, cubes[0]).child_count, 15);
    assert_int_equal(rigid_state(world, cubes[1]).child_count, 10);
    assert_int_equal(rigid_state(world, cubes[2]).child_count, 15);
    brz_counters counters = counters_of(world);
    assert_int_equal(counters.live_pieces, 40);
    assert_int_equal(counters.pieces_made, 45);
    assert_int_equal(counters.pieces_removed, 5);
    assert_int_equal(counters.demolitions, 3);
    assert_int_equal(counters.rigids, 43);
    brz_world_destroy(world);
}

static void or_the_demolition_is_refused(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_limits_def limits = brz_limits_def_default();
    limits.max_pieces = 30;
    limits.when_full = BRZ_WHEN_FULL_REFUSE;
    set_limits(world, limits);
    assert_ok(world, brz_rigid_demolish(world, cube_at(world, 0), NULL));
    assert_ok(world, brz_rigid_demolish(world, cube_at(world, 2), NULL));
    assert_fails(world, brz_rigid_demolish(world, cube_at(world, 4), NULL), BRZ_ERROR_LIMIT,
                 "max_pieces");
    assert_int_equal(counters_of(world).refusals, 1);
    brz_world_destroy(world);
}

static void demolitions_wait_their_turn_but_the_first_always_runs(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_limits_def limits = brz_limits_def_default();
    limits.pieces_per_step = 10;
    set_limits(world, limits);
    brz_rigid cubes[4];
    for (int i = 0; i < 4; i++) {
        cubes[i] = cube_at(world, 2 * i);
        assert_ok(world, brz_rigid_demolish(world, cubes[i], NULL));
    }
    assert_int_equal(counters_of(world).waiting_demolitions, 3);
    assert_ok(world, brz_rigid_destroy(world, cubes[1]));
    run_for(world, 2.0 / 60);
    assert_true(is_broken(world, cubes[0]) && is_broken(world, cubes[2]));
    assert_int_equal(rigid_state(world, cubes[3]).phase, BRZ_RIGID_BREAKING);
    assert_int_equal(counters_of(world).pieces_last_step, 15);
    run_for(world, 1.0 / 60);
    assert_true(is_broken(world, cubes[3]));
    brz_world_destroy(world);
}

static void pieces_are_kept_between_the_two_masses(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_limits_def limits = brz_limits_def_default();
    limits.min_piece_mass = 500;
    limits.max_piece_mass = 400;
    assert_fails(world, brz_world_set_limits(world, &limits), BRZ_ERROR_ARGUMENT, "min_piece_mass");
    limits.max_piece_mass = 1000;
    set_limits(world, limits);
    brz_rigid cube = cube_at(world, 0);
    const brz_plane planes[] = {{{-0.4, 0, 0}, {1, 0, 0}}, {{-0.1, 0, 0}, {1, 0, 0}}};
    assert_ok(world, brz_rigid_slice(world, cube, planes, 2));
    assert_near(totals_of(world, (brz_body){0}).mass, 500 + 720 + 1000, 0.01);
    brz_world_destroy(world);
}

#define assert_refused(world, def, change, words)                                                  \
    do {                                                                                           \
        brz_rigid_def changed = (def);                                                             \
        changed.change;                                                                            \
        assert_fails(world, brz_rigid_create(world, &changed, NULL), BRZ_ERROR_ARGUMENT, words);   \
    } while (0)

static void bad_and_contradictory_settings_are_refused_by_name(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid_def def = box_def(world, v3(0, 0, 0), v3(1, 1, 1));
    assert_refused(world, def, solidity = NAN, "brz_rigid_def.solidity is NaN");
    assert_refused(world, def, lifetime = -1, "lifetime is -1");
    assert_refused(world, def, depth_fade = 1.5F, "depth_fade");
    assert_refused(world, def, fade = 9, "fade is 9");
    assert_refused(world, def, scale.y = 0, "scale");
    assert_refused(world, def, pose.rotation.w = 0, "pose");
    assert_refused(world, def, mesh.bits = 0, "needs a mesh");
    assert_refused(world, def, mass = 5, "mass_source");
    assert_refused(world, def, mass_source = BRZ_MASS_GIVEN, "mass must be");
    assert_refused(world, def, collider = BRZ_COLLIDER_TRIANGLES, "static or kinematic");
    assert_refused(world, def, object = BRZ_OBJECT_MESH_ROOT, "model is null");
    assert_refused(world, def, demolition = BRZ_DEMOLITION_REFERENCE, "references is empty");
    assert_refused(world, def, slice_by_blade = true, "slice_by_blade");
    assert_refused(world, def, caching = BRZ_CACHING_BY_STEPS, "caching");
    assert_refused(world, def, collect_damage = true, "use_damage");
    assert_refused(world, def, mesh_input = BRZ_MESH_INPUT_AT_DEMOLITION, "mesh_input");
    assert_refused(world, def, mask = 3, "group is 0");

    brz_material_def air = brz_material_def_default();
    air.density = 0;
    assert_ok(world, brz_material_create(world, &air, &def.material));
    assert_fails(world, brz_rigid_create(world, &def, NULL), BRZ_ERROR_ARGUMENT, "no mass");
    assert_ok(world, brz_mesh_destroy(world, def.mesh));
    assert_fails(world, brz_rigid_create(world, &def, NULL), BRZ_ERROR_HANDLE, "stale");
    assert_fails(world, brz_rigid_create(world, &(brz_rigid_def){0}, NULL), BRZ_ERROR_DEF, "stamp");
    assert_int_equal(brz_world_rigid_count(world), 0);
    assert_int_equal(brz_world_visual_count(world), 0);
    brz_world_destroy(world);

    world = new_bare_world(NULL);
    assert_fails(world, brz_rigid_create(world, &def, NULL), BRZ_ERROR_STATE, "no physics");
    brz_world_destroy(world);
}

static void shards_that_a_structure_frees_never_wait(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_limits_def limits = brz_limits_def_default();
    limits.pieces_per_step = 1;
    set_limits(world, limits);
    brz_rigid_def shards = brz_rigid_def_default();
    shards.model = new_model(world);
    for (int i = 0; i < 6; i++) {
        add_box_node(world, shards.model, "block", BRZ_NODE_NONE, v3(0, i, 0), v3(1, 1, 1));
    }
    brz_structure_def def = brz_structure_def_default();
    def.shards = &shards;
    def.clusterize = false;
    brz_structure column = {0};
    assert_ok(world, brz_structure_create(world, &def, &column));
    brz_zone_def zone = brz_zone_def_default();
    zone.half_extents = (brz_vec3){0.1F, 0.1F, 0.1F};
    assert_ok(world, brz_structure_add_zone(world, column, &zone));
    run_for(world, 1.0 / 60);
    for (int i = 0; i < 3; i++) {
        assert_ok(world, brz_rigid_demolish(world, cube_at(world, 5 + 2 * i), NULL));
    }
    assert_ok(world, brz_structure_collapse_share(world, column, BRZ_COLLAPSE_RANDOM, 1));
    run_for(world, 1.0 / 60);
    assert_int_equal(drain_events(world, BRZ_EVENT_ACTIVATION, NULL), 5);
    assert_int_equal(counters_of(world).waiting_demolitions, 2);
    brz_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(depth_safe_time_and_size_each_say_that_they_stopped_a_call),
        cmocka_unit_test(a_rigid_that_must_be_seen_breaks_only_in_view),
        cmocka_unit_test(past_max_pieces_the_oldest_small_ones_go),
        cmocka_unit_test(or_the_demolition_is_refused),
        cmocka_unit_test(demolitions_wait_their_turn_but_the_first_always_runs),
        cmocka_unit_test(pieces_are_kept_between_the_two_masses),
        cmocka_unit_test(bad_and_contradictory_settings_are_refused_by_name),
        cmocka_unit_test(shards_that_a_structure_frees_never_wait),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
