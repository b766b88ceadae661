/* Fixtures for tests that simulate, made with the flat API. They are inline so that one object file
 * can be linked against float and against double Bullet. Up is +y. */
#ifndef BRZ_TESTS_BULLET_H
#define BRZ_TESTS_BULLET_H

#include "base/vector.h"
#include "support/check.h"

#include <brisance/brisance.h>
#include <brisance/bullet.h>

#define TEST_GRAVITY 9.81

/* `def` may be null. */
static inline brz_world *new_bullet_world(const brz_world_def *def) {
    brz_world *world = NULL;
    brz_error error;
    if (brz_bullet_world_create(def, &world, &error) != BRZ_OK) {
        fail_msg("%s", error.message);
    }
    return world;
}

static inline brz_world *new_weightless_world(void) {
    brz_world *world = new_bullet_world(NULL);
    assert_ok(world, brz_bullet_set_gravity(world, v3(0, 0, 0)));
    return world;
}

static inline brz_bullet_shape box_shape(brz_world *world, Vec3 half_extents) {
    brz_bullet_shape shape = {0};
    assert_ok(world, brz_bullet_shape_create_box(world, v3_narrow(half_extents), &shape));
    return shape;
}

static inline brz_bullet_shape ball_shape(brz_world *world, double radius) {
    brz_bullet_shape shape = {0};
    assert_ok(world, brz_bullet_shape_create_sphere(world, (float)radius, &shape));
    return shape;
}

/* A mass of 0 makes it static. */
static inline brz_bullet_body_def body_def_at(brz_bullet_shape shape, Vec3 position, double mass) {
    brz_bullet_body_def def = brz_bullet_body_def_default();
    def.shape = shape;
    def.pose.position = position;
    def.mass = (float)mass;
    def.motion = mass > 0 ? BRZ_MOTION_DYNAMIC : BRZ_MOTION_STATIC;
    return def;
}

static inline brz_body add_body(brz_world *world, const brz_bullet_body_def *def) {
    brz_body body = {0};
    assert_ok(world, brz_bullet_body_create(world, def, &body));
    return body;
}

/* A mass of 0 makes it static. */
static inline brz_body add_box(brz_world *world, Vec3 position, Vec3 half_extents, double mass) {
    brz_bullet_body_def def = body_def_at(box_shape(world, half_extents), position, mass);
    brz_body body = add_body(world, &def);
    assert_ok(world, brz_bullet_shape_destroy(world, def.shape));
    return body;
}

static inline brz_body add_ball(brz_world *world, Vec3 position, double radius, double mass,
                                Vec3 velocity) {
    brz_bullet_body_def def = body_def_at(ball_shape(world, radius), position, mass);
    def.velocity = velocity;
    brz_body body = add_body(world, &def);
    assert_ok(world, brz_bullet_shape_destroy(world, def.shape));
    return body;
}

/* 200 m square, with its top at y = 0. */
static inline brz_body add_floor(brz_world *world) {
    return add_box(world, v3(0, -0.5, 0), v3(100, 0.5, 100), 0);
}

static inline brz_body_state body_state(brz_world *world, brz_body body) {
    brz_body_state state;
    assert_ok(world, brz_body_get_state(world, body, &state));
    return state;
}

static inline void run_at(brz_world *world, double seconds, double hertz) {
    for (long left = lround(seconds * hertz); left > 0; left--) {
        assert_ok(world, brz_bullet_step(world, 1 / hertz));
    }
}

static inline void run_for(brz_world *world, double seconds) {
    run_at(world, seconds, 60);
}

#endif
