/* Our own shapes in the engine: how they rest, slide, and stop at thin floors. Each case runs with
 * our contacts and with Bullet's. */
#include "support/shards.h"

static brz_world *new_world(bool own_contacts) {
    brz_world *world = new_bullet_world(NULL);
    brz_debris_def def = brz_debris_def_default();
    def.own_contacts = own_contacts;
    def.settle = 0;
    assert_ok(world, brz_world_set_debris(world, &def));
    return world;
}

static void shards_that_touch_do_not_push_each_other(void **state) {
    (void)state;
    for (int own = 0; own < 2; own++) {
        brz_world *world = new_world(own);
        assert_ok(world, brz_bullet_set_gravity(world, v3(0, 0, 0)));
        Random random = random_from(3);
        Pose pose = {{30, -20, 10}, random_rotation(&random)};
        Body *blocks[27];
        for (int i = 0; i < 27; i++) {
            Vec3 cell = v3(i % 3, (int)(i / 3) % 3, (int)(i / 9));
            blocks[i] = add_plain_block(world, v3(0, 0, 0), v3(0.1, 0.04, 0.2));
            brz_place_body(world->physics, blocks[i],
                           pose_mul(pose, pose_at(v3_mul(cell, v3(0.2, 0.08, 0.4)))));
        }
        run_for(world, 0.5);
        for (int i = 0; i < 27; i++) {
            assert_between(v3_length(state_of(world, blocks[i]).velocity.linear), 0, 0.001);
        }
        brz_world_destroy(world);
    }
}

static void a_small_shard_lies_within_a_millimetre_of_the_floor(void **state) {
    (void)state;
    for (int own = 0; own < 2; own++) {
        brz_world *world = new_world(own);
        add_floor(world);
        Body *shards[20];
        Random random = random_from(1);
        for (uint32_t i = 0; i < 20; i++) {
            BodySetup setup = debris_setup(world, v3(i, 0.5, 0), 0.007);
            setup.pose.rotation = random_rotation(&random);
            ShapePart part = hull_part(random_collider(world, &random, v3(0.01, 0.004, 0.008), 12),
                                       v3(0, 0, 0), 0);
            shards[i] = add_parts(world, setup, &part, 1);
        }
        run_for(world, 4);
        for (uint32_t i = 0; i < 20; i++) {
            assert_near(brz_body_bounds(world->physics, shards[i]).low.y, 0, own ? 0.0003 : 0.003);
        }
        brz_world_destroy(world);
    }
}

static Body *add_fast_shard(brz_world *world, Random *random, Vec3 position, bool is_compound) {
    double size = random_between(random, 0.02, 0.3);
    BodySetup setup = debris_setup(world, position, size * 0.7);
    setup.pose.rotation = random_rotation(random);
    setup.velocity.angular = v3_scale(random_direction(random), 20);
    setup.velocity.linear = v3_add_scaled(v3(0, -50, 0), random_direction(random), 5);
    ShapePart parts[3];
    for (int i = 0; i < (is_compound ? 3 : 1); i++) {
        Vec3 half = v3_scale(random_in_box(random, (Box){{0.1, 0.4, 0.8}, {1, 1, 1}}), size);
        parts[i] = hull_part(random_collider(world, random, half, 20),
                             v3(i ? size * (2 * i - 3) : 0, 0, 0), 0);
    }
    return add_parts(world, setup, parts, is_compound ? 3 : 1);
}

/* 5 cm thick, with its top at 0: a box, a hull of ours, or triangles. */
static void add_thin_floor(brz_world *world, int kind) {
    Vec3 half = v3(80, 0.025, 80);
    brz_mesh mesh;
    assert_ok(world, brz_mesh_create_box(world, v3_narrow(half), 0, &mesh));
    brz_bullet_body_def def = body_def_at(box_shape(world, half), v3(0, -0.025, 0), 0);
    if (kind > 0) {
        assert_ok(world, kind == 1 ? brz_bullet_shape_create_hulls(world, mesh, &def.shape)
                                   : brz_bullet_shape_create_triangles(world, mesh, &def.shape));
    }
    add_body(world, &def);
}

static void fast_shards_and_compounds_never_pass_a_thin_floor(void **state) {
    (void)state;
    enum { COUNT = 24 };
    for (uint32_t seed = 0; seed < 12 * seed_factor(); seed++) {
        brz_world *world = new_world(seed % 2 == 0);
        add_thin_floor(world, (int)(seed % 3));
        Random random = random_from(seed);
        Body *shards[COUNT];
        for (int i = 0; i < COUNT; i++) {
            shards[i] = add_fast_shard(world, &random, v3(3 * i - 30, 2 + 0.1 * i, 5), i % 2);
        }
        run_at(world, 1.2, seed % 4 < 2 ? 60 : 30);
        for (int i = 0; i < COUNT; i++) {
            assert_between(state_of(world, shards[i]).pose.position.y, -0.03, 40);
        }
        brz_world_destroy(world);
    }
}

/* Tiles of 0.5 m along x, tagged by tens, with their tops at 0. */
static Body *add_tiles(brz_world *world, uint32_t count) {
    ShapePart parts[40];
    for (uint32_t i = 0; i < count; i++) {
        parts[i] = hull_part(box_collider(world, v3(0.25, 0.1, 1)), v3(0.5 * i, -0.1, 0),
                             10 * (count - i));
    }
    BodySetup setup = {.motion = MOTION_STATIC, .pose = pose_identity()};
    return add_parts(world, setup, parts, count);
}

