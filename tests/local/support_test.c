/* What holds a local Rigid, and what falls when that goes. */
#include "local/walls.h"

static bool stands(brz_world *world, brz_rigid rigid) {
    return rigid_state(world, rigid).phase == BRZ_RIGID_WHOLE;
}

static brz_rigid largest_child(brz_world *world, brz_rigid rigid) {
    uint32_t best = 0;
    for (uint32_t i = 1; i < rigid_state(world, rigid).child_count; i++) {
        best =
            child_state(world, rigid, i).volume > child_state(world, rigid, best).volume ? i : best;
    }
    return child_at(world, rigid, best);
}

static brz_rigid add_post(brz_world *world, double x, double foot) {
    return add_block_at(world, v3(x, foot + 1.5, 0.1), v3(0.2, 3, 0.2), BRZ_PRESET_CONCRETE);
}

static void cut_post(brz_world *world, brz_rigid post, double x, double y) {
    assert_ok(world, brz_rigid_demolish_region(world, post, v3(x, y, 0), 0.3F));
}

static void what_loses_its_hold_falls_at_once_and_can_be_damaged(void **state) {
    (void)state;
    brz_world *world = new_level();
    brz_rigid post = add_post(world, 0, 0.008);
    cut_post(world, post, 0, 0.8);
    assert_true(rigid_state(world, post).volume < 0.04 * 0.6);
    brz_rigid top = largest_child(world, post);
    brz_rigid_state before = rigid_state(world, top);
    assert_int_equal(before.simulation, BRZ_SIMULATION_DYNAMIC);
    assert_true(before.volume > 0.04 * 1.6);
    fire_at(world, NULL, v3(0.08, 2.5, -5), v3(0, 0, 1));
    assert_true(rigid_state(world, top).volume < before.volume - 1e-4);
    run_for(world, 2);
    assert_true(rigid_state(world, top).centre.y < before.centre.y - 0.3);
    assert_near(volume_in(world) + drain_crumbs(world), 0.12, 1e-6);
    brz_world_destroy(world);
}

static void a_thing_with_no_hold_is_held_by_its_largest_part(void **state) {
    (void)state;
    brz_world *world = new_level();
    brz_rigid post = add_post(world, 0, 0.02);
    cut_post(world, post, 0, 0.8);
    assert_true(rigid_state(world, post).volume > 0.04 * 1.6);
    assert_true(rigid_state(world, post).centre.y > 1.5);
    assert_int_equal(rigid_state(world, post).simulation, BRZ_SIMULATION_STATIC);
    brz_world_destroy(world);
}

static void a_thing_whose_foot_is_shot_away_falls_whole(void **state) {
    (void)state;
    brz_world *world = new_level();
    brz_rigid post = add_post(world, 0, 0);
    cut_post(world, post, 0, 0.05);
    assert_int_equal(rigid_state(world, post).phase, BRZ_RIGID_BROKEN);
    assert_true(rigid_state(world, largest_child(world, post)).volume > 0.04 * 2.4);
    brz_world_destroy(world);
}

static void separate_meshes_stand_as_one(void **state) {
    (void)state;
    brz_world *world = new_level();
    brz_rigid left = add_post(world, -2, 0), right = add_post(world, 2, 0);
    brz_rigid beam = add_block_at(world, v3(0, 3.105, 0.1), v3(4.2, 0.2, 0.2), BRZ_PRESET_WOOD);
    brz_rigid sign = add_block_at(world, v3(0, 3.5, 0.1), v3(1, 0.6, 0.05), BRZ_PRESET_WOOD);
    cut_post(world, left, -2, 1.5);
    assert_true(stands(world, beam) && stands(world, sign));
    assert_true(rigid_state(world, left).volume > 0.04 * 2); /* its top hangs from the beam */
    cut_post(world, right, 2, 1.5);
    assert_false(stands(world, beam) || stands(world, sign));
    assert_true(rigid_state(world, left).volume < 0.04 * 1.3);
    assert_true(rigid_state(world, right).volume < 0.04 * 1.3);
    assert_near(child_state(world, beam, 0).volume, 4.2 * 0.04, 1e-6);
    brz_world_destroy(world);
}

