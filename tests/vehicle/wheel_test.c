#include "vehicle/rig.h"

static Vec3 wheel_centre(const Rig *rig, uint32_t index) {
    brz_wheel_state wheel = wheel_state(rig, index);
    return v3_add(v3_widen(wheel.centre), v3_widen(wheel.shift));
}

static brz_bullet_wheel_state ray_state(const Rig *rig, uint32_t index) {
    brz_bullet_wheel_state ray;
    assert_ok(rig->world, brz_bullet_car_get_wheel(rig->world, rig->car, index, &ray));
    return ray;
}

static void knock_off(const Rig *rig, uint32_t index) {
    hit(rig, wheel_centre(rig, index), 6);
    hit(rig, wheel_centre(rig, index), 6);
}

/* How far aside it ends up, in m, after 3 s at half throttle. */
static double drift_of(const Rig *rig) {
    assert_ok(rig->world, brz_bullet_car_drive(rig->world, rig->car, 0.5F, 0, 0));
    run_for(rig->world, 3);
    double drift = fabs(vehicle_state(rig).pose.position.x);
    brz_world_destroy(rig->world);
    return drift;
}

static void an_impact_shifts_the_mounting_by_the_dent_formula(void **state) {
    (void)state;
    brz_vehicle_damage_def damage = brz_vehicle_damage_def_default();
    damage.wheel_reach = 1.5F;
    damage.wheel_multiplier = 0.8F;
    Rig rig = driving_rig(&damage);
    Vec3 centre = wheel_centre(&rig, FRONT_LEFT);
    Vec3 mounting = v3_widen(ray_state(&rig, FRONT_LEFT).mounting);
    brz_visual visual = wheel_state(&rig, FRONT_LEFT).visual;
    brz_visual_state before = visual_state(rig.world, visual);
    hit(&rig, v3_add(centre, v3(0.5, 0, 0)), 5);
    Vec3 shift = v3_scale(v3_normalize(centre), -0.05 * 5 * 0.8 * smooth_falloff(0.5, 1.5));
    assert_near_vector(v3_widen(wheel_state(&rig, FRONT_LEFT).shift), shift, 1e-5);
    assert_near_vector(v3_widen(ray_state(&rig, FRONT_LEFT).mounting), v3_add(mounting, shift),
                       1e-5);
    assert_near_vector(v3_widen(wheel_state(&rig, FRONT_RIGHT).shift), v3(0, 0, 0), 0);
    brz_visual_state after = visual_state(rig.world, visual);
    assert_near_vector(after.offset.position, v3_add(before.offset.position, shift), 1e-4);
    assert_int_equal(after.version, before.version);
    assert_int_equal(after.mesh.bits, before.mesh.bits);
    brz_world_destroy(rig.world);
}

static void a_shifted_wheel_pulls_the_car_aside(void **state) {
    (void)state;
    Rig sound = driving_rig(NULL);
    assert_between(drift_of(&sound), 0, 0.02);
    Rig bent = driving_rig(NULL);
    hit(&bent, wheel_centre(&bent, FRONT_LEFT), 5);
    double pulled = drift_of(&bent);
    assert_between(pulled, 0.4, 5);
    brz_vehicle_damage_def damage = brz_vehicle_damage_def_default();
    damage.wheel_toe = 0;
    Rig straight = driving_rig(&damage);
    hit(&straight, wheel_centre(&straight, FRONT_LEFT), 5);
    assert_between(drift_of(&straight), 0, pulled / 3);
}

