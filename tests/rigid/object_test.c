/* Mesh roots, nested clusters, skinned meshes and references. */
#include "support/rigids.h"
#include "support/shapes.h"

#include <string.h>

static const Vec3 unit = {1, 1, 1};
static const Vec3 empty = {0, 0, 0};

/* A row of four cubes along x: "a", then "pair" with "b" and "c", then "d". */
static brz_model row_model(brz_world *world) {
    brz_model model = new_model(world);
    uint32_t top = add_box_node(world, model, "Scene", BRZ_NODE_NONE, v3(0, 0, 0), empty);
    add_box_node(world, model, "a", top, v3(0, 0, 0), unit);
    uint32_t pair = add_box_node(world, model, "pair", top, v3(1.5, 0, 0), empty);
    add_box_node(world, model, "b", pair, v3(-0.5, 0, 0), unit);
    add_box_node(world, model, "c", pair, v3(0.5, 0, 0), unit);
    add_box_node(world, model, "d", top, v3(3, 0, 0), unit);
    return model;
}

static brz_rigid child_named(brz_world *world, brz_rigid parent, const char *name) {
    uint32_t i = 0;
    while (strcmp(child_state(world, parent, i).name, name) != 0) {
        i++;
    }
    return child_at(world, parent, i);
}

static Vec3 centre_of(brz_world *world, brz_rigid parent, const char *name) {
    return body_state(world, rigid_state(world, child_named(world, parent, name)).body)
        .pose.position;
}

static brz_rigid_def row_def(brz_world *world, brz_object object) {
    brz_rigid_def def = brz_rigid_def_default();
    def.model = row_model(world);
    def.object = object;
    def.demolition = BRZ_DEMOLITION_RUNTIME;
    def.pose = (brz_pose){{0, 10, 0}, {0, 0, (float)sqrt(0.5), (float)sqrt(0.5)}};
    def.scale = (brz_vec3){2, 1, 1};
    return def;
}

static void a_mesh_root_makes_a_rigid_of_each_mesh(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid_def def = row_def(world, BRZ_OBJECT_MESH_ROOT);
    brz_rigid root = new_rigid(world, &def);
    assert_int_equal(rigid_state(world, root).child_count, 4);
    assert_int_equal(rigid_state(world, root).body.bits, 0);
    assert_near_vector(centre_of(world, root, "c"), v3(0, 14, 0), 1e-5);
    assert_ok(world, brz_rigid_demolish(world, child_named(world, root, "b"), NULL));
    assert_int_equal(brz_world_visual_count(world), 3 + 15);
    assert_ok(world, brz_rigid_demolish(world, root, NULL));
    assert_int_equal(brz_world_visual_count(world), 4 * 15);
    assert_ok(world, brz_rigid_destroy(world, child_named(world, root, "a")));
    assert_ok(world, brz_rigid_reset(world, root, BRZ_RESET_ALL));
    assert_int_equal(brz_world_visual_count(world), 3);
    assert_ok(world, brz_rigid_destroy(world, root));
    assert_int_equal(brz_world_rigid_count(world), 0);

    def.node = 2;
    assert_int_equal(rigid_state(world, new_rigid(world, &def)).child_count, 2);
    brz_world_destroy(world);
}

static void a_nested_cluster_comes_apart_level_by_level(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid_def def = row_def(world, BRZ_OBJECT_NESTED_CLUSTER);
    def.depth = 0;
    def.safe_time = 0;
    def.velocity.z = 2;
    brz_rigid cluster = new_rigid(world, &def);
    assert_near(totals_of(world, (brz_body){0}).mass, 8 * CONCRETE_DENSITY, 0.1);
    assert_near_vector(rigid_state(world, cluster).centre, v3(0, 13, 0), 1e-5);

    assert_ok(world, brz_rigid_demolish(world, cluster, NULL));
    assert_int_equal(rigid_state(world, cluster).child_count, 3);
    assert_near_vector(centre_of(world, cluster, "d"), v3(0, 16, 0), 1e-5);
    assert_near_vector(centre_of(world, cluster, "pair"), v3(0, 13, 0), 1e-5);
    brz_rigid pair = child_named(world, cluster, "pair");
    assert_ok(world, brz_rigid_demolish(world, pair, NULL));
    assert_int_equal(rigid_state(world, pair).child_count, 2);
    assert_near_vector(centre_of(world, pair, "b"), v3(0, 12, 0), 1e-5);
    assert_ok(world, brz_rigid_demolish(world, child_named(world, pair, "c"), NULL));
    assert_near(totals_of(world, (brz_body){0}).momentum.z, 16 * CONCRETE_DENSITY, 0.1);
    brz_world_destroy(world);
}