static void destroying_a_support_lets_go_of_what_it_held(void **state) {
    (void)state;
    for (int is_local = 0; is_local < 2; is_local++) {
        brz_world *world = new_level();
        brz_rigid_def def = wall_def(world, v3(0, 1.5, 0), v3(0.2, 3, 0.2), BRZ_PRESET_CONCRETE);
        def.demolition = is_local ? BRZ_DEMOLITION_LOCAL : BRZ_DEMOLITION_NONE;
        brz_rigid post = new_rigid(world, &def);
        brz_rigid roof = add_block_at(world, v3(0, 3.1, 0), v3(3, 0.2, 3), BRZ_PRESET_CONCRETE);
        assert_ok(world, brz_rigid_destroy(world, post));
        assert_false(stands(world, roof));
        brz_world_destroy(world);
    }
}

static void a_pane_keeps_shards_in_its_frame(void **state) {
    (void)state;
    brz_world *world = new_level();
    add_box(world, v3(-0.55, 1.5, 0), v3(0.05, 1.5, 0.05), 0);
    add_box(world, v3(0.55, 1.5, 0), v3(0.05, 1.5, 0.05), 0);
    brz_rigid pane = add_block_at(world, v3(0, 1.5, 0.003), v3(1, 0.5, 0.006), BRZ_PRESET_GLASS);
    assert_ok(world, brz_rigid_demolish_region(world, pane, v3(0, 1.5, 0), 0.3F));
    run_for(world, 2);
    assert_true(isinf(depth_at(world, 0, 1.73, 0.02)) && isinf(depth_at(world, 0, 1.27, 0.02)));
    assert_near(depth_at(world, -0.49, 1.7, 0.02), 0, RAY_ERROR);
    assert_near(depth_at(world, 0.49, 1.7, 0.02), 0, RAY_ERROR);
    brz_world_destroy(world);
}

static void zones_override_what_it_touches(void **state) {
    (void)state;
    brz_world *world = new_level();
    brz_rigid post = add_post(world, 0, 0);
    brz_zone_def zone = brz_zone_def_default();
    zone.pose.position = v3(0, 3.3, 0);
    assert_ok(world, brz_rigid_add_zone(world, post, &zone));
    zone.pose.position.y = 0;
    zone.unyielding = false;
    assert_ok(world, brz_rigid_add_zone(world, post, &zone));
    cut_post(world, post, 0, 2.2);
    assert_true(rigid_state(world, post).centre.y > 2.4);
    assert_true(rigid_state(world, largest_child(world, post)).centre.y < 1.2);
    brz_world_destroy(world);
}

static void shells_of_one_mesh_hold_each_other(void **state) {
    (void)state;
    brz_world *world = new_level();
    /* A post, an arm that crosses it, and a lamp that floats under the arm's end. */
    const brz_vec3 lows[] = {{-0.1F, 0, 0}, {-0.05F, 2.7F, 0.05F}, {1.3F, 2.3F, 0}};
    const brz_vec3 highs[] = {{0.1F, 3, 0.2F}, {1.5F, 2.8F, 0.15F}, {1.5F, 2.6F, 0.2F}};
    brz_rigid_def def = wall_def(world, v3(0, 0, 0), v3(1, 1, 1), BRZ_PRESET_CONCRETE);
    def.mesh = shape_boxes(world, lows, highs, 3);
    brz_rigid lamp = new_rigid(world, &def);
    double whole = rigid_state(world, lamp).volume;
    assert_ok(world, brz_rigid_demolish_region(world, lamp, v3(0.1, 1, 0), 0.05F));
    assert_true(rigid_state(world, lamp).volume > whole - 0.002);
    assert_ok(world, brz_rigid_demolish_region(world, lamp, v3(0.6, 2.75, 0.05), 0.15F));
    assert_true(rigid_state(world, largest_child(world, lamp)).volume > 0.012 + 0.005);
    assert_near(volume_in(world) + drain_crumbs(world), whole, 1e-6);
    brz_world_destroy(world);
}

