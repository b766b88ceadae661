/* Which triangles of meshes that lie against each other cannot be seen, and behind which meshes. */
#ifndef BRZ_GEOMETRY_COVER_H
#define BRZ_GEOMETRY_COVER_H

#include "base/sort.h"
#include "geometry/mesh.h"

/* One allocation. Vertices and triangles are numbered through all the parts. */
typedef struct Covers {
    uint32_t *first_vertices, *first_triangles; /* for each part */
    brz_vec3 *positions; /* placed, with the same bits where only rounding parted them */
    Buckets coverers;    /* for each triangle, the parts that together hide it; or none */
    Buckets neighbours;  /* for each part, those that it helps to hide or that help to hide it */
} Covers;

/* A part with no mesh is passed over. A face hides only faces of its own render material, since
 * another may be one that is seen through. Free the result with brz_free(). */
brz_status brz_find_covers(Arena *arena, const MeshInstance *parts, uint32_t count,
                           Covers **covers);

#endif
