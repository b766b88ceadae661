/* The ray-cast car of the flat API. */
#include "vehicle/rig.h"

static brz_bullet_car_state car_state(const Rig *rig) {
    brz_bullet_car_state car;
    assert_ok(rig->world, brz_bullet_car_get_state(rig->world, rig->car, &car));
    return car;
}

static brz_bullet_wheel_state ray_state(const Rig *rig, uint32_t index) {
    brz_bullet_wheel_state ray;
    assert_ok(rig->world, brz_bullet_car_get_wheel(rig->world, rig->car, index, &ray));
    return ray;
}

/* With no vehicle: a chassis that faces `def.forward`, on wheels 2.6 m apart. */
static Rig bare_car(brz_bullet_car_def def) {
    Rig rig = {.world = new_bullet_world(NULL)};
    add_floor(rig.world);
    def.chassis = rig.chassis = add_box(rig.world, v3(0, 0.6, 0), v3(1.2, 0.2, 1.2), RIG_MASS);
    assert_ok(rig.world, brz_bullet_car_create(rig.world, &def, &rig.car));
    Vec3 forward = v3_widen(def.forward);
    for (int i = 0; i < 4; i++) {
        brz_bullet_wheel_def wheel = brz_bullet_wheel_def_default();
        Vec3 side = v3_scale(v3_cross(v3(0, 1, 0), forward), i % 2 ? -0.8 : 0.8);
        wheel.mounting = v3_narrow(v3_add_scaled(side, forward, i < 2 ? 1.3 : -1.3));
        wheel.steers = i < 2;
        assert_ok(rig.world, brz_bullet_car_add_wheel(rig.world, rig.car, &wheel));
    }
    run_for(rig.world, 1.5);
    return rig;
}

static void it_stands_on_its_springs(void **state) {
    (void)state;
    brz_bullet_car_def def = brz_bullet_car_def_default();
    def.stiffness = 25;
    def.suspension_length = 0.4F;
    Rig rig = bare_car(def);
    double length = 0.4 - TEST_GRAVITY / (4 * 25);
    assert_near(ray_state(&rig, 0).suspension_length, length, 0.003);
    assert_near(ray_state(&rig, 0).load, RIG_MASS * TEST_GRAVITY / 4, 40);
    assert_near(body_state(rig.world, rig.chassis).pose.position.y, length + 0.3, 0.003);
    brz_world_destroy(rig.world);
}

static void a_vehicles_wheels_stand_where_they_were_built(void **state) {
    (void)state;
    Rig rig = driving_rig(NULL);
    assert_near(vehicle_state(&rig).pose.position.y, 0.25 + TYRE_RADIUS, 0.003);
    brz_visual_state wheel = visual_state(rig.world, wheel_state(&rig, REAR_RIGHT).visual);
    assert_near_vector(wheel.pose.position, v3(-0.8, TYRE_RADIUS, -1.3), 0.005);
    brz_world_destroy(rig.world);
}

static void it_speeds_up_coasts_and_brakes_by_its_forces_at_any_rate(void **state) {
    (void)state;
    for (int hertz = 30; hertz <= 240; hertz *= 8) {
        brz_bullet_car_def def = brz_bullet_car_def_default();
        def.engine_force = 6000;
        def.rolling_resistance = 750;
        def.brake_force = 6750;
        Rig rig = bare_car(def);
        assert_ok(rig.world, brz_bullet_car_drive(rig.world, rig.car, 1, 0, 0));
        run_at(rig.world, 2, hertz);
        assert_near(car_state(&rig).speed, 8, 0.1);
        assert_ok(rig.world, brz_bullet_car_drive(rig.world, rig.car, 0, 0, 0));
        run_at(rig.world, 1, hertz);
        assert_near(car_state(&rig).speed, 7.5, 0.1);
        assert_ok(rig.world, brz_bullet_car_drive(rig.world, rig.car, 1, 0, 1));
        run_at(rig.world, 1, hertz);
        assert_near(car_state(&rig).speed, 2.5, 0.15);
        run_at(rig.world, 2, hertz);
        assert_near(car_state(&rig).speed, 0, 0.02);
        brz_world_destroy(rig.world);
    }
}