static void past_the_maximum_it_comes_off_with_its_speed_and_spin(void **state) {
    (void)state;
    Rig rig = driving_rig(NULL);
    launch(&rig, v3(0, 0, 10));
    run_for(rig.world, 0.2);
    double speed = vehicle_state(&rig).velocity.z;
    brz_mesh mesh = visual_state(rig.world, wheel_state(&rig, FRONT_LEFT).visual).mesh;
    uint32_t visuals = brz_world_visual_count(rig.world);
    hit(&rig, wheel_centre(&rig, FRONT_LEFT), 9.9);
    assert_int_equal(wheel_state(&rig, FRONT_LEFT).phase, BRZ_WHEEL_INFLATED);
    assert_true(vehicle_state(&rig).has_stability_control);
    Vec3 place = visual_state(rig.world, wheel_state(&rig, FRONT_LEFT).visual).pose.position;
    hit(&rig, wheel_centre(&rig, FRONT_LEFT), 0.5);

    brz_wheel_state wheel = wheel_state(&rig, FRONT_LEFT);
    assert_int_equal(wheel.phase, BRZ_WHEEL_DETACHED);
    assert_int_equal(wheel.visual.bits, 0);
    assert_false(vehicle_state(&rig).has_stability_control);
    brz_body_state body = body_state(rig.world, wheel.body);
    assert_near(body.mass, 20, 1e-4);
    assert_near_vector(body.pose.position, place, 0.01);
    assert_near_vector(body.velocity, body_state(rig.world, rig.chassis).velocity, 0.1);
    assert_near_vector(body.angular_velocity, v3(speed / TYRE_RADIUS, 0, 0), 5);
    assert_int_equal(brz_world_visual_count(rig.world), visuals);
    brz_visual_state copy = visual_state(rig.world, brz_world_visual_at(rig.world, 0));
    for (uint32_t i = 0; i < visuals && copy.body.bits != wheel.body.bits; i++) {
        copy = visual_state(rig.world, brz_world_visual_at(rig.world, i));
    }
    assert_int_equal(copy.mesh.bits, mesh.bits);
    Events events = take_events(rig.world, BRZ_EVENT_WHEEL);
    assert_int_equal(events.count, 1);
    assert_int_equal(events.items[0].index, FRONT_LEFT);
    assert_int_equal(events.items[0].state, BRZ_WHEEL_DETACHED);
    brz_world_destroy(rig.world);
}

static void lost_wheels_neither_carry_steer_nor_drive(void **state) {
    (void)state;
    Rig rig = driving_rig(NULL);
    for (uint32_t i = 0; i < 4; i++) {
        knock_off(&rig, i);
        brz_pose aside = pose_narrow(pose_at(v3(10 + i, 1, 0)));
        assert_ok(rig.world, brz_body_set_pose(rig.world, wheel_state(&rig, i).body, aside));
    }
    assert_ok(rig.world, brz_bullet_car_drive(rig.world, rig.car, 1, 1, 0));
    run_for(rig.world, 2);
    assert_near_vector(vehicle_state(&rig).pose.position, v3(0, 0.3, 0), 0.02);
    assert_false(ray_state(&rig, REAR_LEFT).is_on_ground);
    brz_world_destroy(rig.world);
}

static void without_detachment_it_stops_at_the_maximum(void **state) {
    (void)state;
    brz_vehicle_damage_def damage = brz_vehicle_damage_def_default();
    damage.wheel_detachment = 0;
    damage.max_wheel_shift = 0.2F;
    Rig rig = driving_rig(&damage);
    knock_off(&rig, REAR_RIGHT);
    assert_int_equal(wheel_state(&rig, REAR_RIGHT).phase, BRZ_WHEEL_INFLATED);
    assert_near(v3_length(v3_widen(wheel_state(&rig, REAR_RIGHT).shift)), 0.2, 1e-6);
    brz_world_destroy(rig.world);
}

static void a_wheel_with_no_mesh_and_no_car_comes_off_as_a_ball(void **state) {
    (void)state;
    brz_vehicle_damage_def damage = brz_vehicle_damage_def_default();
    damage.wheel_mass = 8;
    Rig rig = floating_rig(&damage);
    brz_wheel_def def = brz_wheel_def_default();
    def.pose.position = v3(0.8, -0.25, 1.3);
    def.radius = 0.4F;
    assert_ok(rig.world, brz_vehicle_add_wheel(rig.world, rig.vehicle, &def));
    knock_off(&rig, 0);
    run_for(rig.world, 0.5);
    brz_body_state ball = body_state(rig.world, wheel_state(&rig, 0).body);
    assert_near(ball.mass, 8, 1e-4);
    assert_near_vector(v3_sub(ball.high, ball.low), v3(0.8, 0.8, 0.8), 0.05);
    /* It starts inside the chassis, and is not thrown out of it. */
    assert_near_vector(ball.velocity, v3(0, 0, 0), 1e-4);
    brz_world_destroy(rig.world);
}

