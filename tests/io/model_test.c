/* Models built in code: trees, merging, names, numbers and skins. */
#include "geometry/model/model.h"
#include "io/models.h"

static brz_quat about_z(double degrees) {
    return (brz_quat){0, 0, (float)sin(degrees * PI / 360), (float)cos(degrees * PI / 360)};
}

static brz_model new_model(brz_world *world) {
    brz_model model;
    assert_ok(world, brz_model_create(world, NULL, &model));
    return model;
}

static brz_model_node_def node_def(const char *name, uint32_t parent, Vec3 position) {
    brz_model_node_def def = brz_model_node_def_default();
    def.name = name;
    def.parent = parent;
    def.pose.position = position;
    return def;
}

static uint32_t add(brz_world *world, brz_model model, brz_model_node_def def) {
    uint32_t node = 0;
    assert_ok(world, brz_model_add_node(world, model, &def, &node));
    return node;
}

static uint32_t add_cube(brz_world *world, brz_model model, const char *name, uint32_t parent,
                         double x) {
    brz_model_node_def def = node_def(name, parent, v3(x, 0, 0));
    def.mesh = shape_box(world, 0.5F, 0.5F, 0.5F);
    return add(world, model, def);
}

static void shear_and_mirroring_are_baked_into_a_placed_mesh(void **state) {
    brz_world *world = *state;
    brz_model model = new_model(world);
    brz_model_node_def def = node_def("stretch", BRZ_NODE_NONE, v3(10, 0, 0));
    def.scale = (brz_vec3){-3, 1, 1};
    def = node_def("cube", add(world, model, def), v3(1, 2, 0));
    def.pose.rotation = about_z(45);
    def.mesh = shape_box(world, 0.5F, 0.5F, 0.5F);
    uint32_t cube = add(world, model, def);

    brz_mesh placed;
    assert_ok(world, brz_model_get_node_mesh(world, model, cube, &placed));
    brz_mesh_view view = view_of(world, placed);
    Pose pose = pose_widen(node_named(world, model, "cube").model_pose);
    Box bounds = box_empty();
    for (uint32_t v = 0; v < view.vertex_count; v++) {
        bounds = box_include(bounds, pose_apply(pose, v3_widen(view.positions[v])));
        assert_true(v3_dot(v3_widen(view.normals[v]), v3_widen(view.positions[v])) > 0);
    }
    assert_near(check_solid(&view).volume, 3, 1e-5);
    assert_near_vector(box_centre(bounds), v3(7, 2, 0), 1e-5);
    assert_near_vector(box_extent(bounds), v3(3 * sqrt(2), sqrt(2), 1), 1e-5);
    assert_near_vector(state_of(world, model).low, bounds.low, 1e-5);
    assert_near(solid_of(world, model).volume, 3, 1e-5);
}

static void merging_takes_a_subtree_and_leaves_out_colliders_and_lods(void **state) {
    brz_world *world = *state;
    brz_model model = new_model(world);
    uint32_t wall = add_cube(world, model, "wall_LOD0", BRZ_NODE_NONE, 0);
    add_cube(world, model, "col_01", BRZ_NODE_NONE, 5);
    add_cube(world, model, "Column", wall, 2);
    const char *helpers[] = {"UCX_wall", "Proxy.001", "$lod1", "wall_lod2", "col_door", "colDoor"};
    for (size_t i = 0; i < COUNT_OF(helpers); i++) {
        add_cube(world, model, helpers[i], wall, 20);
        assert_int_not_equal(node_named(world, model, helpers[i]).use, BRZ_NODE_DRAWN);
    }
    assert_near(solid_of(world, model).volume, 3, 1e-6);
    brz_mesh mesh;
    assert_ok(world, brz_model_merge(world, model, wall, &mesh));
    brz_mesh_view view = view_of(world, mesh);
    assert_near(view.high.x, 2.5, 0);
    assert_int_equal(view.range_count, 1);
}

static void names_forgive_case_and_blenders_endings(void **state) {
    brz_world *world = *state;
    brz_model model = new_model(world);
    add_cube(world, model, " Main.001", BRZ_NODE_NONE, 0);
    add_cube(world, model, "main", BRZ_NODE_NONE, 0);
    add_cube(world, model, "leg.1", BRZ_NODE_NONE, 0);
    assert_int_equal(index_of(world, model, "main"), 1);
    assert_int_equal(index_of(world, model, "MAIN"), 0);
    assert_int_equal(index_of(world, model, "leg"), BRZ_NODE_NONE);
    assert_ok(world, brz_model_set_property(world, model, 1, "Size Var", "1"));
    assert_ok(world, brz_model_set_property(world, model, 1, "size_var", "  2 \r\n"));
    assert_int_equal(node_named(world, model, "main").property_count, 1);
    assert_string_equal(property_of(world, model, "main", "size_var"), "2");
}

static void numbers_are_read_however_they_were_typed(void **state) {
    (void)state;
    const char *good[] = {"2.5", "2,5", " +2.50 ", "25e-1", "0,25E+1", ".25e1"};
    const char *bad[] = {"", "-", "2.5kg", "1,000.5", "1e", "nan", "1e999", "2 5"};
    double value = 0;
    for (size_t i = 0; i < COUNT_OF(good); i++) {
        assert_true(brz_parse_number(good[i], &value));
        assert_near(value, 2.5, 0);
    }
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_false(brz_parse_number(bad[i], &value));
    }
}

