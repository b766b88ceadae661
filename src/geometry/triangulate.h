/* Triangles that fill plane loops, holes included. */
#ifndef BRZ_GEOMETRY_TRIANGULATE_H
#define BRZ_GEOMETRY_TRIANGULATE_H

#include "base/arena.h"

typedef struct Point2 {
    double x, y;
} Point2;

/* Loop i is points[loop_starts[i]] up to points[loop_starts[i + 1]], and has three or more.
 * Outer loops run counter-clockwise and holes clockwise. */
typedef struct Outline {
    const Point2 *points;
    const uint32_t *loop_starts; /* loop_count + 1 */
    uint32_t loop_count;
    double tolerance; /* triangles thinner than this are made only as a last resort */
} Outline;

/* Region i, an outer loop with its holes, has the triangles region_starts[i] up to
 * region_starts[i + 1]. */
typedef struct Triangulation {
    uint32_t *triangles; /* three different indices into the points each */
    uint32_t *region_starts;
    uint32_t triangle_count, region_count;
} Triangulation;

/* Whatever the points are, it finishes, and the boundary of the triangles is exactly the loops.
 * If no loops cross, though they may touch, no triangle is flipped either. A clockwise loop that no
 * outer one holds is filled with clockwise triangles. The result is in the arena. */
Triangulation brz_triangulate(Arena *arena, const Outline *outline);

#endif
