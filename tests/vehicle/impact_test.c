#include "vehicle/rig.h"

#include <brisance/bomb.h>
#include <brisance/gun.h>

typedef struct Outcome {
    Events impacts;
    double depth;
} Outcome;

static Outcome finish(const Rig *rig, double hertz) {
    run_at(rig->world, 0.6, hertz);
    Outcome outcome = {take_events(rig->world, BRZ_EVENT_VEHICLE_IMPACT),
                       vehicle_state(rig).dent_depth};
    brz_world_destroy(rig->world);
    return outcome;
}

static Outcome crash(const brz_vehicle_damage_def *damage, double speed) {
    Rig rig = floating_rig(damage);
    add_wall(&rig, 0.5);
    launch(&rig, v3(0, 0, speed));
    return finish(&rig, 60);
}

static void a_crash_under_five_metres_a_second_does_nothing(void **state) {
    (void)state;
    Outcome slow = crash(NULL, 4.9);
    assert_int_equal(slow.impacts.count, 0);
    assert_near(slow.depth, 0, 0);
    Outcome fast = crash(NULL, 10);
    assert_int_equal(fast.impacts.count, 1);
    assert_near(fast.depth, 0.25, 0.01);
}

static void the_event_tells_who_where_and_how_hard(void **state) {
    (void)state;
    Rig rig = floating_rig(NULL);
    brz_body wall = add_wall(&rig, 0.5);
    launch(&rig, v3(0, 0, 16));
    run_for(rig.world, 0.5);
    Events events = take_events(rig.world, BRZ_EVENT_VEHICLE_IMPACT);
    const brz_event *event = &events.items[0];
    assert_int_equal(events.count, 1);
    assert_int_equal(event->vehicle.bits, rig.vehicle.bits);
    assert_int_equal(event->other.bits, wall.bits);
    assert_ptr_equal(event->other_native, brz_body_native(rig.world, wall));
    assert_int_equal(event->cause, BRZ_CAUSE_COLLISION);
    assert_near(event->speed, 16, 0.01);
    assert_near(event->strength, 8, 0.1);
    assert_near_vector(event->point, v3(0, 0, 2.5), 0.15);
    assert_near_vector(event->normal, v3(0, 0, -1), 0.02);
    brz_world_destroy(rig.world);
}

static void each_number_is_a_setting(void **state) {
    (void)state;
    assert_near(crash(NULL, 30).impacts.items[0].strength, 10, 0);
    brz_vehicle_damage_def damage = brz_vehicle_damage_def_default();
    damage.max_strength = 12;
    assert_near(crash(&damage, 30).impacts.items[0].strength, 12, 0);
    damage.min_speed = 2;
    assert_near(crash(&damage, 3).impacts.items[0].strength, 1.5, 0.05);
    damage.min_strength = 1.6F;
    assert_int_equal(crash(&damage, 3).impacts.count, 0);
    damage.strength_factor = 1;
    assert_near(crash(&damage, 3).impacts.items[0].strength, 3, 0.1);
    damage.use_damage = 0;
    assert_near(crash(&damage, 20).depth, 0, 0);
}

static void a_group_outside_the_filter_does_no_damage(void **state) {
    (void)state;
    for (uint32_t group = 64; group <= 128; group += 64) {
        brz_vehicle_damage_def damage = brz_vehicle_damage_def_default();
        damage.mask = 64;
        Rig rig = floating_rig(&damage);
        assert_ok(rig.world,
                  brz_body_set_filter(rig.world, add_wall(&rig, 0.5), group, UINT32_MAX));
        launch(&rig, v3(0, 0, 12));
        assert_int_equal(finish(&rig, 60).impacts.count, group == 64);
    }
}

static double strength_against(const brz_vehicle_damage_def *damage, double mass) {
    Rig rig = floating_rig(damage);
    add_box(rig.world, v3(0, 0, 3.5), v3(1, 1, 1), mass);
    launch(&rig, v3(0, 0, 12));
    Outcome outcome = finish(&rig, 120);
    return outcome.impacts.count == 1 ? outcome.impacts.items[0].strength : -1.0;
}

static double speed_lost_to(double mass) {
    return 12 * mass / (mass + RIG_MASS);
}

static void a_dynamic_body_counts_by_its_mass(void **state) {
    (void)state;
    assert_near(strength_against(NULL, 2000), 0.5 * speed_lost_to(2000) * 2, 0.4);
    assert_near(strength_against(NULL, 400), 0.5 * speed_lost_to(400) * 0.5, 0.05);
    assert_near(strength_against(NULL, 50), -1, 0);
    brz_vehicle_damage_def damage = brz_vehicle_damage_def_default();
    damage.reference_mass = 4000;
    damage.min_mass_factor = 0.3F;
    assert_near(strength_against(&damage, 2000), 0.5 * speed_lost_to(2000) * 0.5, 0.1);
    assert_near(strength_against(&damage, 1000), 0.5 * speed_lost_to(1000) * 0.3, 0.05);
}

