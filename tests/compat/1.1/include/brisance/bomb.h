/* Bomb: damages and pushes all that is in range, the pieces that it makes included. */
#ifndef BRISANCE_BOMB_H
#define BRISANCE_BOMB_H

#include <brisance/base.h>

/* clang-format off */
typedef struct brz_bomb { uint64_t bits; } brz_bomb;
/* clang-format on */

typedef enum brz_falloff {
    BRZ_FALLOFF_NONE = 0,
    BRZ_FALLOFF_LINEAR = 1,   /* 1 - distance / range */
    BRZ_FALLOFF_QUADRATIC = 2 /* the square of that */
} brz_falloff;

/* Numbers are 0 or more. A distance is measured to the nearest point of a body. */
typedef struct brz_bomb_def {
    brz_stamp stamp;
    brz_body body;       /* that carries it [none] */
    void *user_data;     /* in its events [null] */
    uint64_t key;        /* names it in snapshots [0: its place in the order of creation] */
    uint64_t seed;       /* for the variation and the spin [0] */
    brz_dvec3 position;  /* m, in the body's frame or else in the world [0, 0, 0] */
    float range;         /* m, more than 0 [5] */
    brz_falloff falloff; /* of damage, impulse and spin [LINEAR] */
    float impulse;       /* N s for each square metre that a body shows, so that small and light
                            things fly furthest [3,000] */
    float max_speed;     /* m/s that it adds to one body at most [30] */
    float variation;     /* of each body's impulse, up or down, 0 to 1 [0] */
    float spin;          /* rad/s at most, about a random axis [0] */
    float damage;        /* [100] */
    float delay;         /* s from brz_bomb_explode() to the blast [0] */
    uint32_t mask;       /* the collision groups that it reaches [0: all] */
    brz_bool shielding;  /* what stands behind an obstacle is spared; debris is none [0] */
    brz_bool activates;  /* Rigids that have activate_by_impact [1] */
    uint32_t reserved;
} brz_bomb_def;

BRZ_API void brz_bomb_def_init(brz_bomb_def *def, size_t size);
static inline brz_bomb_def brz_bomb_def_default(void) {
    brz_bomb_def def;
    brz_bomb_def_init(&def, sizeof def);
    return def;
}

/* `def` may be null. */
BRZ_API brz_status brz_bomb_create(brz_world *world, const brz_bomb_def *def, brz_bomb *bomb);
/* Also calls off a blast that is still to come. */
BRZ_API brz_status brz_bomb_destroy(brz_world *world, brz_bomb bomb);

BRZ_API brz_status brz_bomb_set_position(brz_world *world, brz_bomb bomb, brz_dvec3 position);
/* Goes off now, or after its delay, and sends a BRZ_EVENT_EXPLOSION. It can be used again. */
BRZ_API brz_status brz_bomb_explode(brz_world *world, brz_bomb bomb);

#endif
