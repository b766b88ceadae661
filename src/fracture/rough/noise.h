/* The seeded field that makes cracks rough. It is the same on every compiler.
 *
 * Roughening works in "noise space": the object's own, squashed along the grain so that bumps are
 * round there. Planes stay planes in it, and nothing crosses in one space and not in the other. */
#ifndef BRZ_FRACTURE_ROUGH_NOISE_H
#define BRZ_FRACTURE_ROUGH_NOISE_H

#include "base/vector.h"

typedef struct Noise {
    uint64_t seed;
    double roughness; /* 0 to 1: the depth follows the spacing of the points */
    double depth;     /* m, in its place; or 0 */
    Vec3 grain;       /* of unit length, or 0 for none */
    double stretch;   /* 1 or more: how much longer bumps are along the grain */
} Noise;

static inline Vec3 into_noise_space(const Noise *noise, Vec3 point) {
    return v3_add_scaled(point, noise->grain,
                         v3_dot(point, noise->grain) * (1 / noise->stretch - 1));
}

static inline Vec3 out_of_noise_space(const Noise *noise, Vec3 point) {
    return v3_add_scaled(point, noise->grain, v3_dot(point, noise->grain) * (noise->stretch - 1));
}

/* How far a point moves, where points are about `spacing` apart. A fine one is on a crack in the
 * outer surface, where they are twice as close. */
Vec3 brz_noise_shift(const Noise *noise, Vec3 point, double spacing, bool is_fine);

#endif