static void two_walls_side_by_side_are_one_crash(void **state) {
    (void)state;
    Rig rig = floating_rig(NULL);
    add_box(rig.world, v3(2, 0, 4.5), v3(2, 2, 2), 0);
    add_box(rig.world, v3(-2, 0, 4.5), v3(2, 2, 2), 0);
    launch(&rig, v3(0, 0, 14));
    Outcome outcome = finish(&rig, 60);
    assert_int_equal(outcome.impacts.count, 1);
    assert_near(outcome.impacts.items[0].strength, 7, 0.1);
}

static void the_damage_is_the_same_at_any_rate(void **state) {
    (void)state;
    const double rates[] = {30, 60, 240};
    for (int run = 0; run < 24; run++) {
        double speed = run % 2 ? 18 : 10;
        Rig rig = floating_rig(NULL);
        if (run / 2 % 2) {
            brz_part_def bumper = bumper_def(&rig);
            add_part(rig.world, &bumper);
        }
        add_wall(&rig, run / 4 % 2 ? 0.5 : 0.83);
        launch(&rig, v3(0, 0, speed));
        Outcome outcome = finish(&rig, rates[run / 8]);
        assert_int_equal(outcome.impacts.count, 1);
        assert_near(outcome.impacts.items[0].strength, speed / 2, 0.05 * speed / 2);
        /* A bumper keeps the wall 0.2 m from the panel. */
        double depth = 0.025 * speed * smooth_falloff(run / 2 % 2 ? 0.2 : 0, 0.75);
        assert_near(outcome.depth, depth, 0.07 * depth);
    }
}

static void two_cars_with_bumpers_meet_once_and_keep_their_momentum(void **state) {
    (void)state;
    Rig first = floating_rig(NULL);
    Rig second = add_rig(first.world, v3(0, 0, 0), NULL);
    brz_pose facing = {{0, 0, 5}, {0, 1, 0, 0}};
    assert_ok(first.world,
              brz_vehicle_place(first.world, second.vehicle, facing, (brz_dvec3){0, 0, 0}));
    for (int i = 0; i < 2; i++) {
        brz_part_def bumper = bumper_def(i ? &second : &first);
        bumper.breakable = 0;
        add_part(first.world, &bumper);
    }
    launch(&first, v3(0, 0, 16));
    run_for(first.world, 0.5);
    assert_near(vehicle_state(&first).velocity.z + vehicle_state(&second).velocity.z, 16, 0.05);
    Events events = take_events(first.world, BRZ_EVENT_VEHICLE_IMPACT);
    assert_int_equal(events.count, 2);
    for (int i = 0; i < 2; i++) {
        assert_near(events.items[i].strength, 0.5 * 8 * 1.535, 0.4);
    }
    brz_world_destroy(first.world);
}

static void a_car_breaks_a_wall_and_is_dented_by_what_it_loses(void **state) {
    (void)state;
    for (int has_bumper = 0; has_bumper < 2; has_bumper++) {
        Rig rig = floating_rig(NULL);
        if (has_bumper) {
            brz_part_def bumper = bumper_def(&rig);
            bumper.breakable = 0;
            add_part(rig.world, &bumper);
        }
        brz_rigid_def def = brz_rigid_def_default();
        assert_ok(rig.world,
                  brz_mesh_create_box(rig.world, (brz_vec3){1.5F, 1, 0.1F}, 0, &def.mesh));
        def.pose.position = v3(0, 0, 3);
        def.simulation = BRZ_SIMULATION_STATIC;
        def.demolition = BRZ_DEMOLITION_RUNTIME;
        brz_rigid wall;
        brz_rigid_state broken;
        assert_ok(rig.world, brz_rigid_create(rig.world, &def, &wall));
        launch(&rig, v3(0, 0, 20));
        run_for(rig.world, 0.7);
        assert_ok(rig.world, brz_rigid_get_state(rig.world, wall, &broken));
        assert_int_equal(broken.phase, BRZ_RIGID_BROKEN);
        double lost = v3_distance(vehicle_state(&rig).velocity, v3(0, 0, 20));
        assert_between(lost, 3, 15);
        Outcome outcome = finish(&rig, 60);
        assert_int_equal(outcome.impacts.count, 1);
        assert_near(outcome.impacts.items[0].strength, lost / 2, 0.1 * lost / 2);
        assert_true(outcome.depth > 0.03);
    }
}

static void a_call_is_under_the_same_limits(void **state) {
    (void)state;
    Rig rig = floating_rig(NULL);
    hit(&rig, RIG_NOSE, 0.49);
    assert_false(vehicle_state(&rig).is_damaged);
    hit(&rig, RIG_NOSE, 50);
    Events events = take_events(rig.world, BRZ_EVENT_VEHICLE_IMPACT);
    assert_int_equal(events.count, 1);
    assert_int_equal(events.items[0].cause, BRZ_CAUSE_CALL);
    assert_near(events.items[0].strength, 10, 0);
    assert_near(vehicle_state(&rig).dent_depth, 0.5, 1e-3);
    brz_world_destroy(rig.world);
}

