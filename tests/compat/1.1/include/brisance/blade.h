/* Blade: a moving volume with a cutting plane. It is swept, so a fast one misses nothing. */
#ifndef BRISANCE_BLADE_H
#define BRISANCE_BLADE_H

#include <brisance/base.h>

/* clang-format off */
typedef struct brz_blade { uint64_t bits; } brz_blade;
/* clang-format on */

typedef enum brz_blade_action { BRZ_BLADE_SLICE = 0, BRZ_BLADE_DEMOLISH = 1 } brz_blade_action;

/* It cuts Rigids that have slice_by_blade on. Numbers are 0 or more. */
typedef struct brz_blade_def {
    brz_stamp stamp;
    brz_body body;           /* that carries it [none: brz_blade_set_pose() moves it] */
    uint64_t key;            /* names it in snapshots [0: its place in the order of creation] */
    brz_pose pose;           /* in the body's frame, or else in the world [identity] */
    brz_vec3 half_extents;   /* of its box, m; all 0 for the body's own shape [0.5, 0.01, 0.5] */
    brz_vec3 normal;         /* of the plane, which passes through its origin [0, 1, 0] */
    brz_blade_action action; /* [SLICE] */
    brz_bool on_exit;        /* acts when it leaves a thing, not when it enters [0] */
    float cooldown;          /* s after a cut in which it does nothing [0.2] */
    float push;              /* m/s at which the halves part; what it cannot cut is pushed away
                                from the plane at half of that [0] */
    float damage;            /* to what it cannot cut [0] */
    uint32_t mask;           /* the collision groups that it reaches [0: all] */
} brz_blade_def;

BRZ_API void brz_blade_def_init(brz_blade_def *def, size_t size);
static inline brz_blade_def brz_blade_def_default(void) {
    brz_blade_def def;
    brz_blade_def_init(&def, sizeof def);
    return def;
}

/* `def` may be null. */
BRZ_API brz_status brz_blade_create(brz_world *world, const brz_blade_def *def, brz_blade *blade);
BRZ_API brz_status brz_blade_destroy(brz_world *world, brz_blade blade);

/* It travels there in a straight line during the next substep. */
BRZ_API brz_status brz_blade_set_pose(brz_world *world, brz_blade blade, brz_pose pose);

#endif
