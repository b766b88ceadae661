/* A hitter meets all that is in its way, in order. Hitters fly along +x. */
#include "support/rigids.h"

static const double rates[] = {30, 60, 240};
static const double speeds[] = {10, 40, 300};

static brz_rigid add_sheet(brz_world *world, double x, double thickness, brz_preset preset) {
    brz_rigid_def def = box_def(world, v3(x, 0, 0), v3(thickness, 0.8, 0.8));
    def.simulation = BRZ_SIMULATION_STATIC;
    def.demolition = BRZ_DEMOLITION_RUNTIME;
    def.material = brz_material_preset(world, preset);
    return new_rigid(world, &def);
}

static brz_rigid add_pane(brz_world *world, double x) {
    return add_sheet(world, x, 0.004, BRZ_PRESET_GLASS);
}

/* Of steel, and 4 cm across. */
static brz_body throw_ball(brz_world *world, double speed) {
    return add_ball(world, v3(-1.3, 0.05, 0.03), 0.02, 0.26, v3(speed, 0, 0));
}

static void a_plate_stops_the_ball_and_shields_what_is_behind_it(void **state) {
    (void)state;
    const double gaps[] = {0.005, 0.02, 0.3};
    for (int i = 0; i < 27; i++) {
        brz_world *world = new_weightless_world();
        double plate = gaps[i / 9] + 0.004;
        brz_rigid before = add_pane(world, 0);
        add_sheet(world, plate, 0.004, BRZ_PRESET_HEAVY_METAL);
        brz_rigid behind = add_pane(world, plate + 0.05);
        brz_body ball = throw_ball(world, speeds[i % 3]);
        run_at(world, 0.4, rates[i / 3 % 3]);
        assert_true(is_broken(world, before));
        assert_between(body_state(world, ball).pose.position.x, -200, plate);
        assert_false(is_broken(world, behind));
        brz_world_destroy(world);
    }
}

static void a_row_of_panes_breaks_in_order_and_each_slows_the_ball(void **state) {
    (void)state;
    for (int i = 0; i < 9; i++) {
        brz_world *world = new_weightless_world();
        brz_rigid panes[4];
        for (int k = 4; k-- > 0;) {
            panes[k] = add_pane(world, 0.03 * k);
        }
        add_ball(world, v3(-1.3, 0.05, 0.03), 0.02, 2, v3(2 * speeds[i % 3], 0, 0));
        run_at(world, 0.2, rates[i / 3]);
        double speed = 2 * speeds[i % 3] + 0.01;
        uint32_t count = 0;
        for (const brz_event *event; (event = brz_world_poll_event(world));) {
            if (event->kind == BRZ_EVENT_DEMOLITION) {
                assert_int_equal(event->rigid.bits, panes[count++].bits);
                assert_between(event->speed, 0.5 * speed, speed - 0.001);
                speed = event->speed;
            }
        }
        assert_int_equal(count, 4);
        brz_world_destroy(world);
    }
}

static void a_ball_that_has_spent_its_speed_breaks_no_more(void **state) {
    (void)state;
    for (int i = 0; i < 3; i++) {
        brz_world *world = new_weightless_world();
        brz_rigid wall = add_sheet(world, 0, 0.3, BRZ_PRESET_BRICK);
        brz_rigid far = add_sheet(world, 0.9, 0.3, BRZ_PRESET_BRICK);
        brz_body ball = add_ball(world, v3(-1, 0, 0), 0.2, 2, v3(60, 0, 0));
        run_at(world, 0.1, rates[i]);
        assert_true(is_broken(world, wall));
        assert_false(is_broken(world, far));
        assert_between(body_state(world, ball).pose.position.x, -3, 0.3);
        brz_world_destroy(world);
    }
}

/* 5 m square, on y = 0. */
static brz_structure add_wall(brz_world *world, brz_rigid_def shards, double thickness,
                              uint32_t amount) {
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.amount = amount;
    shards.mesh = box_mesh(world, v3(thickness, 5, 5));
    shards.pose.position.y = 2.5;
    shards.fracture = &fracture;
    brz_structure_def def = brz_structure_def_default();
    def.shards = &shards;
    brz_zone_def footing = brz_zone_def_default();
    footing.half_extents = (brz_vec3){10, 0.05F, 10};
    brz_structure wall;
    assert_ok(world, brz_structure_create(world, &def, &wall));
    assert_ok(world, brz_structure_add_zone(world, wall, &footing));
    return wall;
}