static void a_shot_on_a_part_is_one_hit_on_the_vehicle(void **state) {
    (void)state;
    brz_vehicle_damage_def damage = brz_vehicle_damage_def_default();
    damage.hit_factor = 0.2F;
    Rig rig = floating_rig(&damage);
    brz_part_def def = hood_def(&rig);
    brz_part hood = add_part(rig.world, &def);
    brz_gun_def gun_def = brz_gun_def_default();
    gun_def.damage = 10;
    gun_def.impulse = 0;
    brz_gun gun;
    assert_ok(rig.world, brz_gun_create(rig.world, &gun_def, &gun));
    for (int round = 0; round < 2; round++) {
        assert_ok(rig.world, brz_gun_fire(rig.world, gun, v3(0, 5, 1.3), v3(0, -1, 0), NULL));
    }
    run_for(rig.world, 0.1);
    assert_near(part_state(rig.world, hood).strength, 60, 0.01);
    Outcome outcome = finish(&rig, 60);
    assert_int_equal(outcome.impacts.count, 2);
    assert_int_equal(outcome.impacts.items[0].cause, BRZ_CAUSE_GUN);
    assert_int_equal(outcome.impacts.items[0].source, gun.bits);
    assert_near(outcome.impacts.items[0].strength, 2, 1e-4);
    assert_true(outcome.depth > 0.1);
}

static void a_bomb_is_one_impact_and_blows_a_door_off(void **state) {
    (void)state;
    Rig rig = floating_rig(NULL);
    brz_part_def def = door_def(&rig);
    brz_part door = add_part(rig.world, &def);
    def = hood_def(&rig);
    add_part(rig.world, &def);
    brz_bomb_def bomb_def = brz_bomb_def_default();
    bomb_def.position = v3(2, 0, 0);
    brz_bomb bomb;
    assert_ok(rig.world, brz_bomb_create(rig.world, &bomb_def, &bomb));
    assert_ok(rig.world, brz_bomb_explode(rig.world, bomb));
    run_for(rig.world, 0.1);
    assert_int_equal(part_state(rig.world, door).phase, BRZ_PART_DETACHED);
    assert_true(vehicle_state(&rig).velocity.x < -0.5F);
    Outcome outcome = finish(&rig, 60);
    assert_int_equal(outcome.impacts.count, 1);
    assert_int_equal(outcome.impacts.items[0].cause, BRZ_CAUSE_BOMB);
    assert_true(outcome.depth > 0.3);
}

static void count_event(brz_world *world, const brz_event *event, void *user) {
    (void)world;
    (void)event;
    ++*(int *)user;
}

static void subscribers_are_global_or_for_one_vehicle(void **state) {
    (void)state;
    Rig first = floating_rig(NULL);
    Rig second = add_rig(first.world, v3(10, 0, 0), NULL);
    int counts[2] = {0, 0};
    for (int i = 0; i < 2; i++) {
        brz_subscription_def def = brz_subscription_def_default();
        def.callback = count_event;
        def.user = &counts[i];
        def.kind = BRZ_EVENT_VEHICLE_IMPACT;
        def.subject = i ? second.vehicle.bits : 0;
        assert_ok(first.world, brz_subscription_create(first.world, &def, NULL));
    }
    hit(&first, RIG_NOSE, 2);
    hit(&second, RIG_NOSE, 2);
    brz_world_dispatch_events(first.world);
    assert_int_equal(counts[0], 2);
    assert_int_equal(counts[1], 1);
    brz_world_destroy(first.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crash_under_five_metres_a_second_does_nothing),
        cmocka_unit_test(the_event_tells_who_where_and_how_hard),
        cmocka_unit_test(each_number_is_a_setting),
        cmocka_unit_test(a_group_outside_the_filter_does_no_damage),
        cmocka_unit_test(a_dynamic_body_counts_by_its_mass),
        cmocka_unit_test(two_walls_side_by_side_are_one_crash),
        cmocka_unit_test(the_damage_is_the_same_at_any_rate),
        cmocka_unit_test(two_cars_with_bumpers_meet_once_and_keep_their_momentum),
        cmocka_unit_test(a_car_breaks_a_wall_and_is_dented_by_what_it_loses),
        cmocka_unit_test(a_call_is_under_the_same_limits),
        cmocka_unit_test(a_shot_on_a_part_is_one_hit_on_the_vehicle),
        cmocka_unit_test(a_bomb_is_one_impact_and_blows_a_door_off),
        cmocka_unit_test(subscribers_are_global_or_for_one_vehicle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
