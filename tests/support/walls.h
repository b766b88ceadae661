/* A wall of shards, and a rocket for it. Inline, as in bullet.h. */
#ifndef BRZ_TESTS_WALLS_H
#define BRZ_TESTS_WALLS_H

#include "support/rigids.h"

/* It stands on y = 0, across the z axis, and is anchored at its foot. */
static inline brz_structure add_shard_wall(brz_world *world, Vec3 size, uint32_t amount,
                                           brz_structure_def def) {
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.amount = amount;
    brz_rigid_def shards = box_def(world, v3(0, size.y / 2, 0), size);
    shards.fracture = &fracture;
    shards.activate_by_impact = 1;
    def.shards = &shards;
    brz_structure wall;
    assert_ok(world, brz_structure_create(world, &def, &wall));
    assert_ok(world, brz_mesh_destroy(world, shards.mesh));
    brz_zone_def foot = brz_zone_def_default();
    foot.half_extents = v3_narrow(v3(size.x, 0.02, size.z));
    assert_ok(world, brz_structure_add_zone(world, wall, &foot));
    assert_ok(world, brz_structure_set_up(world, wall));
    return wall;
}

static inline void set_off_rocket(brz_world *world, Vec3 position, double range) {
    brz_bomb_def def = brz_bomb_def_default();
    def.position = position;
    def.range = (float)range;
    brz_bomb bomb;
    assert_ok(world, brz_bomb_create(world, &def, &bomb));
    assert_ok(world, brz_bomb_explode(world, bomb));
    assert_ok(world, brz_bomb_destroy(world, bomb));
}

static inline brz_structure_state wall_state(brz_world *world, brz_structure wall) {
    brz_structure_state state;
    assert_ok(world, brz_structure_get_state(world, wall, &state));
    return state;
}

#endif