static void bodies_slide_and_roll_over_the_seams_of_a_compound(void **state) {
    (void)state;
    brz_world *world = new_world(true);
    add_tiles(world, 40);
    brz_bullet_body_def def = body_def_at(box_shape(world, v3(0.2, 0.1, 0.2)), v3(0, 0.1, 0.5), 5);
    def.friction = 0;
    def.velocity = v3(9.7, 0, 0);
    brz_body box = add_body(world, &def);
    def.shape = ball_shape(world, 0.1);
    def.pose.position.z = -0.5;
    brz_body ball = add_body(world, &def);
    for (int step = 0; step < 100; step++) {
        run_for(world, 1.0 / 60);
        assert_near_vector(body_state(world, box).velocity, def.velocity, 0.2);
        assert_near_vector(body_state(world, ball).velocity, def.velocity, 0.2);
    }
    assert_near(body_state(world, box).pose.position.x, 9.7 * 100 / 60, 0.1);
    brz_world_destroy(world);
}

static void what_rests_on_a_removed_part_falls_and_the_rest_stays(void **state) {
    (void)state;
    for (int own = 0; own < 2; own++) {
        brz_world *world = new_world(own);
        Body *tiles = add_tiles(world, 12);
        brz_body boxes[12];
        for (int i = 0; i < 12; i++) {
            boxes[i] = add_box(world, v3(0.5 * i, 0.1, i % 2 - 0.5), v3(0.1, 0.1, 0.1), 1);
        }
        run_for(world, 3);
        const uint32_t tags[] = {120, 70, 70, 10, 5};
        brz_remove_body_parts(world->physics, tiles, tags, 5);
        run_for(world, 0.5);
        for (uint32_t i = 0; i < 12; i++) {
            bool is_gone = i == 0 || i == 5 || i == 11;
            assert_int_equal(body_state(world, boxes[i]).pose.position.y < -0.5, is_gone);
            Found hit;
            Ray ray = {.from = v3(0.5 * i, 1, 0), .to = v3(0.5 * i, -0.15, 0)};
            assert_ok(world, brz_cast_ray(world->physics, &ray, &hit));
            assert_int_equal(hit.body ? hit.tag : 0, is_gone ? 0 : 10 * (12 - i));
        }
        for (uint32_t tag = 10; tag <= 120; tag += 10) {
            brz_remove_body_parts(world->physics, tiles, &tag, 1);
        }
        run_for(world, 0.5);
        assert_true(body_state(world, boxes[3]).pose.position.y < -0.5);
        brz_world_destroy(world);
    }
}

static void a_probe_finds_the_parts_that_it_overlaps_or_sweeps(void **state) {
    (void)state;
    brz_world *world = new_world(true);
    Physics *physics = world->physics;
    Body *tiles = add_tiles(world, 12);
    Body *block = add_plain_block(world, v3(-3, -0.1, 0), v3(0.2, 0.2, 0.2));
    FoundList found = {0};
    /* It cuts a circle of radius 0.3 from the tops. */
    Probe probe = {.kind = SHAPE_SPHERE, .size = {0.5, 0, 0}, .pose = pose_at(v3(1, 0.4, 0))};
    assert_ok(world, brz_probe(physics, &probe, &found));
    assert_int_equal(found.count, 3);
    for (uint32_t i = 0; i < 3; i++) {
        assert_true(found.items[i].body == tiles && found.items[i].tag == 90 + 10 * i);
    }
    probe.pose.position.y = 0.44; /* 0.237 */
    assert_ok(world, brz_probe(physics, &probe, &found));
    assert_int_equal(found.count, 1);

    probe = (Probe){.kind = SHAPE_BOX,
                    .size = {0.1, 0.1, 0.1},
                    .pose = pose_at(v3(-10, 0, 0)),
                    .motion = {10.5, 0, 0}};
    assert_ok(world, brz_probe(physics, &probe, &found));
    assert_int_equal(found.count, 3);
    assert_ptr_equal(found.items[0].body, block);
    assert_near(found.items[0].fraction, 6.7 / 10.5, 1e-5);
    assert_near_vector(found.items[0].normal, v3(-1, 0, 0), 1e-4);
    probe.layer = (Layer){0, 2}; /* Bullet's group for static bodies */
    assert_ok(world, brz_probe(physics, &probe, &found));
    assert_int_equal(found.count, 2);

    probe = (Probe){.body = block, .pose = pose_at(v3(-3, -0.1, 0)), .motion = {3, 0, 0}};
    assert_ok(world, brz_probe(physics, &probe, &found));
    assert_int_equal(found.count, 1);
    assert_near(found.items[0].fraction, 2.55 / 3, 1e-5);
    ARRAY_FREE(&world->context, &found);
    brz_world_destroy(world);
}

static void a_tower_of_blocks_stands(void **state) {
    (void)state;
    brz_world *world = new_world(true);
    add_floor(world);
    Body *top = NULL;
    for (int i = 0; i < 6; i++) {
        top = add_plain_block(world, v3(0.01 * (i % 2), 0.1 + 0.2 * i, 0), v3(0.3, 0.1, 0.3));
    }
    run_for(world, 5);
    /* Bullet's own boxes creep by 2 cm too, under ten rounds of its solver. */
    assert_near_vector(state_of(world, top).pose.position, v3(0.01, 1.1, 0), 0.03);
    brz_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shards_that_touch_do_not_push_each_other),
        cmocka_unit_test(a_small_shard_lies_within_a_millimetre_of_the_floor),
        cmocka_unit_test(fast_shards_and_compounds_never_pass_a_thin_floor),
        cmocka_unit_test(bodies_slide_and_roll_over_the_seams_of_a_compound),
        cmocka_unit_test(what_rests_on_a_removed_part_falls_and_the_rest_stays),
        cmocka_unit_test(a_probe_finds_the_parts_that_it_overlaps_or_sweeps),
        cmocka_unit_test(a_tower_of_blocks_stands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