/* A bar of 4 m along x, whose right half turns about z at the origin, a quarter turn a second. */
static brz_model arm_model(brz_world *world) {
    brz_model model = new_model(world);
    brz_model_joint_def joint = brz_model_joint_def_default();
    joint.node = add_box_node(world, model, "shoulder", BRZ_NODE_NONE, v3(0, 0, 0), empty);
    assert_ok(world, brz_model_add_joint(world, model, &joint, NULL));
    joint.node = add_box_node(world, model, "elbow", joint.node, v3(0, 0, 0), empty);
    assert_ok(world, brz_model_add_joint(world, model, &joint, NULL));
    const brz_vec3 lows[] = {{-2, -0.1F, -0.1F}, {0.2F, -0.1F, -0.1F}};
    const brz_vec3 highs[] = {{-0.2F, 0.1F, 0.1F}, {2, 0.1F, 0.1F}};
    brz_model_node_def skin = brz_model_node_def_default();
    skin.mesh = shape_boxes(world, lows, highs, 2);
    brz_mesh_view view;
    assert_ok(world, brz_mesh_get_view(world, skin.mesh, &view));
    uint16_t joints[4 * 72] = {0};
    float weights[4 * 72] = {0};
    for (uint32_t i = 0; i < view.vertex_count; i++) {
        joints[4 * i] = view.positions[i].x > 0;
        weights[4 * i] = 1;
    }
    skin.joints = joints;
    skin.weights = weights;
    assert_ok(world, brz_model_add_node(world, model, &skin, NULL));
    brz_model_track_def track = brz_model_track_def_default();
    track.node = joint.node;
    track.key_count = 3;
    track.times = (const float[]){0, 1, 2};
    track.rotations =
        (const brz_quat[]){{0, 0, 0, 1}, {0, 0, (float)sqrt(0.5), (float)sqrt(0.5)}, {0, 0, 1, 0}};
    assert_ok(world, brz_model_add_track(world, model, &track, NULL));
    return model;
}

static void a_skinned_mesh_breaks_in_its_pose_with_the_speed_of_its_skin(void **state) {
    (void)state;
    for (int by_matrices = 0; by_matrices < 2; by_matrices++) {
        brz_world *world = new_weightless_world();
        brz_rigid_def def = brz_rigid_def_default();
        def.model = arm_model(world);
        def.object = BRZ_OBJECT_SKINNED_MESH;
        def.simulation = BRZ_SIMULATION_KINEMATIC;
        def.demolition = BRZ_DEMOLITION_RUNTIME;
        brz_rigid arm = new_rigid(world, &def);
        for (int step = 50; step <= 60; step++) {
            float matrices[32];
            assert_ok(world, brz_model_sample_clip(world, def.model, 0, step / 60.0, matrices, 2));
            assert_ok(world, by_matrices ? brz_rigid_set_joints(world, arm, matrices, 2)
                                         : brz_rigid_set_clip(world, arm, 0, step / 60.0));
            run_for(world, 1.0 / 60);
        }
        brz_bullet_ray_hit hit;
        assert_ok(world, brz_bullet_cast_ray(world, v3(5, 1.5, 0), v3(-5, 1.5, 0), 0, &hit));
        assert_near(hit.point.x, 0.1, 0.01);

        assert_ok(world, brz_rigid_demolish(world, arm, NULL));
        assert_near_vector(drawn_bounds_of_children(world, arm).high, v3(0.1, 2, 0.1), 1e-4);
        for (uint32_t i = 0; i < rigid_state(world, arm).child_count; i++) {
            brz_rigid_state piece = child_state(world, arm, i);
            Vec3 spin = v3(0, 0, piece.centre.y > 0.15 ? PI / 2 : 0);
            assert_near_vector(piece.velocity, v3_cross(spin, piece.centre), 0.25);
            assert_near_vector(piece.angular_velocity, spin, 0.15);
        }
        brz_world_destroy(world);
    }
}

static brz_rigid_def reference_def(brz_world *world, const brz_model *references, uint32_t count) {
    brz_rigid_def def = cube_def(world, v3(0, 10, 0));
    def.demolition = BRZ_DEMOLITION_REFERENCE;
    def.references = references;
    def.reference_count = count;
    def.scale = (brz_vec3){2, 2, 2};
    return def;
}

static brz_rigid demolished(brz_world *world, const brz_rigid_def *def) {
    brz_rigid rigid = new_rigid(world, def);
    assert_ok(world, brz_rigid_demolish(world, rigid, NULL));
    return rigid;
}

