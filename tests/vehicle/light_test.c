#include "vehicle/rig.h"

static const Vec3 lamp = {0.6, 0, 2};

static brz_light_def lamp_def(void) {
    brz_light_def def = brz_light_def_default();
    def.pose.position = lamp;
    return def;
}

static void add_light(const Rig *rig, const brz_light_def *def) {
    assert_ok(rig->world, brz_vehicle_add_light(rig->world, rig->vehicle, def));
}

static void it_loses_strength_and_goes_out_at_the_break_point(void **state) {
    (void)state;
    Rig rig = floating_rig(NULL);
    brz_light_def def = lamp_def();
    add_light(&rig, &def);
    hit(&rig, v3_add(lamp, v3(0.51, 0, 0)), 10);
    assert_near(light_state(&rig, 0).strength, 100, 0);
    hit(&rig, v3_add(lamp, v3(0.25, 0, 0)), 6);
    assert_near(light_state(&rig, 0).strength, 40, 1e-4);
    assert_true(light_state(&rig, 0).is_lit);
    hit(&rig, v3_add(lamp, v3(0.25, 0, 0)), 0.51);
    assert_false(light_state(&rig, 0).is_lit);
    hit(&rig, lamp, 10);
    Events events = take_events(rig.world, BRZ_EVENT_LIGHT);
    assert_int_equal(events.count, 1);
    assert_int_equal(events.items[0].state, 0);
    assert_near_vector(events.items[0].point, lamp, 1e-6);
    brz_world_destroy(rig.world);
}

static void each_number_is_a_setting(void **state) {
    (void)state;
    Rig rig = floating_rig(NULL);
    brz_light_def def = lamp_def();
    def.strength = 200;
    def.break_point = 150;
    def.radius = 2;
    def.multiplier = 2.5F;
    add_light(&rig, &def);
    def.breakable = 0;
    add_light(&rig, &def);
    hit(&rig, v3_add(lamp, v3(1, 0, 0)), 2);
    assert_near(light_state(&rig, 0).strength, 150, 1e-4);
    assert_false(light_state(&rig, 0).is_lit);
    assert_near(light_state(&rig, 1).strength, 200, 0);
    def.break_point = 200;
    assert_fails(rig.world, brz_vehicle_add_light(rig.world, rig.vehicle, &def), BRZ_ERROR_ARGUMENT,
                 "strength (200) must be more than break_point (200)");
    brz_world_destroy(rig.world);
}

static void the_switch_turns_lights_off(void **state) {
    (void)state;
    brz_vehicle_damage_def damage = brz_vehicle_damage_def_default();
    damage.use_lights = 0;
    Rig rig = floating_rig(&damage);
    brz_light_def def = lamp_def();
    add_light(&rig, &def);
    hit(&rig, lamp, 10);
    assert_true(light_state(&rig, 0).is_lit);
    brz_world_destroy(rig.world);
}

static uint32_t material_of(const Rig *rig) {
    brz_mesh mesh = visual_state(rig->world, light_state(rig, 0).visual).mesh;
    return mesh_view(rig->world, mesh).ranges[0].material;
}

static void a_broken_light_is_drawn_with_its_other_material(void **state) {
    (void)state;
    Rig rig = floating_rig(NULL);
    brz_light_def def = lamp_def();
    assert_ok(rig.world, brz_mesh_create_sphere(rig.world, 0.1F, 3, &def.mesh));
    def.broken_material = 9;
    add_light(&rig, &def);
    hit(&rig, lamp, 10);
    assert_int_equal(material_of(&rig), 9);
    assert_ok(rig.world, brz_vehicle_repair(rig.world, rig.vehicle));
    assert_int_equal(material_of(&rig), 3);
    brz_world_destroy(rig.world);
}

static void a_pane_shatters_as_a_rigid_and_is_whole_after_a_repair(void **state) {
    (void)state;
    Rig rig = floating_rig(NULL);
    brz_rigid_def glass = brz_rigid_def_default();
    brz_light_def def = brz_light_def_default();
    def.pose.position = v3(0, 0.3, 0.5);
    def.shatter = &glass;
    assert_ok(rig.world,
              brz_mesh_create_box(rig.world, (brz_vec3){0.7F, 0.3F, 0.01F}, 0, &def.mesh));
    assert_fails(rig.world, brz_vehicle_add_light(rig.world, rig.vehicle, &def), BRZ_ERROR_ARGUMENT,
                 "BRZ_DEMOLITION_RUNTIME");
    glass.demolition = BRZ_DEMOLITION_RUNTIME;
    glass.depth = 2;
    add_light(&rig, &def);
    launch(&rig, v3(0, 0, 9));
    /* Far from its centre, and on its edge. */
    hit(&rig, v3(0.7, 0.5, 0.5), 4);
    run_for(rig.world, 0.2);
    brz_rigid_state pane;
    brz_rigid_state shard;
    brz_rigid first;
    assert_int_equal(light_state(&rig, 0).visual.bits, 0);
    assert_ok(rig.world, brz_rigid_get_state(rig.world, light_state(&rig, 0).rigid, &pane));
    assert_int_equal(pane.child_count, 15);
    assert_ok(rig.world, brz_rigid_get_child(rig.world, light_state(&rig, 0).rigid, 0, &first));
    assert_ok(rig.world, brz_rigid_get_state(rig.world, first, &shard));
    assert_near_vector(shard.velocity, v3(0, 0, 9), 1.2);
    assert_ok(rig.world, brz_rigid_demolish(rig.world, first, NULL));
    assert_near_vector(vehicle_state(&rig).velocity, v3(0, 0, 9), 0.05);

    assert_ok(rig.world, brz_vehicle_repair(rig.world, rig.vehicle));
    assert_int_equal(brz_world_rigid_count(rig.world), 0);
    assert_int_equal(brz_world_visual_count(rig.world), 2);
    brz_world_destroy(rig.world);
}

static void a_light_on_a_part_goes_where_the_part_goes(void **state) {
    (void)state;
    Rig rig = floating_rig(NULL);
    brz_part_def bumper = bumper_def(&rig);
    bumper.deactivate_after = 1;
    brz_light_def def = lamp_def();
    def.part = add_part(rig.world, &bumper);
    assert_ok(rig.world, brz_mesh_create_sphere(rig.world, 0.1F, 3, &def.mesh));
    add_light(&rig, &def);
    assert_ok(rig.world, brz_part_apply_damage(rig.world, def.part, 100));
    assert_ok(rig.world, brz_body_set_velocity(rig.world, part_state(rig.world, def.part).body,
                                               v3(0, 0, 2), v3(0, 0, 0)));
    run_for(rig.world, 0.5);
    assert_near_vector(light_state(&rig, 0).position, v3_add(lamp, v3(0, 0, 1)), 0.01);
    run_for(rig.world, 0.6);
    assert_int_equal(light_state(&rig, 0).visual.bits, 0);
    assert_ok(rig.world, brz_part_destroy(rig.world, def.part));
    assert_int_equal(vehicle_state(&rig).light_count, 0);
    brz_world_destroy(rig.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_loses_strength_and_goes_out_at_the_break_point),
        cmocka_unit_test(each_number_is_a_setting),
        cmocka_unit_test(the_switch_turns_lights_off),
        cmocka_unit_test(a_broken_light_is_drawn_with_its_other_material),
        cmocka_unit_test(a_pane_shatters_as_a_rigid_and_is_whole_after_a_repair),
        cmocka_unit_test(a_light_on_a_part_goes_where_the_part_goes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