/* A bar from y = -1 to 1, whose top follows an elbow at the origin, and a hat on that elbow. */
static brz_model bending_bar(brz_world *world) {
    brz_model model = new_model(world);
    uint32_t root = add(world, model, node_def("root", BRZ_NODE_NONE, v3(0, -1, 0)));
    uint32_t elbow = add(world, model, node_def("elbow", root, v3(0, 1, 0)));
    brz_model_joint_def joint = brz_model_joint_def_default();
    for (joint.node = root; joint.node <= elbow; joint.node++) {
        assert_ok(world, brz_model_add_joint(world, model, &joint, NULL));
    }
    brz_model_node_def def = node_def("bar", BRZ_NODE_NONE, v3(0, 0, 0));
    def.mesh = shape_box(world, 0.1F, 1, 0.1F);
    brz_mesh_view view = view_of(world, def.mesh);
    uint16_t joints[4 * 24] = {0};
    float weights[4 * 24] = {0};
    for (size_t v = 0; v < view.vertex_count && v < 24; v++) {
        joints[4 * v] = view.positions[v].y > 0;
        weights[4 * v] = 7;
    }
    def.joints = joints;
    def.weights = weights;
    add(world, model, def);
    add_cube(world, model, "hat", elbow, 5);
    const float times[] = {0, 2};
    const brz_quat turns[] = {about_z(0), about_z(160)};
    brz_model_track_def track = brz_model_track_def_default();
    track.times = times;
    track.rotations = turns;
    track.key_count = 2;
    track.node = elbow;
    assert_ok(world, brz_model_add_track(world, model, &track, NULL));
    return model;
}

static void a_clip_turns_joints_at_a_steady_rate_and_repeats(void **state) {
    brz_world *world = *state;
    brz_model model = bending_bar(world);
    float matrices[32];
    assert_ok(world, brz_model_sample_clip(world, model, 0, 4.375, matrices, 2));
    brz_mesh posed;
    brz_mesh rest;
    assert_ok(world, brz_model_merge_posed(world, model, matrices, 2, &posed));
    assert_ok(world, brz_model_merge(world, model, BRZ_NODE_NONE, &rest));
    brz_mesh_view before = view_of(world, rest);
    brz_mesh_view after = view_of(world, posed);
    Pose turn = pose_widen((brz_pose){.rotation = about_z(30)});
    assert_int_equal(after.vertex_count, before.vertex_count);
    for (uint32_t v = 0; v < before.vertex_count; v++) {
        Pose wanted = before.positions[v].y > -1 ? turn : pose_identity();
        assert_near_vector(v3_widen(after.positions[v]),
                           pose_apply(wanted, v3_widen(before.positions[v])), 1e-4);
        assert_near_vector(v3_widen(after.normals[v]),
                           pose_apply(wanted, v3_widen(before.normals[v])), 1e-4);
    }
}

static void bad_input_is_refused_by_name_and_changes_nothing(void **state) {
    brz_world *world = *state;
    brz_model model = bending_bar(world);
    brz_model_node_def def = node_def("orphan", 9, v3(0, 0, 0));
    assert_fails(world, brz_model_add_node(world, model, &def, NULL), BRZ_ERROR_ARGUMENT, "parent");
    def = node_def("flat", 0, v3(0, 0, 0));
    def.scale.y = 0;
    assert_fails(world, brz_model_add_node(world, model, &def, NULL), BRZ_ERROR_ARGUMENT, "scale");
    brz_model_bond_def bond = brz_model_bond_def_default();
    bond.second = 2;
    assert_fails(world, brz_model_add_bond(world, model, &bond), BRZ_ERROR_ARGUMENT,
                 "'root' and 'bar'");
    float matrices[32] = {[20] = NAN};
    brz_mesh mesh;
    assert_fails(world, brz_model_merge_posed(world, model, matrices, 2, &mesh), BRZ_ERROR_ARGUMENT,
                 "joint 1");
    assert_fails(world, brz_model_merge_posed(world, model, matrices, 1, &mesh), BRZ_ERROR_ARGUMENT,
                 "has 2 joints");
    assert_fails(world, brz_model_sample_clip(world, model, 1, 0, matrices, 2), BRZ_ERROR_ARGUMENT,
                 "clip is 1");
    assert_fails(world, brz_model_merge(world, new_model(world), BRZ_NODE_NONE, &mesh),
                 BRZ_ERROR_MESH, "no triangles");
    assert_int_equal(state_of(world, model).node_count, 4);
    assert_ok(world, brz_model_destroy(world, model));
    assert_fails(world, brz_model_destroy(world, model), BRZ_ERROR_HANDLE, "model");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(shear_and_mirroring_are_baked_into_a_placed_mesh),
        WORLD_TEST(merging_takes_a_subtree_and_leaves_out_colliders_and_lods),
        WORLD_TEST(names_forgive_case_and_blenders_endings),
        WORLD_TEST(numbers_are_read_however_they_were_typed),
        WORLD_TEST(a_clip_turns_joints_at_a_steady_rate_and_repeats),
        WORLD_TEST(bad_input_is_refused_by_name_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
