/* The debris solver against mechanics, with ordinary and with private pieces. */
#include "support/shards.h"

#include "debris/rubble.h"

static const Vec3 cube = {0.1, 0.1, 0.1};

static brz_world *new_world(bool is_private, const brz_world_def *world_def) {
    brz_world *world = new_bullet_world(world_def);
    brz_debris_def def = brz_debris_def_default();
    def.is_private = is_private;
    assert_ok(world, brz_world_set_debris(world, &def));
    return world;
}

static Vec3 place_of(brz_world *world, Body *body) {
    return state_of(world, body).pose.position;
}

static void set_concrete(brz_world *world, float friction, float restitution) {
    brz_material_def def = brz_material_def_default();
    def.friction = friction;
    def.restitution = restitution;
    assert_ok(world,
              brz_material_set_def(world, brz_material_preset(world, BRZ_PRESET_CONCRETE), &def));
}

static void add_concrete_floor(brz_world *world) {
    assert_ok(world, brz_body_set_material(world, add_floor(world),
                                           brz_material_preset(world, BRZ_PRESET_CONCRETE)));
}

/* The slope is made by tilting gravity, along no axis of the block. */
static void a_block_sticks_below_the_friction_angle_and_slides_above_it(void **state) {
    (void)state;
    const double friction = 0.5;
    const Vec3 down_slope = {0.6, 0, 0.8};
    for (int run = 0; run < 12; run++) {
        double hertz = (double[]){30, 60, 240}[run % 3];
        double angle = atan(friction) + (run / 3 % 2 ? 1 : -1) * PI / 180;
        brz_world *world = new_world(run / 6, NULL);
        set_concrete(world, (float)friction, 0);
        add_concrete_floor(world);
        Vec3 gravity = v3_add_scaled(v3(0, -cos(angle), 0), down_slope, sin(angle));
        assert_ok(world, brz_bullet_set_gravity(world, v3_scale(gravity, TEST_GRAVITY)));
        Body *block = add_plain_block(world, v3(0, 0.05, 0), v3(0.2, 0.05, 0.2));
        run_at(world, 2, hertz);
        double speed = 2 * TEST_GRAVITY * larger(sin(angle) - friction * cos(angle), 0);
        assert_near_vector(state_of(world, block).velocity.linear, v3_scale(down_slope, speed),
                           0.005);
        assert_near_vector(place_of(world, block), v3_add_scaled(v3(0, 0.05, 0), down_slope, speed),
                           speed > 0 ? 0.015 : 0.0005);
        brz_world_destroy(world);
    }
}

static void a_block_bounces_by_its_restitution_in_the_substep_in_which_it_lands(void **state) {
    (void)state;
    for (int is_private = 0; is_private < 2; is_private++) {
        brz_world *world = new_world(is_private, NULL);
        assert_ok(world, brz_bullet_set_gravity(world, v3(0, 0, 0)));
        set_concrete(world, 0.5F, 0.4F);
        add_concrete_floor(world);
        Body *block = add_plain_block(world, v3(0, 0.2, 0), cube);
        assert_ok(world,
                  brz_body_set_velocity(world, handle_of(block), v3(0, -10, 0), v3(0, 0, 0)));
        run_for(world, 1.0 / 60);
        assert_near(place_of(world, block).y, 0.1, 0.002);
        assert_near_vector(state_of(world, block).velocity.linear, v3(0, 4, 0), 0.05);
        brz_world_destroy(world);
    }
}

static void a_piece_and_a_plain_body_share_their_momentum(void **state) {
    (void)state;
    for (int run = 0; run < 6; run++) {
        double mass = (double[]){2, 19.2, 500}[run % 3];
        brz_world *world = new_world(run / 3, NULL);
        assert_ok(world, brz_bullet_set_gravity(world, v3(0, 0, 0)));
        set_concrete(world, 0.5F, 0);
        Body *block = add_plain_block(world, v3(0, 0, 0), cube);
        brz_body ball = add_ball(world, v3(-0.5, 0, 0), 0.1, mass, v3(5, 0, 0));
        run_for(world, 0.3);
        double shared = 5 * mass / (mass + 19.2);
        assert_near(body_state(world, ball).velocity.x, shared, 0.01);
        assert_near(state_of(world, block).velocity.linear.x, shared, 0.01);
        assert_near(place_of(world, block).x - body_state(world, ball).pose.position.x, 0.2, 0.003);
        brz_world_destroy(world);
    }
}

static void a_body_as_heavy_as_a_building_rests_on_the_floor(void **state) {
    (void)state;
    for (int kind = 0; kind < 2; kind++) {
        brz_world *world = new_world(false, NULL);
        add_floor(world);
        const Vec3 half = {20, 20, 20};
        brz_body body = kind ? handle_of(add_plain_block(world, v3(0, 20.1, 0), half))
                             : add_box(world, v3(0, 20.1, 0), half, 1.5e8);
        run_for(world, 2);
        assert_near(body_state(world, body).pose.position.y, 20, 0.01);
        assert_near(body_state(world, body).velocity.y, 0, 0.01);
        brz_world_destroy(world);
    }
}

static void a_very_short_step_launches_nothing(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    brz_debris_def def = brz_debris_def_default();
    def.settle = 0;
    assert_ok(world, brz_world_set_debris(world, &def));
    add_floor(world);
    Body *blocks[4];
    for (int i = 0; i < 4; i++) {
        blocks[i] = add_plain_block(world, v3(0, 0.09 + 0.19 * i, 0), v3(0.3, 0.1, 0.3));
    }
    for (int step = 0; step < 90; step++) {
        assert_ok(world, brz_bullet_step(world, step % 3 == 0 ? 1e-5 : 1.0 / 60));
        for (int i = 0; i < 4; i++) {
            assert_between(v3_length(state_of(world, blocks[i]).velocity.linear), 0, 0.2);
        }
    }
    assert_near(place_of(world, blocks[3]).y, 0.7, 0.02);
    brz_world_destroy(world);
}

