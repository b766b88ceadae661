/* Where one convex shape, moving in a straight line, first meets another. */
#ifndef BRZ_GEOMETRY_CONVEX_CAST_H
#define BRZ_GEOMETRY_CONVEX_CAST_H

#include "base/vector.h"

/* All within `radius` of a core, which is known by its furthest point in any direction. */
typedef struct Convex {
    Vec3 (*support)(const void *core, Vec3 direction);
    const void *core;
    double radius;
} Convex;

typedef struct CastHit {
    double fraction; /* of the motion; 0 if they touch at the start */
    Vec3 point;      /* on the obstacle, or in both */
    Vec3 normal;     /* out of the obstacle; zero if the cores overlap */
} CastHit;

BRZ_API bool brz_cast_convex(const Convex *mover, Vec3 motion, const Convex *obstacle,
                             CastHit *hit);

#endif
