#include "vehicle/rig.h"

typedef struct Wreck {
    Rig rig;
    brz_part hood, door;
    brz_mesh hood_mesh;
    brz_bullet_wheel_state wheels[4]; /* as new */
    uint32_t visuals;
    brz_body loose_wheel;
} Wreck;

static Wreck new_car(const brz_vehicle_damage_def *damage) {
    Wreck wreck = {.rig = driving_rig(damage)};
    const Rig *rig = &wreck.rig;
    brz_part_def def = hood_def(rig);
    def.deactivate_after = 0.5F;
    wreck.hood_mesh = def.mesh;
    wreck.hood = add_part(rig->world, &def);
    def = door_def(rig);
    wreck.door = add_part(rig->world, &def);
    brz_light_def light = brz_light_def_default();
    light.pose.position = v3(0.6, 0, 1.5);
    assert_ok(rig->world, brz_vehicle_add_light(rig->world, rig->vehicle, &light));
    for (uint32_t i = 0; i < 4; i++) {
        assert_ok(rig->world, brz_bullet_car_get_wheel(rig->world, rig->car, i, &wreck.wheels[i]));
    }
    wreck.visuals = brz_world_visual_count(rig->world);
    return wreck;
}

/* Leaves the hood disabled, the door loose, a wheel off, one bent, one flat, and the light out. */
static void smash(Wreck *wreck) {
    const Rig *rig = &wreck->rig;
    hit(rig, v3(0.8, -0.2, 1.3), 8);
    hit(rig, v3(0.6, -0.1, 1.1), 10);
    hit(rig, v3(0.5, 0.3, 1.4), 10);
    hit(rig, v3(-0.8, -0.2, -1.3), 3);
    hit(rig, v3(0.93, 0.1, -0.4), 1.5);
    assert_ok(rig->world, brz_vehicle_deflate(rig->world, rig->vehicle, REAR_LEFT));
    run_for(rig->world, 1);
    wreck->loose_wheel = wheel_state(rig, FRONT_LEFT).body;
    assert_true(wreck->loose_wheel.bits != 0);
    assert_int_equal(part_state(rig->world, wreck->hood).phase, BRZ_PART_DISABLED);
    assert_int_equal(part_state(rig->world, wreck->door).phase, BRZ_PART_LOOSE);
    assert_false(light_state(rig, 0).is_lit);
}

static void assert_same_vertices(brz_mesh_view a, brz_mesh_view b) {
    assert_int_equal(a.vertex_count, b.vertex_count);
    assert_memory_equal(a.positions, b.positions, a.vertex_count * sizeof(brz_vec3));
    assert_memory_equal(a.normals, b.normals, a.vertex_count * sizeof(brz_vec3));
}

static void assert_as_new(const Wreck *wreck) {
    const Rig *rig = &wreck->rig;
    brz_vehicle_state vehicle = vehicle_state(rig);
    assert_false(vehicle.is_damaged || vehicle.is_repairing);
    assert_true(vehicle.has_stability_control);
    assert_same_vertices(panel_view(rig, 0), mesh_view(rig->world, rig->mesh));
    for (uint32_t i = 0; i < 4; i++) {
        brz_bullet_wheel_state ray;
        assert_ok(rig->world, brz_bullet_car_get_wheel(rig->world, rig->car, i, &ray));
        assert_int_equal(wheel_state(rig, i).phase, BRZ_WHEEL_INFLATED);
        assert_near_vector(v3_widen(ray.mounting), v3_widen(wreck->wheels[i].mounting), 0);
        assert_near(ray.radius, wreck->wheels[i].radius, 0);
        assert_near(ray.grip, wreck->wheels[i].grip, 0);
    }
    for (int i = 0; i < 2; i++) {
        brz_part_state part = part_state(rig->world, i ? wreck->door : wreck->hood);
        assert_int_equal(part.phase, BRZ_PART_LOCKED);
        assert_near(part.strength, 100, 0);
        assert_between(part.offset + part.angle, 0, 0.001);
    }
    brz_mesh hood = visual_state(rig->world, part_state(rig->world, wreck->hood).visual).mesh;
    assert_same_vertices(mesh_view(rig->world, hood), mesh_view(rig->world, wreck->hood_mesh));
    assert_true(light_state(rig, 0).is_lit);
    assert_near(light_state(rig, 0).strength, 100, 0);
    assert_int_equal(brz_world_visual_count(rig->world), wreck->visuals);
    assert_null(brz_body_native(rig->world, wreck->loose_wheel));
}

