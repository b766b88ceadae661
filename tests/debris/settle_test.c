/* When debris freezes, and what thaws it. */
#include "support/shards.h"

#include <brisance/bullet_car.h>

static const Vec3 cube = {0.1, 0.1, 0.1};

static brz_world *new_world(const brz_debris_def *def) {
    brz_world *world = new_bullet_world(NULL);
    if (def) {
        assert_ok(world, brz_world_set_debris(world, def));
    }
    add_floor(world);
    return world;
}

static Vec3 place_of(brz_world *world, Body *body) {
    return state_of(world, body).pose.position;
}

static brz_pose upright_at(Vec3 position) {
    return (brz_pose){position, {0, 0, 0, 1}};
}

static void stop_settling(brz_world *world) {
    brz_debris_def def = brz_debris_def_default();
    def.settle = 0;
    assert_ok(world, brz_world_set_debris(world, &def));
}

/* Thaws them all for a fifth of a second, in which one that hung would fall 0.2 m. */
static void assert_none_hangs(brz_world *world, Body **stones, int count) {
    double heights[128];
    for (int i = 0; i < count; i++) {
        heights[i] = place_of(world, stones[i]).y;
    }
    stop_settling(world);
    assert_int_equal(debris_state(world).frozen, 0);
    run_for(world, 0.2);
    for (int i = 0; i < count; i++) {
        assert_near(place_of(world, stones[i]).y, heights[i], 0.03);
    }
}

static void a_heap_freezes_and_then_neither_moves_nor_allocates(void **state) {
    (void)state;
    for (brz_bool own = 0; own < 2; own++) {
        Ledger ledger = {0};
        brz_world_def world_def = world_def_with_ledger(&ledger);
        brz_world *world = new_bullet_world(&world_def);
        brz_debris_def def = brz_debris_def_default();
        def.own_contacts = own;
        assert_ok(world, brz_world_set_debris(world, &def));
        add_floor(world);
        Body *stones[36];
        drop_stones(world, (int[]){3, 4, 3}, 0, stones);
        run_for(world, 1);
        size_t calls = ledger.calls;
        run_until_frozen(world);
        brz_debris_state settled = debris_state(world);
        assert_int_equal(settled.frozen, 36);
        assert_int_equal(settled.freezes - settled.thaws, 36);
        assert_true(body_state(world, handle_of(stones[0])).is_frozen);
        assert_true(body_state(world, handle_of(stones[0])).mass > 0);
        run_for(world, 1);
        settled = debris_state(world);
        Vec3 top = place_of(world, stones[35]);
        run_for(world, 3);
        assert_near_vector(place_of(world, stones[35]), top, 0);
        assert_int_equal(debris_state(world).thaws, settled.thaws);
        assert_int_equal(ledger.calls, calls);
        assert_none_hangs(world, stones, 36);
        brz_world_destroy(world);
    }
}

static void a_piece_freezes_after_the_settle_time_and_never_with_settling_off(void **state) {
    (void)state;
    brz_debris_def def = brz_debris_def_default();
    def.settle_time = 1;
    for (def.settle = 0; def.settle < 2; def.settle++) {
        brz_world *world = new_world(&def);
        add_plain_block(world, v3(0, 0.1, 0), cube);
        run_for(world, 0.9);
        assert_int_equal(debris_state(world).frozen, 0);
        run_for(world, 0.3);
        assert_int_equal(debris_state(world).frozen, def.settle);
        brz_world_destroy(world);
    }
}

/* It slides 0.03 m in the settle time, and is 0.35 m across. */
static void a_piece_that_glides_rests_only_within_the_settle_distance(void **state) {
    (void)state;
    for (int is_wide = 0; is_wide < 2; is_wide++) {
        brz_debris_def def = brz_debris_def_default();
        def.settle_distance = is_wide ? 0.15F : 0.06F;
        brz_world *world = new_world(&def);
        brz_material_def slippery = brz_material_def_default();
        slippery.friction = 1e-5F;
        assert_ok(world, brz_material_set_def(
                             world, brz_material_preset(world, BRZ_PRESET_CONCRETE), &slippery));
        Body *block = add_plain_block(world, v3(0, 0.1, 0), cube);
        assert_ok(world,
                  brz_body_set_velocity(world, handle_of(block), v3(0.1, 0, 0), v3(0, 0, 0)));
        run_for(world, 0.6);
        assert_int_equal(debris_state(world).frozen, is_wide);
        brz_world_destroy(world);
    }
}

static void nothing_freezes_in_slow_flight(void **state) {
    (void)state;
    brz_world *world = new_world(NULL);
    assert_ok(world, brz_bullet_set_gravity(world, v3(0, -0.001, 0)));
    add_plain_block(world, v3(0, 5, 0), cube);
    add_plain_block(world, v3(0, 5.2, 0), cube);
    run_for(world, 1.5);
    assert_int_equal(debris_state(world).freezes, 0);
    brz_world_destroy(world);
}

