/* Convex hulls with their faces and edges, and colliders made of them. */
#ifndef BRZ_GEOMETRY_COLLIDER_H
#define BRZ_GEOMETRY_COLLIDER_H

#include "base/context.h"
#include "geometry/mass.h"

enum { HULL_MAX_VERTICES = 32, HULL_MAX_FACES = 60 };

typedef struct HullFace {
    brz_vec3 normal; /* outward, of unit length */
    float offset;
} HullFace;

/* Face f has the vertices corners[face_starts[f]] up to corners[face_starts[f + 1]],
 * counter-clockwise seen from outside. Each edge is in two faces, once in each direction. */
typedef struct Hull {
    const brz_vec3 *vertices;
    const HullFace *faces;
    const uint8_t *face_starts; /* face_count + 1 */
    const uint8_t *corners;
    uint32_t vertex_count, face_count;
} Hull;

/* One allocation, shared by counting references. */
typedef struct Collider {
    Hull *hulls;
    uint32_t hull_count;
    uint32_t references;
} Collider;

/* One hull on up to 32 of the points, the ones that matter most, so it never leaves the points'
 * true hull. Flat or collinear points get some thickness. `count` is 1 or more. */
Hull brz_hull_of_points(Arena *arena, const brz_vec3 *points, uint32_t count);
/* The same, on up to `most` of them, from 8 to 32. */
Hull brz_hull_of_fewer(Arena *arena, const brz_vec3 *points, uint32_t count, uint32_t most);
/* At density 1. */
MassProperties brz_mass_of_hull(const Hull *hull);

/* Copies the hulls. */
brz_status brz_collider_from_hulls(Context *context, const Hull *hulls, uint32_t count,
                                   Collider **collider);
/* One hull about the points, simplified to fit. Flat or collinear points get some thickness. */
brz_status brz_collider_from_points(Context *context, const brz_vec3 *points, uint32_t count,
                                    Collider **collider);

/* A copy with `scale` (which may mirror) and then `pose` applied. */
brz_status brz_transform_collider(Context *context, const Collider *collider, Pose pose, Vec3 scale,
                                  Collider **moved);
Box brz_collider_bounds(const Collider *collider);

static inline Collider *retain_collider(Collider *collider) {
    collider->references++;
    return collider;
}

/* Safe on null. */
void brz_release_collider(Context *context, Collider *collider);

#endif
