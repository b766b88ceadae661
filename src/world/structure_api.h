/* What the entry points for structures share. */
#ifndef BRZ_WORLD_STRUCTURE_API_H
#define BRZ_WORLD_STRUCTURE_API_H

#include "base/def.h"
#include "structure/structure.h"
#include "world/world.h"

static inline brz_status resolve_structure(brz_world *world, brz_structure structure,
                                           Structure **found) {
    REQUIRE_WORLD(world);
    *found = brz_handle_resolve(&world->context, &brz_structure_handle_kind, structure.bits,
                                "structure");
    return *found ? BRZ_OK : BRZ_ERROR_HANDLE;
}

#endif