static brz_rigid_def breakable(brz_world *world, brz_preset preset) {
    brz_rigid_def def = brz_rigid_def_default();
    def.material = brz_material_preset(world, preset);
    def.demolition = BRZ_DEMOLITION_RUNTIME;
    return def;
}

static brz_body launch_box(brz_world *world, Vec3 half, double mass, double speed) {
    brz_bullet_body_def def = body_def_at(box_shape(world, half), v3(-1 - half.x, 2.8, 0), mass);
    def.velocity.x = speed;
    return add_body(world, &def);
}

/* No shard stands in the middle of the hole that a box of this height and width has left. */
static void assert_hole(brz_world *world, brz_structure wall, Vec3 half) {
    brz_structure_state whole;
    assert_ok(world, brz_structure_get_state(world, wall, &whole));
    assert_between(whole.standing_count, 1, whole.shard_count - 1);
    for (uint32_t i = 0; i < whole.shard_count; i++) {
        brz_shard_state shard;
        assert_ok(world, brz_structure_get_shard(world, wall, i, &shard));
        Vec3 centre = rigid_state(world, shard.rigid).centre;
        assert_false(shard.phase == BRZ_SHARD_STANDING && fabs(centre.y - 2.8) < 0.9 * half.y &&
                     fabs(centre.z) < 0.9 * half.z);
    }
}

/* Were it to take the whole wall along, it would still keep this share of its speed. */
static void ram(double rate, brz_preset preset, double thickness, double mass, uint32_t budget,
                float min_size) {
    brz_world *world = new_weightless_world();
    brz_limits_def limits = brz_limits_def_default();
    limits.pieces_per_step = budget;
    assert_ok(world, brz_world_set_limits(world, &limits));
    brz_rigid_def shards = breakable(world, preset);
    shards.min_size = min_size;
    brz_structure wall = add_wall(world, shards, thickness, 30);
    Vec3 half = v3(2, 1, 0.8);
    brz_body hitter = launch_box(world, half, mass, 30);
    for (int i = 0; i < 0.25 * rate; i++) {
        assert_ok(world, brz_bullet_step(world, 1 / rate));
        assert_between(counters_of(world).pieces_last_step, 0, budget);
    }
    double wall_mass = 25 * thickness * (preset == BRZ_PRESET_GLASS ? 2500 : 1900);
    assert_between(body_state(world, hitter).velocity.x, 30 * mass / (mass + wall_mass), 30);
    assert_hole(world, wall, half);
    brz_world_destroy(world);
}

static void a_truck_goes_through_brick_and_a_car_through_glass(void **state) {
    (void)state;
    for (int i = 0; i < 3; i++) {
        ram(rates[i], BRZ_PRESET_BRICK, 0.2, 50000, 1000, 0.1F);
        ram(rates[i], BRZ_PRESET_GLASS, 0.01, 1200, 1000, 0.1F);
    }
}

static void a_shard_that_cannot_be_fractured_now_is_knocked_out_whole(void **state) {
    (void)state;
    for (int i = 0; i < 3; i++) {
        ram(rates[i], BRZ_PRESET_BRICK, 0.2, 50000, 40, 0.1F);
        ram(rates[i], BRZ_PRESET_BRICK, 0.2, 50000, 1000, 100);
    }
}

static void a_structure_that_does_not_break_stops_the_truck(void **state) {
    (void)state;
    for (int i = 0; i < 3; i++) {
        brz_world *world = new_weightless_world();
        add_wall(world, brz_rigid_def_default(), 0.2, 30);
        brz_body truck = launch_box(world, v3(2, 1, 0.8), 50000, 30);
        run_at(world, 0.3, rates[i]);
        assert_between(body_state(world, truck).pose.position.x, -20, -1);
        brz_world_destroy(world);
    }
}

static void a_hitter_does_not_break_the_floor_that_it_slides_on(void **state) {
    (void)state;
    for (int i = 0; i < 3; i++) {
        brz_world *world = new_bullet_world(NULL);
        brz_rigid pane = add_pane(world, 0);
        brz_rigid_def def = box_def(world, v3(0, -0.5, 0), v3(40, 0.2, 4));
        def.simulation = BRZ_SIMULATION_STATIC;
        def.demolition = BRZ_DEMOLITION_RUNTIME;
        def.solidity = 2;
        brz_rigid floor = new_rigid(world, &def);
        brz_body sled = add_box(world, v3(-2, -0.1, 0), v3(0.5, 0.3, 0.3), 500);
        assert_ok(world, brz_body_set_velocity(world, sled, v3(25, 0, 0), v3(0, 0, 0)));
        run_at(world, 0.2, rates[i]);
        assert_true(is_broken(world, pane));
        assert_false(is_broken(world, floor));
        assert_between(body_state(world, sled).pose.position.x, 2, 3);
        brz_world_destroy(world);
    }
}

