/* Hulls and bodies for the tests of collisions and debris, made below the public API. */
#ifndef BRZ_TESTS_SUPPORT_SHARDS_H
#define BRZ_TESTS_SUPPORT_SHARDS_H

#include "base/random.h"
#include "physics/query.h"
#include "support/bullet.h"
#include "world/world.h"

#include "physics/physics.h"

/* 1, or what BRZ_TEST_SEEDS says: the random tests run this many times as long. */
uint32_t seed_factor(void);

Quat random_rotation(Random *random);

/* The caller releases these. The points of the second lie on an ellipsoid. */
Collider *box_collider(brz_world *world, Vec3 half_extents);
Collider *random_collider(brz_world *world, Random *random, Vec3 half_extents, uint32_t points);

ShapePart hull_part(Collider *collider, Vec3 position, uint32_t tag);

/* Dynamic concrete debris with gravity, weighed as a solid ball of this radius. */
BodySetup debris_setup(brz_world *world, Vec3 position, double radius);
/* Makes the shape and adds the body. Releases the parts' colliders. */
Body *add_parts(brz_world *world, BodySetup setup, const ShapePart *parts, uint32_t count);
/* Concrete debris with a hull in the shape of a box. */
Body *add_plain_block(brz_world *world, Vec3 position, Vec3 half_extents);

/* Fills `stones` with a grid of them, each about 0.3 m, about the y axis and from `height` up. */
void drop_stones(brz_world *world, const int counts[3], double height, Body **stones);
/* Steps until all debris is frozen. Fails after 15 s. */
void run_until_frozen(brz_world *world);

static inline brz_body handle_of(const Body *body) {
    brz_body handle = {body->handle};
    return handle;
}

static inline BodyState state_of(brz_world *world, Body *body) {
    return brz_read_body(world->physics, body);
}

static inline brz_debris_state debris_state(brz_world *world) {
    brz_debris_state state;
    assert_ok(world, brz_world_get_debris_state(world, &state));
    return state;
}

#endif
