#include "vehicle/rig.h"

#define DEGREE (PI / 180)

static void assert_stays_locked(const Rig *rig, brz_part part, double seconds, double hertz) {
    for (long step = lround(seconds * hertz); step > 0; step--) {
        run_at(rig->world, 1 / hertz, hertz);
        brz_part_state now = part_state(rig->world, part);
        assert_int_equal(now.phase, BRZ_PART_LOCKED);
        assert_between(now.offset, 0, 0.001);
        assert_between(now.angle, 0, 0.2 * DEGREE);
    }
}

static void a_locked_part_stays_put_in_a_crash_also_when_it_is_struck(void **state) {
    (void)state;
    for (int run = 0; run < 4; run++) {
        Rig rig = driving_rig(NULL);
        brz_part_def def = run % 2 ? bumper_def(&rig) : hood_def(&rig);
        def.breakable = 0;
        brz_part part = add_part(rig.world, &def);
        add_wall(&rig, 1);
        launch(&rig, v3(0, 0, 20));
        assert_stays_locked(&rig, part, 1, run < 2 ? 60 : 30);
        assert_near(part_state(rig.world, part).strength, 100, 0);
        assert_between(vehicle_state(&rig).pose.position.z, -1, run % 2 ? 0.83 : 1.03);
        brz_world_destroy(rig.world);
    }
}

static void a_car_that_pushes_with_its_bumper_does_not_sink_in(void **state) {
    (void)state;
    Rig rig = driving_rig(NULL);
    brz_part_def def = bumper_def(&rig);
    brz_part bumper = add_part(rig.world, &def);
    add_wall(&rig, 0.5);
    assert_ok(rig.world, brz_bullet_car_drive(rig.world, rig.car, 1, 0, 0));
    assert_stays_locked(&rig, bumper, 2, 60);
    assert_near(vehicle_state(&rig).pose.position.z, 0.3, 0.03);
    brz_world_destroy(rig.world);
}

static void a_dead_wall_stops_a_bumper_however_deep_it_first_gets(void **state) {
    (void)state;
    for (int run = 0; run < 16; run++) {
        Rig rig = floating_rig(NULL);
        brz_part_def def = bumper_def(&rig);
        def.breakable = 0;
        add_part(rig.world, &def);
        add_wall(&rig, 0.5 + run / 48.0);
        launch(&rig, v3(0, 0, 20));
        run_for(rig.world, 0.3);
        assert_between(vehicle_state(&rig).velocity.z, -1, 0.01);
        brz_world_destroy(rig.world);
    }
}

static void a_car_rebounds_alike_with_and_without_a_bumper(void **state) {
    (void)state;
    for (int has_bumper = 0; has_bumper < 2; has_bumper++) {
        Rig rig = floating_rig(NULL);
        if (has_bumper) {
            brz_part_def def = bumper_def(&rig);
            def.breakable = 0;
            add_part(rig.world, &def);
        }
        brz_material_def springy = brz_material_def_default();
        springy.restitution = 0.5F;
        brz_material material;
        assert_ok(rig.world, brz_material_create(rig.world, &springy, &material));
        /* Seven steps just reach it, so the solver has no overlap to push out. */
        brz_body wall = add_wall(&rig, has_bumper ? 0.665 : 0.465);
        assert_ok(rig.world, brz_body_set_material(rig.world, wall, material));
        launch(&rig, v3(0, 0, 4));
        run_for(rig.world, 0.5);
        assert_near(vehicle_state(&rig).velocity.z, -2, 0.1);
        brz_world_destroy(rig.world);
    }
}

static void an_impact_takes_strength_by_its_distance_from_the_collider(void **state) {
    (void)state;
    Rig rig = floating_rig(NULL);
    brz_part_def def = hood_def(&rig);
    brz_part usual = add_part(rig.world, &def);
    def.radius = 2;
    def.multiplier = 0.5F;
    def.strength = 80;
    brz_part other = add_part(rig.world, &def);
    /* 0.5 m from the hood's front left edge. */
    hit(&rig, v3(1, 0.33, 2.3), 3);
    assert_near(part_state(rig.world, usual).strength, 100 - 30 * 0.5, 0.01);
    assert_near(part_state(rig.world, other).strength, 80 - 15 * smooth_falloff(0.5, 2), 0.01);
    hit(&rig, v3(0, 0.33, -0.31), 10);
    assert_near(part_state(rig.world, usual).strength, 85, 0.01);
    brz_world_destroy(rig.world);
}

