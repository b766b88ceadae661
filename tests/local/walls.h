/* Fixtures for tests of local damage. They are inline, as those of support/bullet.h are. */
#ifndef BRZ_TESTS_LOCAL_WALLS_H
#define BRZ_TESTS_LOCAL_WALLS_H

#include "support/rigids.h"
#include "support/shapes.h"
#include "support/solid_check.h"

/* m by which Bullet's rays may stop short of a hull. */
#define RAY_ERROR 0.01

static inline brz_rigid_def wall_def(brz_world *world, Vec3 centre, Vec3 size, brz_preset preset) {
    brz_rigid_def def = box_def(world, centre, size);
    def.simulation = BRZ_SIMULATION_STATIC;
    def.demolition = BRZ_DEMOLITION_LOCAL;
    def.material = brz_material_preset(world, preset);
    return def;
}

static inline brz_rigid add_block_at(brz_world *world, Vec3 centre, Vec3 size, brz_preset preset) {
    brz_rigid_def def = wall_def(world, centre, size, preset);
    return new_rigid(world, &def);
}

/* 6 m wide and 3 m high, on y = 0, with its near face at `z`. */
static inline brz_rigid add_wall(brz_world *world, double z, double thickness, brz_preset preset) {
    return add_block_at(world, v3(0, 1.5, z + thickness / 2), v3(6, 3, thickness), preset);
}

static inline brz_world *new_level(void) {
    brz_world *world = new_bullet_world(NULL);
    add_floor(world);
    return world;
}

/* With the default gun if `def` is null. */
static inline brz_shot fire_at(brz_world *world, const brz_gun_def *def, Vec3 from,
                               Vec3 direction) {
    brz_gun gun;
    brz_shot shot;
    assert_ok(world, brz_gun_create(world, def, &gun));
    assert_ok(world, brz_gun_fire(world, gun, from, direction, &shot));
    assert_ok(world, brz_gun_destroy(world, gun));
    return shot;
}

/* Along z. */
static inline brz_shot shoot(brz_world *world, double x, double y) {
    return fire_at(world, NULL, v3(x, y, -5), v3(0, 0, 1));
}

static inline void blow_up(brz_world *world, Vec3 position, double range) {
    brz_bomb_def def = brz_bomb_def_default();
    def.position = position;
    def.range = (float)range;
    brz_bomb bomb;
    assert_ok(world, brz_bomb_create(world, &def, &bomb));
    assert_ok(world, brz_bomb_explode(world, bomb));
    assert_ok(world, brz_bomb_destroy(world, bomb));
}

/* The z at which a ray along z first meets something between -0.05 and `far`, or infinity. */
static inline double depth_at(brz_world *world, double x, double y, double far) {
    brz_bullet_ray_hit hit;
    assert_ok(world, brz_bullet_cast_ray(world, v3(x, y, -0.05), v3(x, y, far), 0, &hit));
    return hit.body.bits != 0 ? hit.point.z : INFINITY;
}

/* Whether rays get through at the middle of a circle, and all round it. */
static inline bool is_open(brz_world *world, double x, double y, double radius, double far) {
    bool is_clear = isinf(depth_at(world, x, y, far));
    for (int i = 0; i < 12; i++) {
        is_clear &=
            isinf(depth_at(world, x + radius * cos(i * PI / 6), y + radius * sin(i * PI / 6), far));
    }
    return is_clear;
}

/* Empties the queue, and returns the volume of its crumbs. It must have no warning. */
static inline double drain_crumbs(brz_world *world) {
    double volume = 0;
    for (const brz_event *event; (event = brz_world_poll_event(world));) {
        if (event->kind == BRZ_EVENT_WARNING) {
            fail_msg("%s", event->name);
        }
        volume += event->kind == BRZ_EVENT_EFFECT ? event->volume : 0;
    }
    return volume;
}

/* Of all Rigids that are whole. */
static inline double volume_in(brz_world *world) {
    double volume = 0;
    for (uint32_t i = 0; i < brz_world_rigid_count(world); i++) {
        brz_rigid_state state = rigid_state(world, brz_world_rigid_at(world, i));
        volume += state.phase == BRZ_RIGID_WHOLE && state.body.bits != 0 ? state.volume : 0;
    }
    return volume;
}

/* All the visuals of a Rigid as one mesh, in the frame of its own. The caller destroys it. */
brz_mesh drawing_of(brz_world *world, brz_rigid rigid);
SolidCheck check_drawing(brz_world *world, brz_rigid rigid);
uint32_t count_visuals(brz_world *world, brz_rigid rigid);
/* Of the meshes of all visuals, by their ids; not of where they are. */
uint64_t hash_of_drawings(brz_world *world);

#endif
