/* What goes wrong with vehicle damage in other tools. */
#include "vehicle/rig.h"

static void assert_unharmed(const Rig *rig, brz_part part) {
    assert_false(vehicle_state(rig).is_damaged);
    assert_near(part_state(rig->world, part).strength, 100, 0);
    assert_int_equal(take_events(rig->world, BRZ_EVENT_VEHICLE_IMPACT).count, 0);
}

static void a_minute_over_kerbs_does_no_damage(void **state) {
    (void)state;
    Rig rig = driving_rig(NULL);
    brz_part_def def = bumper_def(&rig);
    brz_part bumper = add_part(rig.world, &def);
    add_box(rig.world, v3(0, -0.5, 600), v3(100, 0.5, 500), 0);
    for (int i = 1; i < 130; i++) {
        add_box(rig.world, v3(i % 3 ? 0 : 30.1, 0.025, 7.0 * i), v3(30, 0.025, 0.3), 0);
    }
    double roughest = 0;
    for (int step = 0; step < 3600; step++) {
        brz_dvec3 velocity = vehicle_state(&rig).velocity;
        roughest = larger(roughest, velocity.y);
        assert_ok(rig.world, brz_bullet_car_drive(rig.world, rig.car, velocity.z < 15, 0, 0));
        run_for(rig.world, 1.0 / 60);
    }
    assert_true(vehicle_state(&rig).pose.position.z > 850);
    assert_true(roughest > 0.02);
    assert_unharmed(&rig, bumper);
    brz_world_destroy(rig.world);
}

static void a_landing_from_a_metre_does_no_damage(void **state) {
    (void)state;
    Rig rig = driving_rig(NULL);
    brz_part_def def = hood_def(&rig);
    brz_part hood = add_part(rig.world, &def);
    brz_pose pose = vehicle_state(&rig).pose;
    pose.position.y += 1;
    assert_ok(rig.world, brz_vehicle_place(rig.world, rig.vehicle, pose, (brz_dvec3){0, 0, 15}));
    run_for(rig.world, 3);
    assert_near(vehicle_state(&rig).pose.position.y, pose.position.y - 1, 0.01);
    assert_unharmed(&rig, hood);
    brz_world_destroy(rig.world);
}

static void an_open_door_meets_a_post(void **state) {
    (void)state;
    for (int hertz = 60; hertz <= 240; hertz *= 2) {
        Rig rig = driving_rig(NULL);
        brz_part_def def = door_def(&rig);
        def.lock_at_start = 0;
        def.angular_high.y = -1.2F;
        brz_part door = add_part(rig.world, &def);
        run_for(rig.world, 1);
        assert_near(part_state(rig.world, door).angle, 1.25, 0.06);
        uint32_t visuals = brz_world_visual_count(rig.world);
        double x = body_state(rig.world, part_state(rig.world, door).body).pose.position.x;
        add_box(rig.world, v3(x + 0.2, 1, 4), v3(0.15, 1, 0.15), 0);
        launch(&rig, v3(0, 0, 15));
        run_at(rig.world, 1.5, hertz);

        Events events = take_events(rig.world, BRZ_EVENT_PART);
        assert_int_equal(events.count, 1);
        assert_int_equal(events.items[0].state, BRZ_PART_DETACHED);
        assert_int_equal(brz_world_visual_count(rig.world), visuals);
        assert_true(vehicle_state(&rig).velocity.z > 12);
        brz_part_state fallen = part_state(rig.world, door);
        assert_int_equal(visual_state(rig.world, fallen.visual).body.bits, fallen.body.bits);
        /* Nothing is left where the door was. */
        brz_bullet_ray_hit ray;
        Pose chassis = pose_widen(vehicle_state(&rig).pose);
        assert_ok(rig.world, brz_bullet_cast_ray(rig.world, pose_apply(chassis, v3(1.3, 0.1, 2)),
                                                 pose_apply(chassis, v3(1.3, 0.1, -2)), 0, &ray));
        assert_int_equal(ray.body.bits, 0);
        brz_world_destroy(rig.world);
    }
}

static void a_fallen_door_that_is_dropped_on_the_car_lands_on_it(void **state) {
    (void)state;
    Rig rig = driving_rig(NULL);
    brz_part_def def = door_def(&rig);
    def.deactivate_after = 0;
    brz_part door = add_part(rig.world, &def);
    assert_ok(rig.world, brz_part_apply_damage(rig.world, door, 100));
    brz_body body = part_state(rig.world, door).body;
    brz_pose above = body_state(rig.world, body).pose;
    above.position = v3(0, 1.6, 0);
    assert_ok(rig.world, brz_body_set_pose(rig.world, body, above));
    run_for(rig.world, 3);
    assert_between(body_state(rig.world, body).pose.position.y, 0.88, 1.4);
    brz_world_destroy(rig.world);
}

static void a_pole_hits_the_hood_twenty_times(void **state) {
    (void)state;
    brz_vehicle_damage_def damage = brz_vehicle_damage_def_default();
    damage.max_dent = 0.3F;
    Rig rig = floating_rig(&damage);
    brz_part_def def = hood_def(&rig);
    def.breakable = 0;
    brz_part hood = add_part(rig.world, &def);
    add_box(rig.world, v3(0, 3, 1.3), v3(0.08, 2, 0.08), 0);
    for (int blow = 0; blow < 20; blow++) {
        assert_ok(rig.world, brz_vehicle_place(rig.world, rig.vehicle, pose_narrow(pose_identity()),
                                               (brz_dvec3){0, 9, 0}));
        run_for(rig.world, 0.3);
    }
    assert_true(take_events(rig.world, BRZ_EVENT_VEHICLE_IMPACT).count >= 20);
    brz_part_state after = part_state(rig.world, hood);
    assert_between(after.dent_depth, 0.299, 0.30001);
    assert_between(vehicle_state(&rig).dent_depth, 0.299, 0.30001);
    brz_mesh meshes[2] = {visual_state(rig.world, after.visual).mesh, panel_visual(&rig, 0).mesh};
    for (int i = 0; i < 2; i++) {
        brz_mesh_report report;
        assert_ok(rig.world, brz_mesh_get_report(rig.world, meshes[i], &report));
        assert_int_equal(report.open_edges, 0);
    }
    brz_world_destroy(rig.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_minute_over_kerbs_does_no_damage),
        cmocka_unit_test(a_landing_from_a_metre_does_no_damage),
        cmocka_unit_test(an_open_door_meets_a_post),
        cmocka_unit_test(a_fallen_door_that_is_dropped_on_the_car_lands_on_it),
        cmocka_unit_test(a_pole_hits_the_hood_twenty_times),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
