/* The parts of a solid, each on its own. */
#ifndef BRZ_GEOMETRY_SOLID_PARTS_H
#define BRZ_GEOMETRY_SOLID_PARTS_H

#include "geometry/solid.h"

/* For each part, the render material that covers most of it. Cut faces count only for a part that
 * has no others. */
uint32_t *brz_main_materials(Arena *arena, const Solid *solid);

#endif