static void a_references_meshes_become_the_pieces(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    brz_model row = row_model(world);
    brz_rigid_def def = reference_def(world, &row, 1);
    assert_near_vector(centre_of(world, demolished(world, &def), "d"), v3(6, 10, 0), 1e-5);
    assert_near(totals_of(world, (brz_body){0}).mass, 8 * CONCRETE_DENSITY, 0.1);

    def.reference_inherits_scale = false;
    def.pose.position.z = 5;
    assert_near_vector(centre_of(world, demolished(world, &def), "d"), v3(3, 10, 5), 1e-5);

    def.reference_adds_rigid = false;
    def.pose.position.z = 10;
    brz_rigid drawn_only = demolished(world, &def);
    run_for(world, 0.5);
    assert_int_equal(child_state(world, drawn_only, 0).body.bits, 0);
    assert_near_vector(drawn_bounds_of_children(world, drawn_only).high, v3(3.5, 10.5, 10.5), 1e-5);
    brz_world_destroy(world);
}

static void one_mesh_is_broken_an_empty_reference_vanishes_and_the_seed_picks(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_model references[] = {row_model(world), new_model(world), {0}};
    add_box_node(world, references[1], "slab", BRZ_NODE_NONE, v3(0, 1, 0), v3(1, 0.1, 1));
    brz_fracture_def fracture = brz_fracture_def_default();
    brz_rigid_def def = reference_def(world, references, 3);
    def.fracture = &fracture;
    uint32_t seen = 0;
    for (; fracture.seed < 20; fracture.seed++) {
        def.pose.position.z += 5;
        brz_rigid rigid = demolished(world, &def);
        uint32_t count = rigid_state(world, rigid).child_count;
        seen |= 1U << count;
        if (count == 15) {
            assert_near(drawn_bounds_of_children(world, rigid).low.y, 11.9, 1e-4);
        }
        assert_int_equal(rigid_state(world, rigid).visual.bits, 0);
    }
    assert_int_equal(seen, 1U << 0 | 1U << 4 | 1U << 15);
    brz_world_destroy(world);
}

static void a_references_names_match_its_bodies_in_any_order_of_nodes(void **state) {
    (void)state;
    static const char *const orders[] = {"abcd", "dcba", "cadb"};
    for (int i = 0; i < 3; i++) {
        brz_world *world = new_weightless_world();
        brz_model model = new_model(world);
        for (const char *name = orders[i]; *name; name++) {
            add_box_node(world, model, (char[]){*name, 0}, BRZ_NODE_NONE, v3(*name - 'a', 0, 0),
                         unit);
        }
        brz_rigid_def def = reference_def(world, &model, 1);
        def.scale = (brz_vec3){0.25F, 0.25F, 0.25F};
        def.pose.rotation = (brz_quat){0, (float)sin(PI / 9), 0, (float)cos(PI / 9)};
        brz_rigid rigid = demolished(world, &def);
        for (int k = 0; k < 4; k++) {
            assert_near_vector(centre_of(world, rigid, (char[]){(char)('a' + k), 0}),
                               v3(k * cos(2 * PI / 9) / 4, 10, -k * sin(2 * PI / 9) / 4), 1e-5);
        }
        brz_world_destroy(world);
    }
}

static void a_reset_makes_a_nested_cluster_and_a_reference_whole_again(void **state) {
    (void)state;
    for (int is_nested = 0; is_nested < 2; is_nested++) {
        brz_world *world = new_bullet_world(NULL);
        brz_model row = row_model(world);
        brz_rigid_def def =
            is_nested ? row_def(world, BRZ_OBJECT_NESTED_CLUSTER) : reference_def(world, &row, 1);
        brz_rigid rigid = new_rigid(world, &def);
        Box before = drawn_bounds(world, rigid);
        for (int round = 0; round < 2; round++) {
            run_for(world, 0.3);
            assert_ok(world, brz_rigid_demolish(world, rigid, NULL));
            assert_int_equal(brz_world_visual_count(world), is_nested ? 3 : 4);
            assert_ok(world, brz_rigid_reset(world, rigid, BRZ_RESET_ALL));
            assert_int_equal(brz_world_visual_count(world), 1);
            assert_near_vector(drawn_bounds(world, rigid).low, before.low, 1e-5);
            assert_near(totals_of(world, (brz_body){0}).top_speed, 0, 0);
        }
        brz_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mesh_root_makes_a_rigid_of_each_mesh),
        cmocka_unit_test(a_nested_cluster_comes_apart_level_by_level),
        cmocka_unit_test(a_skinned_mesh_breaks_in_its_pose_with_the_speed_of_its_skin),
        cmocka_unit_test(a_references_meshes_become_the_pieces),
        cmocka_unit_test(one_mesh_is_broken_an_empty_reference_vanishes_and_the_seed_picks),
        cmocka_unit_test(a_references_names_match_its_bodies_in_any_order_of_nodes),
        cmocka_unit_test(a_reset_makes_a_nested_cluster_and_a_reference_whole_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
