/* Rigids made from real files. */
#include "support/rigids.h"

#include <brisance/io.h>

#include <string.h>

static brz_model import(brz_world *world, const char *path) {
    brz_model model = {0};
    assert_ok(world, brz_model_import(world, path, NULL, &model));
    return model;
}

static Box model_bounds(brz_world *world, brz_model model) {
    brz_model_state state;
    assert_ok(world, brz_model_get_state(world, model, &state));
    return (Box){state.low, state.high};
}

static brz_rigid_def model_def(brz_world *world, const char *path) {
    brz_rigid_def def = brz_rigid_def_default();
    def.model = import(world, path);
    def.demolition = BRZ_DEMOLITION_RUNTIME;
    def.material = brz_material_preset(world, BRZ_PRESET_GLASS);
    return def;
}

static void assert_exact_inertia(brz_world *world, brz_rigid_state piece) {
    brz_visual_state visual;
    brz_mesh_report report;
    assert_ok(world, brz_visual_get_state(world, piece.visual, &visual));
    assert_ok(world, brz_mesh_get_report(world, visual.mesh, &report));
    Vec3 moments = body_state(world, piece.body).moments;
    double trace = 2500 * (report.inertia[0].x + report.inertia[1].y + report.inertia[2].z);
    assert_near((moments.x + moments.y + moments.z) / trace, 1, 0.01);
}

static void the_shards_of_a_dropped_mug_lie_on_the_floor(void **state) {
    (void)state;
    const char *path = test_model("single/mug.obj");
    brz_world *world = new_bullet_world(NULL);
    add_floor(world);
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.amount = 30;
    brz_rigid_def def = model_def(world, path);
    def.fracture = &fracture;
    def.pose.position.y = 1.5;
    brz_rigid mug = new_rigid(world, &def);
    run_for(world, 4);
    assert_true(is_broken(world, mug));
    uint32_t count = rigid_state(world, mug).child_count;
    uint32_t on_floor = 0;
    for (uint32_t i = 0; i < count; i++) {
        double lowest = drawn_bounds(world, child_at(world, mug, i)).low.y;
        assert_between(lowest, -0.001, 0.04);
        on_floor += lowest < 0.001;
        assert_exact_inertia(world, child_state(world, mug, i));
    }
    /* The others lie on their neighbours. */
    assert_between(on_floor, 0.75 * count, count);
    brz_world_destroy(world);
}

static void a_bullet_breaks_a_windshield_and_flies_on(void **state) {
    (void)state;
    const char *path = test_model("single/windshield.glb");
    brz_world *world = new_weightless_world();
    brz_rigid_def def = model_def(world, path);
    def.simulation = BRZ_SIMULATION_STATIC;
    def.collider = BRZ_COLLIDER_TRIANGLES;
    brz_rigid pane = new_rigid(world, &def);
    Vec3 centre = rigid_state(world, pane).centre;
    Vec3 way = v3_normalize(v3(0, -1, centre.z > 0 ? -1 : 1));
    brz_bullet_body_def bullet =
        body_def_at(ball_shape(world, 0.01), v3_add_scaled(centre, way, -7), 0.033);
    bullet.velocity = v3_scale(way, 300);
    bullet.ccd_radius = 0.008F;
    brz_body ball = add_body(world, &bullet);
    run_for(world, 0.2);
    assert_true(is_broken(world, pane));
    assert_between(v3_dot(body_state(world, ball).velocity, way), 100, 299);
    assert_between(v3_dot(v3_sub(body_state(world, ball).pose.position, centre), way), 10, 60);
    brz_world_destroy(world);
}

static brz_rigid add_stand_in(brz_world *world, const brz_model *reference) {
    Box bounds = model_bounds(world, *reference);
    brz_rigid_def def = brz_rigid_def_default();
    def.model = new_model(world);
    add_box_node(world, def.model, "whole", BRZ_NODE_NONE, box_centre(bounds), box_extent(bounds));
    def.demolition = BRZ_DEMOLITION_REFERENCE;
    def.references = reference;
    def.reference_count = 1;
    def.pose = (brz_pose){{1, 2, 3}, {0, (float)sin(PI / 9), 0, (float)cos(PI / 9)}};
    def.scale = (brz_vec3){0.25F, 0.25F, 0.25F};
    return new_rigid(world, &def);
}

static void a_turned_and_scaled_reference_fills_the_same_bounds(void **state) {
    (void)state;
    const char *path = test_model("prefractured/cube_fragments.glb");
    brz_world *world = new_weightless_world();
    brz_model reference = import(world, path);
    brz_rigid cube = add_stand_in(world, &reference);
    Pose pose = pose_widen(rigid_state(world, cube).pose);
    Box before = drawn_bounds(world, cube);
    assert_ok(world, brz_rigid_demolish(world, cube, NULL));
    assert_int_equal(rigid_state(world, cube).child_count, 8);
    assert_near_vector(drawn_bounds_of_children(world, cube).low, before.low, 2e-3);
    assert_near_vector(drawn_bounds_of_children(world, cube).high, before.high, 2e-3);
    for (uint32_t i = 0; i < 8; i++) {
        brz_rigid_state piece = child_state(world, cube, i);
        uint32_t node;
        brz_mesh mesh;
        brz_mesh_report report;
        assert_ok(world, brz_model_find_node(world, reference, piece.name, &node));
        assert_ok(world, brz_model_merge(world, reference, node, &mesh));
        assert_ok(world, brz_mesh_get_report(world, mesh, &report));
        assert_near_vector(body_state(world, piece.body).pose.position,
                           pose_apply(pose, v3_scale(report.centre, 0.25)), 1e-4);
    }
    brz_world_destroy(world);
}

static void a_reference_with_slivers_and_the_whole_in_it_is_sorted_out_and_reported(void **state) {
    (void)state;
    const char *path = test_model("prefractured/brokenCube.glb");
    brz_world *world = new_weightless_world();
    brz_model reference = import(world, path);
    brz_rigid cube = add_stand_in(world, &reference);
    brz_rigid_state whole = rigid_state(world, cube);
    assert_ok(world, brz_rigid_demolish(world, cube, NULL));
    uint32_t wholes = 0;
    uint32_t empties = 0;
    uint32_t slivers = 0;
    for (const brz_event *event; (event = brz_world_poll_event(world));) {
        wholes += strstr(event->name, "it is the whole") != NULL;
        empties += strstr(event->name, "no mesh") != NULL;
        slivers += strstr(event->name, "sliver") != NULL;
    }
    assert_int_equal(wholes, 1);
    assert_true(empties > 0 && slivers > 0);
    assert_int_equal(rigid_state(world, cube).child_count + slivers, 249);
    run_for(world, 0.3);
    Totals totals = totals_of(world, (brz_body){0});
    assert_near(totals.mass / whole.mass, 1, 1e-4);
    assert_between(totals.top_speed, 0, 0.5);
    brz_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_shards_of_a_dropped_mug_lie_on_the_floor),
        cmocka_unit_test(a_bullet_breaks_a_windshield_and_flies_on),
        cmocka_unit_test(a_turned_and_scaled_reference_fills_the_same_bounds),
        cmocka_unit_test(a_reference_with_slivers_and_the_whole_in_it_is_sorted_out_and_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
