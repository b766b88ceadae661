/* The parts of a solid, each on its own. */
#ifndef BRZ_GEOMETRY_SOLID_PARTS_H
#define BRZ_GEOMETRY_SOLID_PARTS_H

#include "base/sort.h"
#include "geometry/solid.h"

/* solid.c: with arrays that are still to be filled. Null if memory ran out. */
Solid *brz_allocate_solid(Context *context, uint32_t points, uint32_t triangles, uint32_t parts);
/* solid.c: an ArenaJob for a solid that has its points, triangles and parts. Works out the rest. */
brz_status brz_measure_solid(Arena *arena, void *data);

/* For each part, the render material that covers most of it. Cut faces count only for a part that
 * has no others. */
uint32_t *brz_main_materials(Arena *arena, const Solid *solid);

/* Each array maps a number in the solid to one in the copy, or is NO_INDEX between copies. */
typedef struct SolidExtractor {
    Arena *arena;
    const Solid *solid;
    uint32_t *points, *vertices, *triangles, *parts;
} SolidExtractor;

SolidExtractor brz_start_extracting(Arena *arena, const Solid *solid);
/* A mesh of whole parts, that has its solid already. `triangles` are in rising order, and no part
 * is taken twice. Sets *mesh as soon as there is one, so that the caller can free it. */
brz_status brz_extract_parts(SolidExtractor *extractor, IndexList triangles, Mesh **mesh);

#endif
