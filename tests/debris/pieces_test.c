/* The budget of awake pieces, one-way debris, batches and the pool of bodies. */
#include "support/shards.h"

static const Vec3 cube = {0.1, 0.1, 0.1};

static void the_budget_freezes_what_lies_and_spares_what_flies(void **state) {
    (void)state;
    for (uint32_t budget = 0; budget <= 8; budget += 8) {
        brz_world *world = new_bullet_world(NULL);
        brz_debris_def def = brz_debris_def_default();
        def.settle_time = 100;
        def.max_awake = budget;
        assert_ok(world, brz_world_set_debris(world, &def));
        add_floor(world);
        Body *stones[36];
        drop_stones(world, (int[]){3, 4, 3}, 1, stones);
        Body *flier = add_plain_block(world, v3(5, 100, 0), cube);
        run_for(world, 0.3);
        assert_int_equal(debris_state(world).awake, 37);
        run_for(world, 2.2);
        assert_int_equal(debris_state(world).awake, budget ? budget : 37);
        assert_near(state_of(world, flier).velocity.linear.y, -2.5 * TEST_GRAVITY, 0.01);
        for (int i = 0; i < 36; i++) {
            assert_between(state_of(world, stones[i]).pose.position.y, 0, 1);
        }
        brz_world_destroy(world);
    }
}

static brz_world *new_one_way_world(bool is_one_way) {
    brz_world *world = new_bullet_world(NULL);
    brz_debris_def def = brz_debris_def_default();
    def.one_way = is_one_way;
    assert_ok(world, brz_world_set_debris(world, &def));
    return world;
}

static void one_way_pieces_pass_through_each_other_but_not_the_floor(void **state) {
    (void)state;
    for (int mode = 0; mode < 3; mode++) {
        brz_world *world = new_one_way_world(mode > 0);
        add_floor(world);
        Body *blocks[2];
        for (int i = 0; i < 2; i++) {
            blocks[i] = add_plain_block(world, v3(0, 0.1 + 0.3 * i, 0), cube);
            if (mode == 2) {
                assert_ok(world, brz_body_set_filter(world, handle_of(blocks[i]), 1, UINT32_MAX));
            }
        }
        run_until_frozen(world);
        assert_near(state_of(world, blocks[0]).pose.position.y, 0.1, 0.003);
        assert_near(state_of(world, blocks[1]).pose.position.y, mode ? 0.1 : 0.3, 0.003);
        brz_world_destroy(world);
    }
}

static void a_one_way_piece_is_pushed_and_does_not_push(void **state) {
    (void)state;
    for (int is_one_way = 0; is_one_way < 2; is_one_way++) {
        brz_world *world = new_one_way_world(is_one_way);
        assert_ok(world, brz_bullet_set_gravity(world, v3(0, 0, 0)));
        Body *block = add_plain_block(world, v3(0, 0, 0), cube);
        assert_near(body_state(world, handle_of(block)).mass, 19.2, 1e-4);
        brz_body ball = add_ball(world, v3(-0.5, 0, 0), 0.1, 19.2, v3(2, 0, 0));
        run_for(world, 0.5);
        assert_near(body_state(world, ball).velocity.x, is_one_way ? 2 : 0.9,
                    is_one_way ? 0.001 : 0.2);
        assert_true(state_of(world, block).velocity.linear.x > (is_one_way ? 1.99 : 1));
        brz_world_destroy(world);
    }
}

static struct {
    Backend backend;
    void (*remove_bodies)(void *engine, Body *const *bodies, uint32_t count);
    uint32_t passes, bodies;
} spy;

static void count_removal(void *engine, Body *const *bodies, uint32_t count) {
    spy.passes++;
    spy.bodies += count;
    spy.remove_bodies(engine, bodies, count);
}

