/* The two stages of a convex hull: triangles round the points, then faces out of the triangles. */
#ifndef BRZ_GEOMETRY_HULL_H
#define BRZ_GEOMETRY_HULL_H

#include "geometry/collider.h"

/* A closed surface with its neighbours: twins[3t + k] is the edge opposite to that from corner k
 * of triangle t. Every point is used. */
typedef struct HullMesh {
    const brz_vec3 *points;
    const uint32_t *triangles, *twins;
    uint32_t point_count, triangle_count;
} HullMesh;

/* The convex hull, or that of the `max_points` (4 or more) that stand out most. False if the points
 * lie in one plane. */
bool brz_quickhull(Arena *arena, const brz_vec3 *points, uint32_t count, uint32_t max_points,
                   HullMesh *mesh);

enum { HULL_MESH_MAX_POINTS = 64, HULL_MESH_MAX_TRIANGLES = 2 * HULL_MESH_MAX_POINTS - 4 };

/* Joins coplanar triangles into faces. False if the surface is not convex, or has more than the
 * limits above, or more corners than a hull may. */
bool brz_merge_hull_faces(Arena *arena, const HullMesh *mesh, Hull *hull);

#endif