static void a_ball_thaws_the_end_of_a_heap_that_it_hits(void **state) {
    (void)state;
    brz_world *world = new_world(NULL);
    Body *stones[120];
    drop_stones(world, (int[]){20, 3, 2}, 0, stones);
    run_until_frozen(world);
    run_for(world, 0.6);
    brz_body ball = add_ball(world, v3(-3, 0.26, -2), 0.25, 300, v3(0, 0, 10));
    uint32_t most_awake = 0;
    for (int step = 0; step < 60; step++) {
        run_for(world, 1.0 / 60);
        most_awake = (uint32_t)larger(most_awake, debris_state(world).awake);
        for (int i = 0; i < 120; i++) {
            assert_true(stones[i]->rest.is_frozen || place_of(world, stones[i]).x < 1.5);
        }
    }
    assert_in_range(most_awake, 3, 60);
    assert_true(body_state(world, ball).pose.position.z > 2);
    assert_ok(world, brz_bullet_body_destroy(world, ball));
    run_until_frozen(world);
    assert_none_hangs(world, stones, 120);
    brz_world_destroy(world);
}

/* Equal masses share the speed, so the frozen one would get about 2 m/s. */
static void debris_thaws_debris_above_the_wake_speed(void **state) {
    (void)state;
    for (int is_low = 0; is_low < 2; is_low++) {
        brz_debris_def def = brz_debris_def_default();
        def.wake_speed = is_low ? 1.5F : 2.5F;
        brz_world *world = new_world(&def);
        Body *target = add_plain_block(world, v3(0, 0.1, 0), cube);
        run_until_frozen(world);
        double start = place_of(world, target).x;
        Body *hitter = add_plain_block(world, v3(-0.265, 0.11, 0), cube);
        assert_ok(world, brz_body_set_velocity(world, handle_of(hitter), v3(4, 0, 0), v3(0, 0, 0)));
        run_for(world, 0.5);
        assert_between(place_of(world, target).x - start, is_low ? 0.1 : 0, is_low ? 1 : 0);
        brz_world_destroy(world);
    }
}

static void a_blast_and_a_call_thaw_only_what_they_reach(void **state) {
    (void)state;
    brz_world *world = new_world(NULL);
    Body *blasted = add_plain_block(world, v3(1, 0.1, 0), cube);
    Body *woken = add_plain_block(world, v3(10, 0.1, 0), cube);
    Body *spared = add_plain_block(world, v3(-10, 0.1, 0), cube);
    run_until_frozen(world);
    brz_bomb bomb;
    assert_ok(world, brz_bomb_create(world, NULL, &bomb));
    assert_ok(world, brz_bomb_explode(world, bomb));
    assert_ok(world, brz_world_wake(world, v3(9, 0, -1), v3(11, 1, 1)));
    assert_false(woken->rest.is_frozen);
    run_for(world, 0.5);
    assert_true(place_of(world, blasted).x > 1.5);
    assert_true(spared->rest.is_frozen);
    assert_int_equal(debris_state(world).thaws, 2);
    brz_world_destroy(world);
}

static void a_heap_falls_when_its_table_is_destroyed_or_lowered(void **state) {
    (void)state;
    for (int is_lowered = 0; is_lowered < 2; is_lowered++) {
        brz_world *world = new_world(NULL);
        brz_bullet_body_def def = body_def_at(box_shape(world, v3(3, 0.1, 3)), v3(0, 1.9, 0), 0);
        def.motion = is_lowered ? BRZ_MOTION_KINEMATIC : BRZ_MOTION_STATIC;
        brz_body table = add_body(world, &def);
        Body *stones[45];
        drop_stones(world, (int[]){3, 5, 3}, 2, stones);
        run_until_frozen(world);
        run_for(world, 0.6);
        for (int step = 1; is_lowered && step <= 120; step++) {
            assert_ok(world,
                      brz_body_set_pose(world, table, upright_at(v3(0, 1.9 - step / 55.0, 0))));
            run_for(world, 1.0 / 60);
        }
        if (!is_lowered) {
            assert_ok(world, brz_bullet_body_destroy(world, table));
        }
        run_until_frozen(world);
        for (int i = 0; i < 45; i++) {
            assert_between(place_of(world, stones[i]).y, 0, 1);
        }
        assert_none_hangs(world, stones, 45);
        brz_world_destroy(world);
    }
}

static void a_stack_follows_when_its_lowest_block_is_taken(void **state) {
    (void)state;
    brz_world *world = new_world(NULL);
    Body *blocks[6];
    for (int i = 0; i < 6; i++) {
        blocks[i] = add_plain_block(world, v3(0, 0.1 + 0.2 * i, 0), v3(0.4, 0.1, 0.4));
    }
    run_until_frozen(world);
    brz_destroy_body(world->physics, blocks[0]);
    run_until_frozen(world);
    for (int i = 1; i < 6; i++) {
        assert_near(place_of(world, blocks[i]).y, 0.2 * i - 0.1, 0.02);
    }
    brz_world_destroy(world);
}

