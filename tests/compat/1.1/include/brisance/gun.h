/* Gun: a ray that damages, activates and pushes what it hits. */
#ifndef BRISANCE_GUN_H
#define BRISANCE_GUN_H

#include <brisance/base.h>

/* clang-format off */
typedef struct brz_gun { uint64_t bits; } brz_gun;
/* clang-format on */

/* Numbers are 0 or more. */
typedef struct brz_gun_def {
    brz_stamp stamp;
    brz_body ignored;   /* the shooter's body, which the ray passes through [none] */
    void *user_data;    /* in its events [null] */
    uint64_t key;       /* names it in snapshots [0: its place in the order of creation] */
    uint64_t seed;      /* for the spread [0] */
    float range;        /* m, more than 0 [100] */
    float impulse;      /* N s, shared among the bodies within the radius [20] */
    float max_speed;    /* m/s that the impulse adds to one body at most [30] */
    float damage;       /* to what it hits, and falling to 0 at the radius [100] */
    float radius;       /* m about the point that it hits [0.1] */
    float spread;       /* rad by which a round may stray, up to 1 [0] */
    uint32_t rounds;    /* in a burst, 1 to 10,000 [1] */
    float interval;     /* s between them [0.1] */
    uint32_t mask;      /* the collision groups that it hits [0: all] */
    brz_bool activates; /* Rigids that have activate_by_impact [1] */
} brz_gun_def;

BRZ_API void brz_gun_def_init(brz_gun_def *def, size_t size);
static inline brz_gun_def brz_gun_def_default(void) {
    brz_gun_def def;
    brz_gun_def_init(&def, sizeof def);
    return def;
}

/* `def` may be null. */
BRZ_API brz_status brz_gun_create(brz_world *world, const brz_gun_def *def, brz_gun *gun);
BRZ_API brz_status brz_gun_destroy(brz_world *world, brz_gun gun);

typedef struct brz_shot {
    brz_body body;    /* that it hit; stale if the shot ended that body */
    brz_rigid rigid;  /* that it hit, or null */
    brz_dvec3 point;  /* where it hit, or where its range ended */
    brz_dvec3 normal; /* out of the surface */
    brz_bool has_hit;
    uint32_t reserved;
} brz_shot;

/* Fires a burst: the first round now, and the rest within later steps. Each round sends a
 * BRZ_EVENT_SHOT. `shot` tells of the first, and may be null. */
BRZ_API brz_status brz_gun_fire_sized(brz_world *world, brz_gun gun, brz_dvec3 origin,
                                      brz_dvec3 direction, brz_shot *shot, size_t size);
static inline brz_status brz_gun_fire(brz_world *world, brz_gun gun, brz_dvec3 origin,
                                      brz_dvec3 direction, brz_shot *shot) {
    return brz_gun_fire_sized(world, gun, origin, direction, shot, sizeof *shot);
}

/* Turns the rest of a burst elsewhere. */
BRZ_API brz_status brz_gun_aim(brz_world *world, brz_gun gun, brz_dvec3 origin,
                               brz_dvec3 direction);

#endif
