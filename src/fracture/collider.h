/* Colliders for pieces: one hull where that fits, else a few. */
#ifndef BRZ_FRACTURE_COLLIDER_H
#define BRZ_FRACTURE_COLLIDER_H

#include "geometry/solid.h"

/* A closed surface. It is fastest when triangles share their points. */
typedef struct ClosedSurface {
    const brz_vec3 *points; /* each is used by a triangle */
    const uint32_t *triangles;
    uint32_t point_count, triangle_count;
    double volume;
    const Solid *solid; /* that it is the surface of, for its tree; or null */
} ClosedSurface;

typedef struct HullList {
    Hull *hulls;
    uint32_t count; /* 1 or more */
} HullList;

/* The hulls lie within the surface's convex hull, and so within the cell that it was cut from:
 * those of neighbouring pieces cannot overlap. They are in the arena, so this is safe on a worker;
 * brz_collider_from_hulls() keeps them. */
HullList brz_fit_piece_hulls(Arena *arena, const ClosedSurface *surface, bool is_coarse);

#endif