static void a_repair_makes_the_car_new_again_and_again(void **state) {
    (void)state;
    Wreck wreck = new_car(NULL);
    const Rig *rig = &wreck.rig;
    for (int round = 0; round < 3; round++) {
        smash(&wreck);
        assert_ok(rig->world, brz_vehicle_repair(rig->world, rig->vehicle));
        assert_as_new(&wreck);
        run_for(rig->world, 1.5);
        assert_as_new(&wreck);
        assert_near(vehicle_state(rig).pose.position.y, 0.575, 0.01);
        assert_int_equal(take_events(rig->world, BRZ_EVENT_REPAIR).count, 1);
    }
    brz_world_destroy(rig->world);
}

static void a_dent_after_a_repair_is_that_of_a_new_car(void **state) {
    (void)state;
    Rig used = floating_rig(NULL);
    Rig fresh = floating_rig(NULL);
    hit(&used, v3(0.4, 0, 2), 10);
    assert_ok(used.world, brz_vehicle_repair(used.world, used.vehicle));
    hit(&used, v3(0.9, 0, 1.5), 4);
    hit(&fresh, v3(0.9, 0, 1.5), 4);
    assert_same_vertices(panel_view(&used, 0), panel_view(&fresh, 0));
    brz_world_destroy(used.world);
    brz_world_destroy(fresh.world);
}

static void an_accurate_repair_is_gradual_and_an_impact_cancels_it(void **state) {
    (void)state;
    brz_vehicle_damage_def damage = brz_vehicle_damage_def_default();
    damage.dent_mode = BRZ_DENT_ACCURATE;
    damage.repair_time = 2;
    Wreck wreck = new_car(&damage);
    const Rig *rig = &wreck.rig;
    smash(&wreck);
    double depth = vehicle_state(rig).dent_depth;
    double shift = v3_length(v3_widen(wheel_state(rig, REAR_RIGHT).shift));
    assert_ok(rig->world, brz_vehicle_repair(rig->world, rig->vehicle));
    run_for(rig->world, 1);
    assert_true(vehicle_state(rig).is_repairing);
    assert_near(vehicle_state(rig).dent_depth, depth / 4, 1e-3);
    assert_near(v3_length(v3_widen(wheel_state(rig, REAR_RIGHT).shift)), shift / 4, 1e-3);

    hit(rig, v3(0, 0, -2), 1);
    run_for(rig->world, 2);
    assert_false(vehicle_state(rig).is_repairing);
    assert_near(vehicle_state(rig).dent_depth, depth / 4, 1e-3);
    assert_int_equal(take_events(rig->world, BRZ_EVENT_REPAIR).count, 0);

    assert_ok(rig->world, brz_vehicle_repair(rig->world, rig->vehicle));
    run_for(rig->world, 2.05);
    assert_as_new(&wreck);
    brz_world_destroy(rig->world);
}

static void repair_at_once(brz_world *world, const brz_event *event, void *user) {
    ++*(int *)user;
    assert_ok(world, brz_vehicle_repair(world, event->vehicle));
}