static void a_struck_part_takes_the_impulse_over_its_own_mass(void **state) {
    (void)state;
    Rig rig = floating_rig(NULL);
    brz_part_def def = hood_def(&rig);
    brz_part hood = add_part(rig.world, &def);
    add_ball(rig.world, v3(0, 1, 1.3), 0.2, 20, v3(0, -12, 0));
    run_for(rig.world, 0.5);
    double own_strength = 0.5 * (20 * 12) / 35 * 0.5;
    assert_near(part_state(rig.world, hood).strength, 100 - 10 * own_strength, 2);
    assert_int_equal(take_events(rig.world, BRZ_EVENT_VEHICLE_IMPACT).count, 0);
    brz_world_destroy(rig.world);
}

static void it_comes_loose_swings_within_its_limits_and_falls(void **state) {
    (void)state;
    Rig rig = driving_rig(NULL);
    brz_part_def def = hood_def(&rig);
    def.loose_point = 50;
    def.detach_point = 20;
    brz_part hood = add_part(rig.world, &def);
    brz_body body = part_state(rig.world, hood).body;
    assert_ok(rig.world, brz_part_apply_damage(rig.world, hood, 49));
    assert_int_equal(part_state(rig.world, hood).phase, BRZ_PART_LOCKED);
    assert_ok(rig.world, brz_part_apply_damage(rig.world, hood, 1));
    assert_int_equal(part_state(rig.world, hood).phase, BRZ_PART_LOOSE);
    assert_ok(rig.world, brz_body_apply_impulse(rig.world, body, v3(0, 250, 0),
                                                body_state(rig.world, body).pose.position));
    double widest = 0;
    for (int step = 0; step < 120; step++) {
        run_for(rig.world, 1.0 / 60);
        brz_part_state now = part_state(rig.world, hood);
        widest = larger(widest, now.angle);
        /* Its centre, 0.6 m from the hinge, moves along a chord. */
        assert_near(now.offset, 2 * 0.6 * sin((double)now.angle / 2), 0.02);
    }
    assert_near(widest, 1, 0.12);
    assert_near(part_state(rig.world, hood).angle, 0, 0.05);
    assert_ok(rig.world, brz_part_apply_damage(rig.world, hood, 30));
    assert_int_equal(part_state(rig.world, hood).phase, BRZ_PART_DETACHED);
    brz_world_destroy(rig.world);
}

static void one_hit_may_pass_several_phases_with_an_event_each(void **state) {
    (void)state;
    Rig rig = floating_rig(NULL);
    brz_part_def def = hood_def(&rig);
    def.deactivate_after = 2;
    brz_part hood = add_part(rig.world, &def);
    launch(&rig, v3(3, 0, 7));
    hit(&rig, v3(0, 0.33, 1.3), 10);
    brz_body body = part_state(rig.world, hood).body;
    run_for(rig.world, 1.95);
    assert_near_vector(body_state(rig.world, body).velocity, v3(3, 0, 7), 0.2);
    assert_near(part_state(rig.world, hood).dent_depth, 0.5, 0.01);
    assert_true(body_state(rig.world, body).in_world);
    run_for(rig.world, 0.1);
    assert_false(body_state(rig.world, body).in_world);
    assert_int_equal(part_state(rig.world, hood).visual.bits, 0);
    Events events = take_events(rig.world, BRZ_EVENT_PART);
    assert_int_equal(events.count, 3);
    for (uint32_t i = 0; i < 3; i++) {
        assert_int_equal(events.items[i].state, BRZ_PART_LOOSE + i);
        assert_int_equal(events.items[i].part.bits, hood.bits);
        assert_int_equal(events.items[i].vehicle.bits, rig.vehicle.bits);
    }
    brz_world_destroy(rig.world);
}

static void with_no_time_set_it_is_never_disabled(void **state) {
    (void)state;
    Rig rig = floating_rig(NULL);
    brz_part_def def = hood_def(&rig);
    def.deactivate_after = 0;
    brz_part hood = add_part(rig.world, &def);
    assert_ok(rig.world, brz_part_apply_damage(rig.world, hood, 100));
    run_for(rig.world, 8);
    assert_int_equal(part_state(rig.world, hood).phase, BRZ_PART_DETACHED);
    brz_world_destroy(rig.world);
}

static void a_loose_part_with_every_motion_locked_stays_put(void **state) {
    (void)state;
    Rig rig = driving_rig(NULL);
    brz_part_def def = bumper_def(&rig);
    def.lock_at_start = 0;
    brz_part bumper = add_part(rig.world, &def);
    assert_ok(rig.world, brz_bullet_car_drive(rig.world, rig.car, 1, 0.5F, 0));
    run_for(rig.world, 2);
    brz_part_state now = part_state(rig.world, bumper);
    assert_int_equal(now.phase, BRZ_PART_LOOSE);
    assert_between(now.offset, 0, 0.01);
    assert_between(now.angle, 0, 0.02);
    brz_world_destroy(rig.world);
}