/* The two shards are older and younger than the crate, which a range of ids would take in. */
static void a_bystander_is_not_pushed_before_it_is_touched(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_structure wall;
    brz_structure_def whole = brz_structure_def_default();
    assert_ok(world, brz_structure_create(world, &whole, &wall));
    brz_body crate = {0};
    for (int i = 0; i < 3; i++) {
        brz_rigid_def def = brz_rigid_def_default();
        def.body = add_box(world, v3(0, 0.4 * i, 0), v3(0.1, 0.2, 0.2), 1);
        def.simulation = BRZ_SIMULATION_INACTIVE;
        def.activate_by_connectivity = 1;
        def.activation_offset = 0.1F;
        def.unyielding = i == 2;
        assert_ok(world, brz_structure_add(world, wall, new_rigid(world, &def), NULL));
        crate = i == 0 ? add_box(world, v3(1.3, 0.2, 0), v3(0.1, 0.1, 0.1), 1) : crate;
    }
    brz_body ram = add_box(world, v3(-1.5, 0.2, 0), v3(0.5, 0.3, 0.2), 1000);
    assert_ok(world, brz_body_set_velocity(world, ram, v3(27, 0, 0), v3(0, 0, 0)));
    while (body_state(world, ram).pose.position.x < -0.4) {
        run_at(world, 1.0 / 30, 30);
    }
    assert_between(body_state(world, ram).velocity.x, 26, 26.99);
    assert_near_vector(body_state(world, crate).velocity, v3(0, 0, 0), 0);
    brz_world_destroy(world);
}

static brz_body add_train(brz_world *world, Vec3 position, Vec3 half) {
    brz_bullet_body_def def = body_def_at(box_shape(world, half), position, 0);
    def.motion = BRZ_MOTION_KINEMATIC;
    return add_body(world, &def);
}

static void drive(brz_world *world, brz_body train, double speed, double way, double rate) {
    brz_pose pose = body_state(world, train).pose;
    for (int i = 0; i < way / speed * rate; i++) {
        pose.position.x += speed / rate;
        assert_ok(world, brz_body_set_pose(world, train, pose));
        assert_ok(world, brz_bullet_step(world, 1 / rate));
    }
}

static void a_kinematic_body_breaks_static_and_kinematic_things_if_it_is_fast(void **state) {
    (void)state;
    const double paces[] = {1, 15, 100};
    for (int i = 0; i < 18; i++) {
        brz_world *world = new_weightless_world();
        brz_rigid_def def = breakable(world, BRZ_PRESET_GLASS);
        def.mesh = box_mesh(world, v3(0.01, 1, 1));
        def.simulation = i < 9 ? BRZ_SIMULATION_STATIC : BRZ_SIMULATION_KINEMATIC;
        brz_rigid pane = new_rigid(world, &def);
        brz_body train = add_train(world, v3(-0.5, 0, 0), v3(0.1, 0.3, 0.3));
        double speed = paces[i % 3];
        drive(world, train, speed, 1, rates[i / 3 % 3]);
        brz_event event;
        assert_int_equal(drain_events(world, BRZ_EVENT_DEMOLITION, &event), speed > 2.5);
        if (speed > 2.5) {
            assert_int_equal(event.other.bits, train.bits);
            assert_near(event.speed, speed, 0.01 * speed);
            assert_near_vector(event.point, v3(0, 0, 0), 0.02);
            assert_between(totals_of(world, (brz_body){0}).momentum.x, 0.2 * speed * 9,
                           2 * speed * rigid_state(world, pane).mass);
        }
        brz_world_destroy(world);
    }
}

static void a_kinematic_body_goes_through_a_standing_structure(void **state) {
    (void)state;
    for (int i = 0; i < 3; i++) {
        brz_world *world = new_weightless_world();
        brz_structure wall = add_wall(world, breakable(world, BRZ_PRESET_BRICK), 0.2, 30);
        Vec3 half = v3(1, 1, 0.8);
        drive(world, add_train(world, v3(-1.5, 2.8, 0), half), 15, 1.5, rates[i]);
        assert_hole(world, wall, half);
        brz_world_destroy(world);
    }
}