static void a_flat_tyre_is_smaller_and_grips_less(void **state) {
    (void)state;
    brz_vehicle_damage_def damage = brz_vehicle_damage_def_default();
    damage.deflated_size = 0.7F;
    damage.deflated_grip = 0.25F;
    Rig rig = driving_rig(&damage);
    brz_bullet_wheel_state before = ray_state(&rig, FRONT_LEFT);
    assert_ok(rig.world, brz_vehicle_deflate(rig.world, rig.vehicle, FRONT_LEFT));
    run_for(rig.world, 1.5);
    brz_bullet_wheel_state after = ray_state(&rig, FRONT_LEFT);
    assert_near(after.grip, 0.25 * before.grip, 1e-6);
    assert_near(after.pose.position.y, 0.7 * TYRE_RADIUS, 0.01);
    assert_near(visual_state(rig.world, wheel_state(&rig, FRONT_LEFT).visual).scale.y, 0.7, 1e-6);
    assert_int_equal(take_events(rig.world, BRZ_EVENT_WHEEL).items[0].state, BRZ_WHEEL_DEFLATED);
    assert_fails(rig.world, brz_vehicle_deflate(rig.world, rig.vehicle, 4), BRZ_ERROR_ARGUMENT,
                 "wheel is 4");
    brz_world_destroy(rig.world);
}

static void the_switch_turns_wheels_off(void **state) {
    (void)state;
    brz_vehicle_damage_def damage = brz_vehicle_damage_def_default();
    damage.use_wheels = 0;
    Rig rig = driving_rig(&damage);
    knock_off(&rig, FRONT_LEFT);
    assert_ok(rig.world, brz_vehicle_deflate(rig.world, rig.vehicle, FRONT_LEFT));
    assert_int_equal(wheel_state(&rig, FRONT_LEFT).phase, BRZ_WHEEL_INFLATED);
    assert_near_vector(v3_widen(wheel_state(&rig, FRONT_LEFT).shift), v3(0, 0, 0), 0);
    brz_world_destroy(rig.world);
}

static void a_pruned_wheel_is_put_right_and_can_be_added_again(void **state) {
    (void)state;
    Rig rig = driving_rig(NULL);
    Vec3 centre = wheel_centre(&rig, FRONT_RIGHT);
    Vec3 mounting = v3_widen(ray_state(&rig, FRONT_RIGHT).mounting);
    hit(&rig, centre, 5);
    assert_ok(rig.world, brz_vehicle_remove_wheel(rig.world, rig.vehicle, FRONT_RIGHT));
    hit(&rig, centre, 5);
    run_for(rig.world, 0.1);
    assert_int_equal(vehicle_state(&rig).wheel_count, 3);
    assert_near_vector(v3_widen(ray_state(&rig, FRONT_RIGHT).mounting), mounting, 0);
    brz_wheel_def def = brz_wheel_def_default();
    def.pose.position = centre;
    assert_ok(rig.world, brz_vehicle_add_wheel(rig.world, rig.vehicle, &def));
    hit(&rig, centre, 5);
    assert_near(v3_distance(v3_widen(ray_state(&rig, FRONT_RIGHT).mounting), mounting), 0.25, 1e-4);
    brz_world_destroy(rig.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_impact_shifts_the_mounting_by_the_dent_formula),
        cmocka_unit_test(a_shifted_wheel_pulls_the_car_aside),
        cmocka_unit_test(past_the_maximum_it_comes_off_with_its_speed_and_spin),
        cmocka_unit_test(lost_wheels_neither_carry_steer_nor_drive),
        cmocka_unit_test(without_detachment_it_stops_at_the_maximum),
        cmocka_unit_test(a_wheel_with_no_mesh_and_no_car_comes_off_as_a_ball),
        cmocka_unit_test(a_flat_tyre_is_smaller_and_grips_less),
        cmocka_unit_test(the_switch_turns_wheels_off),
        cmocka_unit_test(a_pruned_wheel_is_put_right_and_can_be_added_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