/* Enough stones for the solver to split them into regions. */
static void the_bits_do_not_depend_on_workers_or_the_width_of_vectors(void **state) {
    (void)state;
    enum { COUNT = 15 * 4 * 15 };
    static Body *stones[COUNT];
    static Pose first[COUNT];
    for (int run = 0; run < 4; run++) {
        brz_world_def def = run % 2 ? world_def_with_threads(3) : brz_world_def_default();
        brz_world *world = new_world(run / 2, &def);
        if (run % 2) {
            world->physics->debris.rubble->solve = brz_solve_four_wide;
        }
        add_floor(world);
        drop_stones(world, (int[]){15, 4, 15}, 0, stones);
        run_for(world, 0.6);
        assert_true(world->physics->debris.rubble->region_count > 2);
        for (int i = 0; i < COUNT; i++) {
            Pose pose = state_of(world, stones[i]).pose;
            first[i] = run % 2 ? first[i] : pose;
            assert_memory_equal(&pose, &first[i], sizeof pose);
        }
        brz_world_destroy(world);
    }
}

static void a_heavy_piece_is_not_propped_up_by_frozen_rubble_even_over_budget(void **state) {
    (void)state;
    brz_world *world = new_world(false, NULL);
    add_floor(world);
    add_box(world, v3(-1, 1, 0), v3(1, 1, 1), 0);
    Body *plank = add_plain_block(world, v3(-0.3, 2.05, 0), v3(1, 0.05, 0.3));
    run_until_frozen(world);
    brz_debris_def def = brz_debris_def_default();
    def.max_awake = 1;
    assert_ok(world, brz_world_set_debris(world, &def));
    /* It is set down on the end that juts out, far more slowly than the wake speed. */
    Body *pillar = add_plain_block(world, v3(0.45, 7.1, 0), v3(0.25, 5, 0.5));
    run_for(world, 1);
    assert_true(!plank->rest.is_frozen && place_of(world, pillar).y < 6.5);
    brz_world_destroy(world);
}

static void a_slab_a_thousand_times_as_heavy_as_a_stone_comes_to_rest_on_a_heap(void **state) {
    (void)state;
    brz_world *world = new_world(false, NULL);
    add_floor(world);
    Body *stones[120];
    drop_stones(world, (int[]){6, 4, 5}, 0, stones);
    run_until_frozen(world);
    BodySetup setup = debris_setup(world, v3(0, 1.5, 0), 1.2);
    ShapePart part = hull_part(box_collider(world, v3(1.5, 0.8, 1.5)), v3(0, 0.6, 0), 0);
    add_parts(world, setup, &part, 1);
    run_until_frozen(world);
    uint32_t count = 0;
    assert_ok(world, brz_bullet_find_contacts(world, (brz_body){0}, &count));
    assert_true(count > 120);
    for (uint32_t i = 0; i < count; i++) {
        brz_bullet_contact contact;
        assert_ok(world, brz_bullet_get_contact(world, i, &contact));
        assert_true(contact.distance > -0.005);
    }
    brz_world_destroy(world);
}

typedef struct Heard {
    int impacts, freezes, thaws;
    double speed, impulse;
} Heard;

static void hear_impact(void *user, const Touch *touch) {
    Heard *heard = user;
    heard->impacts++;
    heard->speed = touch->speed;
    heard->impulse = v3_length(touch->impulse);
}

static void hear_rest(void *user, Body *piece, bool is_frozen) {
    Heard *heard = user;
    assert_int_equal(piece->rest.is_frozen, is_frozen);
    ++*(is_frozen ? &heard->freezes : &heard->thaws);
}

static void the_listener_hears_of_an_impact_and_of_rest(void **state) {
    (void)state;
    brz_world *world = new_world(false, NULL);
    Heard heard = {0};
    world->physics->debris.listener = (DebrisListener){hear_impact, hear_rest, &heard, 1};
    set_concrete(world, 0.5F, 0);
    add_concrete_floor(world);
    Body *block = add_plain_block(world, v3(0, 1.1, 0), cube);
    run_until_frozen(world);
    assert_int_equal(heard.impacts, 1);
    assert_near(heard.speed, sqrt(2 * TEST_GRAVITY), 0.2);
    assert_near(heard.impulse, 19.2 * sqrt(2 * TEST_GRAVITY), 4);
    assert_ok(world,
              brz_body_apply_impulse(world, handle_of(block), v3(1, 0, 0), place_of(world, block)));
    assert_true(heard.freezes == 1 && heard.thaws == 1);
    brz_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_block_sticks_below_the_friction_angle_and_slides_above_it),
        cmocka_unit_test(a_block_bounces_by_its_restitution_in_the_substep_in_which_it_lands),
        cmocka_unit_test(a_piece_and_a_plain_body_share_their_momentum),
        cmocka_unit_test(a_body_as_heavy_as_a_building_rests_on_the_floor),
        cmocka_unit_test(a_very_short_step_launches_nothing),
        cmocka_unit_test(the_bits_do_not_depend_on_workers_or_the_width_of_vectors),
        cmocka_unit_test(a_heavy_piece_is_not_propped_up_by_frozen_rubble_even_over_budget),
        cmocka_unit_test(a_slab_a_thousand_times_as_heavy_as_a_stone_comes_to_rest_on_a_heap),
        cmocka_unit_test(the_listener_hears_of_an_impact_and_of_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
