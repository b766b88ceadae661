/* The surface that lies a given depth inside one part of a solid. */
#ifndef BRZ_GEOMETRY_HOLLOW_CAVITY_H
#define BRZ_GEOMETRY_HOLLOW_CAVITY_H

#include "geometry/crossing.h"
#include "geometry/triangles.h"

/* One part of a solid, with points of its own. */
typedef struct Walls {
    Arena *arena;
    brz_vec3 *points;
    uint32_t *triangles;
    uint32_t point_count, triangle_count;
    BoxTree tree;
    Box bounds;
    double thickness; /* m */
} Walls;

/* Its triangles face the walls, as the part's own face outward. There may be none. */
typedef struct Cavity {
    ARRAY(brz_vec3) points;
    IndexArray triangles;
} Cavity;

/* walls.c */
bool brz_walls_enclose(const Walls *walls, Vec3 point);
/* Whether the surface comes within `reach` of the point, and if so its nearest point. */
bool brz_find_nearest_wall(const Walls *walls, Vec3 point, double reach, Vec3 *nearest);
/* Whether the triangle leaves the wall at least half its thickness. */
bool brz_clears_walls(const Walls *walls, const brz_vec3 *points, const uint32_t corners[3]);

/* offset.c: the surface itself, moved inward. It is exact and has no more triangles, but there is
 * none where some detail is smaller than the walls are thick. */
Cavity brz_offset_cavity(const Walls *walls);
/* net.c: a surface round the nodes of a grid that are deep enough. It suits any shape. */
Cavity brz_net_cavity(const Walls *walls);
/* simplify.c: drops the points that the cavity's shape does not need. */
void brz_simplify_cavity(const Walls *walls, Cavity *cavity);

#endif