/* They freeze with a gap between them, and so lose their pair in the broadphase. */
static void a_slow_push_is_passed_along_a_row(void **state) {
    (void)state;
    brz_world *world = new_world(NULL);
    Body *blocks[5];
    for (int i = 0; i < 5; i++) {
        blocks[i] = add_plain_block(world, v3(0.215 * i, 0.1, 0), v3(0.1, 0.1, 0.3));
    }
    brz_bullet_body_def def = body_def_at(box_shape(world, v3(0.1, 0.1, 1)), v3(-0.3, 0.11, 0), 0);
    def.motion = BRZ_MOTION_KINEMATIC;
    brz_body blade = add_body(world, &def);
    run_until_frozen(world);
    run_for(world, 0.6);
    for (int step = 1; step <= 300; step++) {
        assert_ok(world,
                  brz_body_set_pose(world, blade, upright_at(v3(step / 600.0 - 0.3, 0.11, 0))));
        run_for(world, 1.0 / 60);
    }
    for (int i = 0; i < 5; i++) {
        assert_near(place_of(world, blocks[i]).x, 0.4 + 0.2 * i, 0.02);
    }
    brz_world_destroy(world);
}

static void a_turn_of_gravity_thaws_all(void **state) {
    (void)state;
    brz_world *world = new_world(NULL);
    Body *block = add_plain_block(world, v3(0, 0.1, 0), cube);
    run_until_frozen(world);
    assert_ok(world, brz_bullet_set_gravity(world, v3(0, 2, 0)));
    run_for(world, 1);
    assert_near(place_of(world, block).y, 1.1, 0.05);
    brz_world_destroy(world);
}

/* Returns its speed when it is 4 m past the middle of the heap. */
static double drive_through(brz_world *world, double speed) {
    brz_bullet_car_def def = brz_bullet_car_def_default();
    def.chassis = add_box(world, v3(0, 0.45, -4.5), v3(0.9, 0.35, 2), 1500);
    brz_bullet_car car;
    assert_ok(world, brz_bullet_car_create(world, &def, &car));
    for (int i = 0; i < 4; i++) {
        brz_bullet_wheel_def wheel = brz_bullet_wheel_def_default();
        wheel.mounting = (brz_vec3){i & 1 ? 0.8F : -0.8F, 0.08F, i & 2 ? 1.4F : -1.4F};
        assert_ok(world, brz_bullet_car_add_wheel(world, car, &wheel));
    }
    assert_ok(world, brz_body_set_velocity(world, def.chassis, v3(0, 0, speed), v3(0, 0, 0)));
    assert_ok(world, brz_bullet_car_drive(world, car, 1, 0, 0));
    for (int step = 0; step < 180 && body_state(world, def.chassis).pose.position.z < 4; step++) {
        run_for(world, 1.0 / 60);
    }
    brz_body_state chassis = body_state(world, def.chassis);
    assert_true(chassis.pose.position.z >= 4);
    return chassis.velocity.z;
}

/* One stone under a wheel can halve the speed, so several runs are averaged. */
static void a_car_ploughs_through_a_frozen_heap_as_through_a_loose_one(void **state) {
    (void)state;
    enum { RUNS = 6 };
    double speeds[2] = {0, 0};
    double shifts[2] = {0, 0};
    for (int run = 0; run < 2 * RUNS; run++) {
        int is_loose = run / RUNS;
        brz_world *world = new_world(NULL);
        Body *stones[64];
        drop_stones(world, (int[]){4, 4, 4}, 0, stones);
        run_until_frozen(world);
        if (is_loose) {
            stop_settling(world);
        }
        speeds[is_loose] += drive_through(world, 10 + 0.8 * (run % RUNS)) / RUNS;
        for (int i = 0; i < 64; i++) {
            shifts[is_loose] += place_of(world, stones[i]).z / (64 * RUNS);
        }
        brz_world_destroy(world);
    }
    assert_near(speeds[0], speeds[1], 0.15 * speeds[1]);
    assert_near(shifts[0], shifts[1], 0.25 * shifts[1]);
    assert_true(shifts[0] > 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_heap_freezes_and_then_neither_moves_nor_allocates),
        cmocka_unit_test(a_piece_freezes_after_the_settle_time_and_never_with_settling_off),
        cmocka_unit_test(a_piece_that_glides_rests_only_within_the_settle_distance),
        cmocka_unit_test(nothing_freezes_in_slow_flight),
        cmocka_unit_test(a_ball_thaws_the_end_of_a_heap_that_it_hits),
        cmocka_unit_test(debris_thaws_debris_above_the_wake_speed),
        cmocka_unit_test(a_blast_and_a_call_thaw_only_what_they_reach),
        cmocka_unit_test(a_heap_falls_when_its_table_is_destroyed_or_lowered),
        cmocka_unit_test(a_stack_follows_when_its_lowest_block_is_taken),
        cmocka_unit_test(a_slow_push_is_passed_along_a_row),
        cmocka_unit_test(a_turn_of_gravity_thaws_all),
        cmocka_unit_test(a_car_ploughs_through_a_frozen_heap_as_through_a_loose_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