static void it_turns_left_and_its_wheels_roll_forward_whichever_way_it_faces(void **state) {
    (void)state;
    const brz_vec3 forwards[] = {{0, 0, 1}, {0, 0, -1}, {1, 0, 0}};
    for (int i = 0; i < 3; i++) {
        brz_bullet_car_def def = brz_bullet_car_def_default();
        def.forward = forwards[i];
        def.max_steering = 0.4F;
        Rig rig = bare_car(def);
        Vec3 forward = v3_widen(def.forward);
        assert_ok(rig.world, brz_bullet_car_drive(rig.world, rig.car, 0.2F, 0, 0));
        run_for(rig.world, 0.7);
        double rolled = v3_dot(body_state(rig.world, rig.chassis).pose.position, forward) / 0.3;
        Vec3 top = quat_rotate(pose_widen(ray_state(&rig, 2).pose).rotation, v3(0, 1, 0));
        assert_between(rolled, 0.5, 1);
        assert_near(v3_dot(top, forward), sin(rolled), 0.05);
        assert_ok(rig.world, brz_bullet_car_drive(rig.world, rig.car, 0.2F, 0.5F, 0));
        run_for(rig.world, 3);
        double turn_rate = car_state(&rig).speed * tan(0.2) / 2.6;
        assert_near(body_state(rig.world, rig.chassis).angular_velocity.y, turn_rate,
                    0.15 * turn_rate);
        brz_world_destroy(rig.world);
    }
}

/* Its yaw rate and its lean after a second of full lock at 15 m/s. */
static Vec3 swerve(brz_bullet_car_def def) {
    Rig rig = bare_car(def);
    assert_ok(rig.world, brz_body_set_velocity(rig.world, rig.chassis, v3(0, 0, 15), v3(0, 0, 0)));
    assert_ok(rig.world, brz_bullet_car_drive(rig.world, rig.car, 0, 0.3F, 0));
    run_for(rig.world, 1);
    brz_body_state body = body_state(rig.world, rig.chassis);
    double lean = ray_state(&rig, FRONT_LEFT).suspension_length -
                  ray_state(&rig, FRONT_RIGHT).suspension_length;
    brz_world_destroy(rig.world);
    return v3(body.velocity.x, lean, 0);
}

static void grip_and_roll_influence_count_in_a_bend(void **state) {
    (void)state;
    brz_bullet_car_def def = brz_bullet_car_def_default();
    Vec3 usual = swerve(def);
    def.roll_influence = 0;
    assert_between(fabs(swerve(def).y), 0, usual.y / 3);
    def.grip = 0.2F;
    assert_between(swerve(def).x, 0.5, 0.2 * TEST_GRAVITY * 1.1);
    assert_true(usual.x > 5);
}

static void the_dampers_count(void **state) {
    (void)state;
    for (int run = 0; run < 3; run++) {
        brz_bullet_car_def def = brz_bullet_car_def_default();
        def.compression_damping = run == 1 ? 6 : 0;
        def.rebound_damping = run == 2 ? 6 : 0;
        Rig rig = bare_car(def);
        double low = INFINITY;
        double high = 0;
        for (int step = 0; step < 40; step++) {
            run_for(rig.world, 1.0 / 60);
            low = smaller(low, body_state(rig.world, rig.chassis).pose.position.y);
            high = larger(high, body_state(rig.world, rig.chassis).pose.position.y);
        }
        /* Undamped, it swings by its sag of 0.07 m either way. */
        assert_near(high - low, run ? 0 : 0.14, 0.01);
        brz_world_destroy(rig.world);
    }
}

static void only_the_driven_axle_pulls(void **state) {
    (void)state;
    for (brz_drive drive = BRZ_DRIVE_FRONT; drive <= BRZ_DRIVE_REAR; drive++) {
        Rig rig = driving_rig(NULL);
        assert_ok(rig.world, brz_bullet_car_destroy(rig.world, rig.car));
        brz_bullet_car_def def = brz_bullet_car_def_default();
        def.vehicle = rig.vehicle;
        def.drive = drive;
        assert_ok(rig.world, brz_bullet_car_create(rig.world, &def, &rig.car));
        /* The front wheels hang over the edge of a table. */
        add_box(rig.world, v3(0, 2, -1), v3(2, 2, 1.8), 0);
        assert_ok(rig.world,
                  brz_vehicle_place(rig.world, rig.vehicle, pose_narrow(pose_at(v3(0, 4.58, 0))),
                                    (brz_dvec3){0, 0, 0}));
        assert_ok(rig.world, brz_bullet_car_drive(rig.world, rig.car, 1, 0, 0));
        run_for(rig.world, 0.15);
        assert_near(vehicle_state(&rig).velocity.z, drive == BRZ_DRIVE_REAR ? 0.7 : 0, 0.1);
        brz_world_destroy(rig.world);
    }
}

