#include "support/shards.h"

#include <stdlib.h>

uint32_t seed_factor(void) {
    const char *text = getenv("BRZ_TEST_SEEDS");
    long factor = text ? strtol(text, NULL, 10) : 1;
    return factor > 1 ? (uint32_t)factor : 1;
}

Quat random_rotation(Random *random) {
    Vec3 axis = random_direction(random);
    double w = random_between(random, -1.5, 1.5);
    return quat_normalize((Quat){axis.x, axis.y, axis.z, w});
}

static Collider *collider_of(brz_world *world, const brz_vec3 *points, uint32_t count) {
    Collider *collider = NULL;
    assert_ok(world, brz_collider_from_points(&world->context, points, count, &collider));
    return collider;
}

Collider *box_collider(brz_world *world, Vec3 half_extents) {
    brz_vec3 corners[8];
    for (int i = 0; i < 8; i++) {
        corners[i] =
            v3_narrow(v3_mul(half_extents, v3(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1)));
    }
    return collider_of(world, corners, 8);
}

Collider *random_collider(brz_world *world, Random *random, Vec3 half_extents, uint32_t points) {
    brz_vec3 cloud[HULL_MAX_VERTICES] = {{0}};
    for (uint32_t i = 0; i < points; i++) {
        cloud[i] = v3_narrow(v3_mul(random_direction(random), half_extents));
    }
    Collider *collider = collider_of(world, cloud, points);
    Vec3 centre = brz_mass_of_hull(collider->hulls).centre;
    brz_release_collider(&world->context, collider);
    for (uint32_t i = 0; i < points; i++) {
        cloud[i] = v3_narrow(v3_sub(v3_widen(cloud[i]), centre));
    }
    return collider_of(world, cloud, points);
}

ShapePart hull_part(Collider *collider, Vec3 position, uint32_t tag) {
    ShapePart part = {.kind = SHAPE_HULLS,
                      .collider = collider,
                      .scale = {1, 1, 1},
                      .pose = pose_at(position),
                      .tag = tag};
    return part;
}

BodySetup debris_setup(brz_world *world, Vec3 position, double radius) {
    double mass = 2400 * 4 * PI * radius * radius * radius / 3;
    double moment = 0.4 * mass * radius * radius;
    BodySetup setup = {.material = brz_default_material(world->physics),
                       .pose = pose_at(position),
                       .mass = mass,
                       .moments = {moment, moment, moment},
                       .has_gravity = true,
                       .is_debris = true};
    return setup;
}

Body *add_parts(brz_world *world, BodySetup setup, const ShapePart *parts, uint32_t count) {
    Body *body = NULL;
    assert_ok(world, brz_create_shape(world->physics, parts, count, &setup.shape));
    assert_ok(world, brz_create_body(world->physics, &setup, &body));
    brz_add_body(world->physics, body);
    brz_release_shape(world->physics, setup.shape);
    for (uint32_t i = 0; i < count; i++) {
        brz_release_collider(&world->context, parts[i].collider);
    }
    return body;
}

Body *add_plain_block(brz_world *world, Vec3 position, Vec3 half_extents) {
    BodySetup setup = debris_setup(world, position, 1);
    MassProperties mass = brz_mass_of_box(half_extents);
    const Vec3 *rows = mass.inertia.rows;
    setup.mass = 2400 * mass.mass;
    setup.moments = v3_scale(v3(rows[0].x, rows[1].y, rows[2].z), 2400);
    ShapePart part = hull_part(box_collider(world, half_extents), v3(0, 0, 0), 0);
    return add_parts(world, setup, &part, 1);
}

void drop_stones(brz_world *world, const int counts[3], double height, Body **stones) {
    Random random = random_from(5);
    for (int i = 0; i < counts[0] * counts[1] * counts[2]; i++) {
        const int cell[3] = {i % counts[0], i / (counts[0] * counts[2]), i / counts[0] % counts[2]};
        Vec3 place =
            v3(cell[0] - (counts[0] - 1) / 2.0, cell[1] + 0.5, cell[2] - (counts[2] - 1) / 2.0);
        BodySetup setup = debris_setup(world, v3_add_scaled(v3(0, height, 0), place, 0.4), 0.12);
        setup.pose.rotation = random_rotation(&random);
        ShapePart part =
            hull_part(random_collider(world, &random, v3(0.2, 0.13, 0.17), 14), v3(0, 0, 0), 0);
        stones[i] = add_parts(world, setup, &part, 1);
    }
}

void run_until_frozen(brz_world *world) {
    for (int step = 0; step < 15 * 60 && debris_state(world).awake > 0; step++) {
        run_for(world, 1.0 / 60);
    }
    assert_int_equal(debris_state(world).awake, 0);
}