static void a_batch_leaves_in_one_pass_and_takes_its_contacts(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    Physics *physics = world->physics;
    spy.backend = *physics->backend;
    spy.remove_bodies = spy.backend.remove_bodies;
    spy.backend.remove_bodies = count_removal;
    physics->backend = &spy.backend;
    brz_body floor = add_floor(world);
    Body *blocks[50];
    for (int i = 0; i < 50; i++) {
        blocks[i] = add_plain_block(world, v3(0.2 * i, 0.1, 0), cube);
    }
    run_until_frozen(world);
    brz_begin_batch(physics);
    for (int i = 1; i < 50; i++) {
        brz_destroy_body(physics, blocks[i]);
    }
    brz_remove_body(physics, blocks[0]);
    brz_add_body(physics, blocks[0]);
    assert_int_equal(spy.passes, 0);
    brz_end_batch(physics);
    assert_int_equal(spy.passes, 1);
    assert_int_equal(spy.bodies, 50);
    run_until_frozen(world);
    uint32_t points = 0;
    assert_ok(world, brz_bullet_find_contacts(world, floor, &points));
    assert_int_equal(points, 4);
    assert_int_equal(debris_state(world).frozen, 1);
    assert_near(state_of(world, blocks[0]).pose.position.y, 0.1, 0.001);
    brz_world_destroy(world);
}

static void new_bodies_take_the_memory_of_old_ones_and_none_of_their_state(void **state) {
    (void)state;
    Ledger ledger = {0};
    brz_world_def def = world_def_with_ledger(&ledger);
    brz_world *world = new_bullet_world(&def);
    add_floor(world);
    Body *model = add_plain_block(world, v3(0, 0.1, 5), cube);
    size_t calls = 0;
    for (int round = 0; round < 3; round++) {
        Body *blocks[20];
        for (int i = 0; i < 20; i++) {
            BodySetup setup = debris_setup(world, v3(i, 0.5, 0), 0.1);
            setup.shape = model->shape;
            assert_ok(world, brz_create_body(world->physics, &setup, &blocks[i]));
            brz_add_body(world->physics, blocks[i]);
        }
        run_until_frozen(world);
        for (int i = 0; i < 20; i++) {
            assert_near(state_of(world, blocks[i]).pose.position.y, 0.1, 0.003);
            brz_body handle = handle_of(blocks[i]);
            brz_destroy_body(world->physics, blocks[i]);
            assert_null(brz_body_native(world, handle));
        }
        calls = round == 0 ? ledger.calls : calls;
        assert_int_equal(ledger.calls, calls);
    }
    brz_world_destroy(world);
    assert_int_equal(ledger.live_blocks, 0);
}

static void a_bad_def_is_refused_by_name_and_changes_nothing(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    add_floor(world);
    add_plain_block(world, v3(0, 0.1, 0), cube);
    run_until_frozen(world);
    brz_debris_def defs[4];
    for (int i = 0; i < 4; i++) {
        defs[i] = brz_debris_def_default();
        defs[i].settle = 0;
    }
    defs[0].settle_time = 0;
    defs[1].settle_distance = 2;
    defs[2].wake_speed = NAN;
    defs[3].max_awake = 10;
    const char *names[4] = {"settle_time", "settle_distance", "wake_speed", "max_awake"};
    for (int i = 0; i < 4; i++) {
        assert_fails(world, brz_world_set_debris(world, &defs[i]), BRZ_ERROR_ARGUMENT, names[i]);
    }
    assert_int_equal(debris_state(world).frozen, 1);
    brz_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_budget_freezes_what_lies_and_spares_what_flies),
        cmocka_unit_test(one_way_pieces_pass_through_each_other_but_not_the_floor),
        cmocka_unit_test(a_one_way_piece_is_pushed_and_does_not_push),
        cmocka_unit_test(a_batch_leaves_in_one_pass_and_takes_its_contacts),
        cmocka_unit_test(new_bodies_take_the_memory_of_old_ones_and_none_of_their_state),
        cmocka_unit_test(a_bad_def_is_refused_by_name_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