static void a_loose_part_slides_as_far_as_it_may(void **state) {
    (void)state;
    Rig rig = driving_rig(NULL);
    brz_part_def def = bumper_def(&rig);
    def.lock_at_start = 0;
    def.linear_low.y = -0.15F;
    brz_part bumper = add_part(rig.world, &def);
    run_for(rig.world, 1);
    assert_near(part_state(rig.world, bumper).offset, 0.15, 0.01);
    brz_world_destroy(rig.world);
}

static void the_torque_opens_a_hood_at_speed(void **state) {
    (void)state;
    /* Its weight holds it shut with 35 x 9.81 x 0.6 = 206 N m. */
    for (int speed = 8; speed <= 14; speed += 6) {
        Rig rig = driving_rig(NULL);
        brz_part_def def = hood_def(&rig);
        def.lock_at_start = 0;
        def.torque.x = -20;
        brz_part hood = add_part(rig.world, &def);
        launch(&rig, v3(0, 0, speed));
        run_for(rig.world, 1.5);
        assert_near(part_state(rig.world, hood).angle, speed > 10 ? 1 : 0, 0.05);
        brz_world_destroy(rig.world);
    }
}

static void it_has_its_own_mass_centre_collider_and_material(void **state) {
    (void)state;
    Rig rig = floating_rig(NULL);
    brz_part_def def = hood_def(&rig);
    def.mass = 12;
    def.centre = (brz_vec3){0.1F, 0, 0};
    def.scale = (brz_vec3){2, 1, 1};
    assert_ok(rig.world,
              brz_mesh_create_box(rig.world, (brz_vec3){0.1F, 0.3F, 0.4F}, 0, &def.collider));
    brz_material_def material = brz_material_def_default();
    assert_ok(rig.world, brz_material_create(rig.world, &material, &def.material));
    brz_part_state part = part_state(rig.world, add_part(rig.world, &def));
    brz_body_state body = body_state(rig.world, part.body);
    assert_near(body.mass, 12, 1e-4);
    assert_int_equal(body.material.bits, def.material.bits);
    assert_near_vector(body.pose.position, v3(0.1, 0.33, 1.3), 1e-5);
    assert_near_vector(part.pose.position, v3(0, 0.33, 1.3), 1e-5);
    assert_near_vector(v3_sub(body.high, body.low), v3(0.4, 0.6, 0.8), 0.1);
    assert_near(vehicle_state(&rig).mass, RIG_MASS + 12, 1e-2);
    brz_world_destroy(rig.world);
}

static void an_attached_part_meets_neither_chassis_nor_wheel_rays(void **state) {
    (void)state;
    Rig rig = driving_rig(NULL);
    double height = vehicle_state(&rig).pose.position.y;
    brz_part_def def = bumper_def(&rig);
    def.pose.position = v3(0, -0.3, 1.3);
    def.scale.x = 1.2F;
    def.mass = 5;
    def.lock_at_start = 0;
    brz_part bar = add_part(rig.world, &def);
    run_for(rig.world, 1);
    assert_near(vehicle_state(&rig).pose.position.y, height, 0.005);
    assert_between(part_state(rig.world, bar).offset, 0, 0.005);
    brz_world_destroy(rig.world);
}

static void it_works_on_a_plain_body_which_can_sleep(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    add_floor(world);
    Rig shed = {.world = world, .chassis = add_box(world, v3(0, 0.3, 0), RIG_HALF, 300)};
    brz_part_def def = hood_def(&shed);
    brz_part lid = add_part(world, &def);
    run_for(world, 4);
    assert_false(body_state(world, shed.chassis).is_awake);
    assert_int_equal(part_state(world, lid).vehicle.bits, 0);
    add_ball(world, v3(0, 2, 1.3), 0.3, 60, v3(0, -10, 0));
    run_for(world, 0.5);
    assert_between(part_state(world, lid).strength, 0, 65);
    assert_ok(world, brz_part_repair(world, lid));
    assert_int_equal(part_state(world, lid).phase, BRZ_PART_LOCKED);
    assert_near(part_state(world, lid).dent_depth, 0, 0);
    assert_ok(world, brz_bullet_body_destroy(world, shed.chassis));
    run_for(world, 1);
    assert_int_equal(part_state(world, lid).phase, BRZ_PART_DETACHED);
    assert_fails(world, brz_part_repair(world, lid), BRZ_ERROR_STATE, "not in the world");
    assert_ok(world, brz_part_destroy(world, lid));
    brz_world_destroy(world);
}