static void a_kinematic_arm_breaks_what_it_swings_through(void **state) {
    (void)state;
    for (int i = 0; i < 3; i++) {
        brz_world *world = new_weightless_world();
        brz_rigid within = add_pane(world, 0);
        brz_rigid beyond = add_pane(world, 2);
        brz_body arm = add_train(world, v3(0, 0, -1.5), v3(1.5, 0.05, 0.05));
        for (int step = 1; step < 0.2 * rates[i]; step++) {
            double half = 0.5 * 12 * step / rates[i];
            brz_pose pose = {{0, 0, -1.5}, {0, (float)sin(half), 0, (float)cos(half)}};
            assert_ok(world, brz_body_set_pose(world, arm, pose));
            assert_ok(world, brz_bullet_step(world, 1 / rates[i]));
        }
        assert_true(is_broken(world, within));
        assert_false(is_broken(world, beyond));
        brz_world_destroy(world);
    }
}

static void a_kinematic_body_that_jumps_breaks_nothing_in_between(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid pane = add_pane(world, 0);
    brz_body train = add_train(world, v3(-20, 0, 0), v3(1, 1, 1));
    run_for(world, 0.1);
    drive(world, train, 40 * 60, 40, 60);
    assert_false(is_broken(world, pane));
    brz_world_destroy(world);
}

static void a_shot_hits_from_any_distance_and_at_any_angle(void **state) {
    (void)state;
    const double distances[] = {0, 1e-5, 0.001, 0.005, 0.011, 0.03};
    for (int i = 0; i < 24; i++) {
        brz_world *world = new_weightless_world();
        brz_rigid_def def = box_def(world, v3(0, 0, 0.1), v3(4, 4, 0.2));
        def.simulation = BRZ_SIMULATION_STATIC;
        def.collider = i % 2 ? BRZ_COLLIDER_BOX : BRZ_COLLIDER_MESH;
        new_rigid(world, &def);
        double distance = distances[i / 4];
        double slant = i / 2 % 2 ? 20 : 0;
        brz_gun gun;
        brz_shot shot;
        assert_ok(world, brz_gun_create(world, NULL, &gun));
        assert_ok(world, brz_gun_fire(world, gun, v3(0.2, 0.1, -distance), v3(slant, 0, 1), &shot));
        assert_true(shot.has_hit);
        assert_near(shot.point.z, 0, 0.01);
        assert_near_vector(shot.normal, v3(0, 0, -1), 0.01);
        assert_ok(world, brz_gun_fire(world, gun, v3(0.2, 0.1, -distance), v3(0, 0, -1), &shot));
        assert_false(shot.has_hit);
        brz_world_destroy(world);
    }
}

static void one_collision_with_two_bodies_of_a_floor_does_damage_once(void **state) {
    (void)state;
    for (int i = 0; i < 3; i++) {
        brz_world *world = new_weightless_world();
        add_box(world, v3(1, -1, 0), v3(1, 1, 1), 0);
        add_box(world, v3(-1, -1, 0), v3(1, 1, 1), 0);
        brz_rigid_def def = box_def(world, v3(0, 0.8, 0), v3(1, 1, 1));
        def.use_damage = def.collect_damage = 1;
        def.velocity.y = -4;
        brz_rigid cube = new_rigid(world, &def);
        run_at(world, 0.4, rates[i]);
        assert_near(rigid_state(world, cube).damage, 4, 0.01);
        brz_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plate_stops_the_ball_and_shields_what_is_behind_it),
        cmocka_unit_test(a_row_of_panes_breaks_in_order_and_each_slows_the_ball),
        cmocka_unit_test(a_ball_that_has_spent_its_speed_breaks_no_more),
        cmocka_unit_test(a_truck_goes_through_brick_and_a_car_through_glass),
        cmocka_unit_test(a_shard_that_cannot_be_fractured_now_is_knocked_out_whole),
        cmocka_unit_test(a_structure_that_does_not_break_stops_the_truck),
        cmocka_unit_test(a_hitter_does_not_break_the_floor_that_it_slides_on),
        cmocka_unit_test(a_bystander_is_not_pushed_before_it_is_touched),
        cmocka_unit_test(a_kinematic_body_breaks_static_and_kinematic_things_if_it_is_fast),
        cmocka_unit_test(a_kinematic_body_goes_through_a_standing_structure),
        cmocka_unit_test(a_kinematic_arm_breaks_what_it_swings_through),
        cmocka_unit_test(a_kinematic_body_that_jumps_breaks_nothing_in_between),
        cmocka_unit_test(a_shot_hits_from_any_distance_and_at_any_angle),
        cmocka_unit_test(one_collision_with_two_bodies_of_a_floor_does_damage_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
