/* An index over the parts of a surface, for finding where they meet. */
#ifndef BRZ_GEOMETRY_REPAIR_PARTS_H
#define BRZ_GEOMETRY_REPAIR_PARTS_H

#include "geometry/solid.h"
#include "geometry/triangles.h"

typedef struct PartIndex {
    Arena *arena;
    const PartedSurface *surface;
    Box bounds;
    Box *part_bounds;          /* a part with no triangles has a point */
    uint32_t *first_triangles; /* for each part, or NO_INDEX */
    BoxTree parts, triangles;  /* the second is empty if no part is near another */
    double margin;             /* within which parts touch */
    const Vec3 *shifts;        /* or null: by which each part is moved, less than `margin` */
    int *windings;             /* for each part; zero between calls */
    IndexArray holders;        /* the result of brz_find_holders() */
} PartIndex;

PartIndex brz_index_parts(Arena *arena, const PartedSurface *surface);

/* Whether the triangle is near the bounds of a part that is not its own. */
bool brz_is_near_other_part(const PartIndex *index, uint32_t triangle);

/* Lists in `holders` the parts, but for `own`, that wind round the point either way. */
void brz_find_holders(PartIndex *index, Vec3 point, uint32_t own);

#endif
