/* What is taken for a wheel, for the body, and for a vehicle at all. */
#include "vehicle/rig.h"
#include "vehicle/survey.h"

/* One node of `count` boxes: each is a centre, then half extents. */
static void add_boxes(brz_world *world, brz_model model, const char *name, const Vec3 *boxes,
                      uint32_t count) {
    brz_mesh meshes[8];
    brz_pose poses[8];
    for (size_t i = 0; i < count; i++) {
        assert_ok(world, brz_mesh_create_box(world, v3_narrow(boxes[2 * i + 1]), 0, &meshes[i]));
        poses[i] = pose_narrow(pose_at(boxes[2 * i]));
    }
    brz_model_node_def def = brz_model_node_def_default();
    def.name = name;
    assert_ok(world, brz_mesh_merge(world, meshes, poses, NULL, count, &def.mesh));
    assert_ok(world, brz_model_add_node(world, model, &def, NULL));
}

static void add_box_node(brz_world *world, brz_model model, const char *name, Vec3 centre,
                         Vec3 half) {
    add_boxes(world, model, name, (Vec3[]){centre, half}, 1);
}

static const Vec3 tyre = {0.1, 0.3, 0.3};

static brz_model car_body(brz_world *world) {
    brz_model model;
    assert_ok(world, brz_model_create(world, NULL, &model));
    add_box_node(world, model, "Body", v3(0, 0.6, 0), v3(0.9, 0.3, 2));
    add_box_node(world, model, "Windshield", v3(0, 1.15, 0.7), v3(0.8, 0.25, 0.02));
    add_box_node(world, model, "Roof", v3(0, 1.45, 0), v3(0.8, 0.02, 0.7));
    return model;
}

static bool survey(brz_world *world, brz_model model, NodeUse *uses) {
    return brz_survey_vehicle(brz_resolve_model(context_of(world), model, "model"), uses);
}

static void assert_has_four_wheels(brz_world *world, brz_model model, uint32_t panels) {
    brz_vehicle_def def = brz_vehicle_def_default();
    def.model = model;
    Rig rig = {.world = world};
    assert_ok(world, brz_vehicle_create(world, &def, &rig.vehicle));
    assert_int_equal(vehicle_state(&rig).wheel_count, 4);
    assert_int_equal(vehicle_state(&rig).panel_count, panels);
    for (uint32_t i = 0; i < 4; i++) {
        brz_wheel_state wheel;
        assert_ok(world, brz_vehicle_get_wheel(world, rig.vehicle, i, &wheel));
        assert_near(wheel.radius, 0.3, 1e-5);
    }
}

static void one_mesh_may_hold_two_wheels_and_an_axle_or_all_four(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_model model = car_body(world);
    add_boxes(world, model, "Wheel_front", (Vec3[]){{-0.9, 0.3, 1.3}, tyre, {0.9, 0.3, 1.3}, tyre},
              2);
    add_boxes(
        world, model, "RearWheels",
        (Vec3[]){
            {-0.9, 0.3, -1.3}, tyre, {0.9, 0.3, -1.3}, tyre, {0, 0.3, -1.3}, {0.9, 0.03, 0.03}},
        3);
    assert_has_four_wheels(world, model, 4);
    model = car_body(world);
    add_boxes(world, model, "Wheels",
              (Vec3[]){{-0.9, 0.3, 1.7},
                       tyre,
                       {0.9, 0.3, 1.7},
                       tyre,
                       {-0.9, 0.3, -1.7},
                       tyre,
                       {0.9, 0.3, -1.7},
                       tyre},
              4);
    assert_has_four_wheels(world, model, 3);
    brz_world_destroy(world);
}

static void a_roof_over_the_windows_and_a_wheel_in_the_cabin_are_body(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_model model = car_body(world);
    add_box_node(world, model, "Wheel.004", v3(0.4, 0.95, 0.4), v3(0.18, 0.18, 0.02));
    for (int i = 0; i < 4; i++) {
        add_box_node(world, model, "Wheel", v3(i % 2 ? 0.7 : -0.7, 0.3, i < 2 ? 1.3 : -1.3), tyre);
    }
    NodeUse uses[8];
    assert_true(survey(world, model, uses));
    assert_int_equal(uses[2].role, ROLE_BODY);
    assert_int_equal(uses[3].role, ROLE_BODY);
    assert_has_four_wheels(world, model, 4);
    brz_world_destroy(world);
}

static void a_town_a_mill_and_a_house_are_no_vehicles(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    NodeUse uses[16];
    for (int has_ground = 0; has_ground < 2; has_ground++) {
        brz_model town = car_body(world);
        add_boxes(world, town, "Wheels", (Vec3[]){{-0.9, 0.3, 1.3}, tyre, {0.9, 0.3, 1.3}, tyre},
                  2);
        add_box_node(world, town, "Hood", v3(0, 0.93, 1.4), v3(0.7, 0.03, 0.5));
        assert_true(survey(world, town, uses));
        for (int i = 1; i <= 3; i++) {
            add_box_node(world, town, "Shop", v3(12 * i, 3, 0), v3(4, 3, 4));
            add_box_node(world, town, "Door", v3(12 * i, 1, 4), v3(0.5, 1, 0.1));
        }
        if (has_ground) {
            add_box_node(world, town, "Street", v3(15, -0.1, 0), v3(30, 0.1, 20));
        }
        assert_false(survey(world, town, uses));
    }
    brz_model mill;
    assert_ok(world, brz_model_create(world, NULL, &mill));
    add_box_node(world, mill, "Walls", v3(0, 3, 0), v3(4, 3, 4));
    add_box_node(world, mill, "Door", v3(0, 1, 4), v3(0.5, 1, 0.1));
    add_box_node(world, mill, "Hatch", v3(0, 6, 0), v3(0.5, 0.1, 0.5));
    add_box_node(world, mill, "Water wheel", v3(4.5, 2, 0), v3(0.4, 2, 2));
    assert_false(survey(world, mill, uses));
    brz_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_mesh_may_hold_two_wheels_and_an_axle_or_all_four),
        cmocka_unit_test(a_roof_over_the_windows_and_a_wheel_in_the_cabin_are_body),
        cmocka_unit_test(a_town_a_mill_and_a_house_are_no_vehicles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