static void bad_calls_are_refused_and_a_car_ends_with_its_chassis(void **state) {
    (void)state;
    Rig rig = bare_car(brz_bullet_car_def_default());
    brz_world *world = rig.world;
    brz_bullet_car_def def = brz_bullet_car_def_default();
    brz_bullet_car car;
    assert_fails(world, brz_bullet_car_create(world, &def, &car), BRZ_ERROR_ARGUMENT,
                 "a chassis or a vehicle");
    def.chassis = rig.chassis;
    assert_fails(world, brz_bullet_car_create(world, &def, &car), BRZ_ERROR_STATE, "already");
    def.forward = def.up;
    assert_fails(world, brz_bullet_car_create(world, &def, &car), BRZ_ERROR_ARGUMENT,
                 "right angles");
    assert_fails(world, brz_bullet_car_drive(world, rig.car, 2, 0, 0), BRZ_ERROR_ARGUMENT,
                 "throttle");
    assert_ok(world, brz_bullet_body_destroy(world, rig.chassis));
    run_for(world, 0.1);
    assert_fails(world, brz_bullet_car_drive(world, rig.car, 1, 0, 0), BRZ_ERROR_HANDLE, "car");
    brz_world_destroy(world);
}

static void neither_a_refused_call_nor_a_question_moves_a_wheel(void **state) {
    (void)state;
    Rig rig = driving_rig(NULL);
    brz_visual wheel = wheel_state(&rig, FRONT_LEFT).visual;
    launch(&rig, v3(0, 2, 5));
    run_for(rig.world, 0.1);
    assert_ok(rig.world, brz_bullet_car_drive(rig.world, rig.car, 1, 1, 0));
    Pose before = pose_widen(visual_state(rig.world, wheel).pose);
    brz_bullet_car_def def = brz_bullet_car_def_default();
    def.vehicle = rig.vehicle;
    assert_fails(rig.world, brz_bullet_car_create(rig.world, &def, &(brz_bullet_car){0}),
                 BRZ_ERROR_STATE, "already");
    assert_int_equal(vehicle_state(&rig).wheel_count, 4);
    Pose after = pose_widen(visual_state(rig.world, wheel).pose);
    assert_memory_equal(&after, &before, sizeof before);
    brz_world_destroy(rig.world);
}

static void a_ray_cast_wheel_joins_the_vehicle_when_it_is_added(void **state) {
    (void)state;
    Rig rig = driving_rig(NULL);
    brz_bullet_wheel_def def = brz_bullet_wheel_def_default();
    assert_ok(rig.world, brz_bullet_car_add_wheel(rig.world, rig.car, &def));
    assert_int_equal(vehicle_state(&rig).wheel_count, 5);
    assert_int_equal(wheel_state(&rig, 4).visual.bits, 0);
    brz_world_destroy(rig.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_stands_on_its_springs),
        cmocka_unit_test(a_vehicles_wheels_stand_where_they_were_built),
        cmocka_unit_test(it_speeds_up_coasts_and_brakes_by_its_forces_at_any_rate),
        cmocka_unit_test(it_turns_left_and_its_wheels_roll_forward_whichever_way_it_faces),
        cmocka_unit_test(grip_and_roll_influence_count_in_a_bend),
        cmocka_unit_test(the_dampers_count),
        cmocka_unit_test(only_the_driven_axle_pulls),
        cmocka_unit_test(bad_calls_are_refused_and_a_car_ends_with_its_chassis),
        cmocka_unit_test(neither_a_refused_call_nor_a_question_moves_a_wheel),
        cmocka_unit_test(a_ray_cast_wheel_joins_the_vehicle_when_it_is_added),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