static void a_roots_children_are_each_local(void **state) {
    (void)state;
    brz_world *world = new_level();
    brz_rigid_def def = brz_rigid_def_default();
    def.model = new_model(world);
    add_box_node(world, def.model, "post", BRZ_NODE_NONE, v3(0, 1.5, 0.1), v3(0.2, 3, 0.2));
    add_box_node(world, def.model, "roof", BRZ_NODE_NONE, v3(0, 3.1, 0), v3(2, 0.2, 2));
    def.object = BRZ_OBJECT_MESH_ROOT;
    def.simulation = BRZ_SIMULATION_STATIC;
    def.demolition = BRZ_DEMOLITION_LOCAL;
    brz_rigid root = new_rigid(world, &def);
    assert_ok(world, brz_rigid_prepare(world, root));
    assert_true(child_state(world, root, 1).is_prepared);
    cut_post(world, root, 0, 1);
    assert_int_equal(child_state(world, root, 1).phase, BRZ_RIGID_BROKEN);
    assert_ok(world, brz_rigid_reset(world, root, BRZ_RESET_ALL));
    assert_int_equal(brz_world_rigid_count(world), 3);
    assert_near(volume_in(world), 0.92, 1e-6);
    brz_world_destroy(world);
}

static void a_shard_takes_a_hole_and_lets_go_when_it_is_cut_off(void **state) {
    (void)state;
    brz_world *world = new_level();
    brz_structure_def def = brz_structure_def_default();
    brz_structure structure;
    assert_ok(world, brz_structure_create(world, &def, &structure));
    brz_rigid shards[3];
    for (int i = 0; i < 3; i++) {
        brz_rigid_def shard =
            wall_def(world, v3(0, 0.5 + i, 0.05), v3(0.8, 1, 0.1), BRZ_PRESET_CONCRETE);
        shard.simulation = BRZ_SIMULATION_INACTIVE;
        shard.activate_by_connectivity = true;
        shard.unyielding = i == 0;
        shards[i] = new_rigid(world, &shard);
        assert_ok(world, brz_structure_add(world, structure, shards[i], NULL));
    }
    run_for(world, 0.1);
    shoot(world, 0, 1.5);
    assert_near(depth_at(world, 0.3, 1.5, 0.15), 0, 2e-3);
    run_for(world, 2);
    assert_true(is_open(world, 0, 1.5, 0.09, 0.15));
    assert_near(rigid_state(world, shards[2]).centre.y, 2.5, 1e-4);
    assert_ok(world, brz_rigid_demolish_region(world, shards[1], v3(0, 1.15, 0), 0.5F));
    run_for(world, 1);
    assert_true(rigid_state(world, shards[2]).centre.y < 2.3);
    assert_ok(world, brz_structure_reset(world, structure, BRZ_RESET_ALL));
    run_for(world, 0.5);
    assert_near(depth_at(world, 0, 1.5, 0.15), 0, 2e-3);
    assert_near(rigid_state(world, shards[1]).volume, 0.08, 1e-6);
    (void)drain_crumbs(world);
    brz_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_loses_its_hold_falls_at_once_and_can_be_damaged),
        cmocka_unit_test(a_thing_with_no_hold_is_held_by_its_largest_part),
        cmocka_unit_test(a_thing_whose_foot_is_shot_away_falls_whole),
        cmocka_unit_test(separate_meshes_stand_as_one),
        cmocka_unit_test(destroying_a_support_lets_go_of_what_it_held),
        cmocka_unit_test(a_pane_keeps_shards_in_its_frame),
        cmocka_unit_test(zones_override_what_it_touches),
        cmocka_unit_test(shells_of_one_mesh_hold_each_other),
        cmocka_unit_test(a_roots_children_are_each_local),
        cmocka_unit_test(a_shard_takes_a_hole_and_lets_go_when_it_is_cut_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
