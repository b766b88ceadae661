/* An explosion, as bombs and props make it. */
#ifndef BRZ_IMPACT_BLAST_H
#define BRZ_IMPACT_BLAST_H

#include "base/random.h"
#include "stage/stage.h"

typedef struct Blast {
    uint64_t source; /* handle of the bomb or prop */
    uint64_t seed;
    Vec3 origin;
    double inner_radius, radius; /* full strength within the first, none beyond the second */
    Falloff falloff;
    double damage;
    double impulse;   /* N s for each square metre that a body shows */
    double variation; /* of the impulse, 0 to 1 */
    double spin;      /* rad/s at most, at full strength */
    double max_speed; /* m/s that the push adds at most */
    uint32_t mask;    /* the collision groups that it reaches */
    bool is_shielded; /* by whatever lies in between */
    bool activates;
} Blast;

/* From 1 at `inner` or nearer to 0 past `outer`. */
double brz_fall_off(Falloff falloff, double distance, double inner, double outer);

/* Hits each body in reach through its role, nearest first. Then pushes all that is dynamic, the
 * pieces that the hits made too. Sends no event. */
brz_status brz_set_off_blast(Stage *stage, const Blast *blast);

/* Gives pieces that were made some substeps after a gun's or a bomb's hit the push that it would
 * have given them. HIT_CALL stands for a body of that radius that has gone through. */
void brz_push_late_pieces(Stage *stage, const Hit *hit, Body *const *pieces, uint32_t count);

/* The push that the blast would have given a body that has come loose since. */
void brz_push_by_blast(Physics *physics, const Blast *blast, Body *body, Random *random);

/* Pushes a dynamic body, but adds no more than `max_speed` to it. */
void brz_push_gently(Physics *physics, Body *body, Vec3 impulse, Vec3 point, double max_speed);

#endif
