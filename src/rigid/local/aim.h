/* What the ways of aiming a bite share. */
#ifndef BRZ_RIGID_LOCAL_AIM_H
#define BRZ_RIGID_LOCAL_AIM_H

#include "rigid/local/internal.h"

/* What a unit of damage is worth. A blast brings that much to each litre. */
#define JOULES_PER_DAMAGE 3.0
/* m. A narrower round goes no deeper than one of this radius, since its energy spreads. */
#define SPREAD_RADIUS 0.1
/* What has been broken this far through gives way. */
#define BREAKTHROUGH 0.85
/* m by which a collider may stand out of its mesh. */
#define COLLIDER_ERROR 0.025

/* A hit, in the Rigid's frame. */
typedef struct Aim {
    Arena *arena;
    Rigid *rigid;
    uint64_t handle;
    const Hit *hit;
    Vec3 point, direction;
    double radius;
    Biting biting; /* all but the bite and the impulse */
    double volume; /* taken so far */
    brz_status (*shoot)(struct Aim *aim, const Carving *carving);
} Aim;

/* `impulse` is what the hit brings along the axis, in N s. The Rigid may be freed by this. */
brz_status brz_take_aimed_bite(Aim *aim, Bite bite, double impulse);

/* ball.c: about the point, or about the nearest one of the surface */
brz_status brz_shoot_ball(Aim *aim, const Carving *carving);
brz_status brz_shoot_at_surface(Aim *aim, const Carving *carving);
/* round.c */
brz_status brz_shoot_round(Aim *aim, const Carving *carving);

#endif