static void it_falls_off_a_rigid_that_breaks(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    brz_rigid_def wall = brz_rigid_def_default();
    assert_ok(world, brz_mesh_create_box(world, v3_narrow(RIG_HALF), 0, &wall.mesh));
    wall.simulation = BRZ_SIMULATION_STATIC;
    wall.demolition = BRZ_DEMOLITION_RUNTIME;
    brz_rigid rigid;
    brz_rigid_state whole;
    assert_ok(world, brz_rigid_create(world, &wall, &rigid));
    assert_ok(world, brz_rigid_get_state(world, rigid, &whole));
    Rig carrier = {.world = world, .chassis = whole.body};
    brz_part_def def = door_def(&carrier);
    brz_part door = add_part(world, &def);
    assert_stays_locked(&carrier, door, 0.5, 60);
    assert_ok(world, brz_rigid_demolish(world, rigid, NULL));
    run_for(world, 0.5);
    assert_int_equal(part_state(world, door).phase, BRZ_PART_DETACHED);
    brz_world_destroy(world);
}

static void the_switch_turns_parts_off(void **state) {
    (void)state;
    brz_vehicle_damage_def damage = brz_vehicle_damage_def_default();
    damage.use_parts = 0;
    Rig rig = floating_rig(&damage);
    brz_part_def def = hood_def(&rig);
    brz_part hood = add_part(rig.world, &def);
    hit(&rig, v3(0, 0.33, 1.3), 10);
    assert_ok(rig.world, brz_part_apply_damage(rig.world, hood, 100));
    assert_near(part_state(rig.world, hood).strength, 100, 0);
    brz_world_destroy(rig.world);
}

static void contradictions_are_refused_by_name(void **state) {
    (void)state;
    Rig rig = floating_rig(NULL);
    const brz_part_def good = hood_def(&rig);
    uint32_t visuals = brz_world_visual_count(rig.world);
    brz_part part;
    brz_part_def def = good;
    def.detach_point = 70;
    assert_fails(rig.world, brz_part_create(rig.world, &def, &part), BRZ_ERROR_ARGUMENT,
                 "loose_point (65) must be no less than detach_point (70)");
    def = good;
    def.strength = 50;
    assert_fails(rig.world, brz_part_create(rig.world, &def, &part), BRZ_ERROR_ARGUMENT,
                 "strength");
    def = good;
    def.angular_low.x = 0.5F;
    assert_fails(rig.world, brz_part_create(rig.world, &def, &part), BRZ_ERROR_ARGUMENT,
                 "angular_low.x");
    def = good;
    def.angular_high.y = 2;
    assert_fails(rig.world, brz_part_create(rig.world, &def, &part), BRZ_ERROR_ARGUMENT,
                 "within 1.5");
    def = good;
    def.mass = NAN;
    assert_fails(rig.world, brz_part_create(rig.world, &def, &part), BRZ_ERROR_ARGUMENT,
                 "mass is NaN");
    def = good;
    def.mesh.bits = 0;
    assert_fails(rig.world, brz_part_create(rig.world, &def, &part), BRZ_ERROR_HANDLE,
                 "brz_part_def.mesh");
    assert_int_equal(vehicle_state(&rig).part_count, 0);
    assert_int_equal(brz_world_visual_count(rig.world), visuals);
    brz_world_destroy(rig.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_locked_part_stays_put_in_a_crash_also_when_it_is_struck),
        cmocka_unit_test(a_car_that_pushes_with_its_bumper_does_not_sink_in),
        cmocka_unit_test(a_dead_wall_stops_a_bumper_however_deep_it_first_gets),
        cmocka_unit_test(a_car_rebounds_alike_with_and_without_a_bumper),
        cmocka_unit_test(an_impact_takes_strength_by_its_distance_from_the_collider),
        cmocka_unit_test(a_struck_part_takes_the_impulse_over_its_own_mass),
        cmocka_unit_test(it_comes_loose_swings_within_its_limits_and_falls),
        cmocka_unit_test(one_hit_may_pass_several_phases_with_an_event_each),
        cmocka_unit_test(with_no_time_set_it_is_never_disabled),
        cmocka_unit_test(a_loose_part_with_every_motion_locked_stays_put),
        cmocka_unit_test(a_loose_part_slides_as_far_as_it_may),
        cmocka_unit_test(the_torque_opens_a_hood_at_speed),
        cmocka_unit_test(it_has_its_own_mass_centre_collider_and_material),
        cmocka_unit_test(an_attached_part_meets_neither_chassis_nor_wheel_rays),
        cmocka_unit_test(it_works_on_a_plain_body_which_can_sleep),
        cmocka_unit_test(it_falls_off_a_rigid_that_breaks),
        cmocka_unit_test(the_switch_turns_parts_off),
        cmocka_unit_test(contradictions_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