static void a_subscriber_to_an_impact_may_repair(void **state) {
    (void)state;
    Wreck wreck = new_car(NULL);
    const Rig *rig = &wreck.rig;
    int repairs = 0;
    brz_subscription_def def = brz_subscription_def_default();
    def.callback = repair_at_once;
    def.user = &repairs;
    def.kind = BRZ_EVENT_VEHICLE_IMPACT;
    assert_ok(rig->world, brz_subscription_create(rig->world, &def, NULL));
    add_wall(rig, 1);
    launch(rig, v3(0, 0, 20));
    for (int step = 0; step < 60; step++) {
        run_for(rig->world, 1.0 / 60);
        brz_world_dispatch_events(rig->world);
    }
    assert_int_equal(repairs, 1);
    assert_as_new(&wreck);
    brz_world_destroy(rig->world);
}

static void without_reattach_what_fell_stays_where_it_lies(void **state) {
    (void)state;
    brz_vehicle_damage_def damage = brz_vehicle_damage_def_default();
    damage.reattach = 0;
    Wreck wreck = new_car(&damage);
    const Rig *rig = &wreck.rig;
    smash(&wreck);
    Vec3 place = part_state(rig->world, wreck.hood).pose.position;
    assert_ok(rig->world, brz_vehicle_repair(rig->world, rig->vehicle));
    assert_near_vector(part_state(rig->world, wreck.hood).pose.position, place, 1e-5);
    run_for(rig->world, 1);
    brz_part_state hood = part_state(rig->world, wreck.hood);
    assert_int_equal(hood.phase, BRZ_PART_DETACHED);
    assert_true(body_state(rig->world, hood.body).in_world);
    assert_int_equal(part_state(rig->world, wreck.door).phase, BRZ_PART_LOCKED);
    assert_int_equal(wheel_state(rig, FRONT_LEFT).phase, BRZ_WHEEL_INFLATED);
    assert_true(body_state(rig->world, wreck.loose_wheel).in_world);
    assert_int_equal(brz_world_visual_count(rig->world), wreck.visuals + 1);
    brz_world_destroy(rig->world);
}

static void the_switches_turn_repair_off_too(void **state) {
    (void)state;
    Wreck wreck = new_car(NULL);
    const Rig *rig = &wreck.rig;
    smash(&wreck);
    for (int run = 0; run < 2; run++) {
        brz_vehicle_damage_def damage = brz_vehicle_damage_def_default();
        damage.use_damage = run == 1;
        damage.use_dents = damage.use_wheels = damage.use_lights = damage.use_parts = run == 0;
        assert_ok(rig->world, brz_vehicle_set_damage_def(rig->world, rig->vehicle, &damage));
        assert_ok(rig->world, brz_vehicle_repair(rig->world, rig->vehicle));
        assert_true(vehicle_state(rig).dent_depth > 0.3F);
        assert_int_equal(wheel_state(rig, FRONT_LEFT).phase, BRZ_WHEEL_DETACHED);
        assert_int_equal(part_state(rig->world, wreck.door).phase, BRZ_PART_LOOSE);
        assert_false(light_state(rig, 0).is_lit);
    }
    brz_world_destroy(rig->world);
}

static void a_wreck_ends_with_its_chassis(void **state) {
    (void)state;
    Wreck wreck = new_car(NULL);
    brz_world *world = wreck.rig.world;
    smash(&wreck);
    assert_ok(world, brz_bullet_body_destroy(world, wreck.rig.chassis));
    run_for(world, 0.2);
    assert_int_equal(brz_world_visual_count(world), 0);
    assert_fails(world, brz_vehicle_repair(world, wreck.rig.vehicle), BRZ_ERROR_HANDLE, "vehicle");
    assert_fails(world, brz_part_destroy(world, wreck.door), BRZ_ERROR_HANDLE, "part");
    brz_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_repair_makes_the_car_new_again_and_again),
        cmocka_unit_test(a_dent_after_a_repair_is_that_of_a_new_car),
        cmocka_unit_test(an_accurate_repair_is_gradual_and_an_impact_cancels_it),
        cmocka_unit_test(a_subscriber_to_an_impact_may_repair),
        cmocka_unit_test(without_reattach_what_fell_stays_where_it_lies),
        cmocka_unit_test(the_switches_turn_repair_off_too),
        cmocka_unit_test(a_wreck_ends_with_its_chassis),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
