/* A whole world in a snapshot. */
#ifndef BRZ_WORLD_SAVE_H
#define BRZ_WORLD_SAVE_H

#include "base/archive.h"
#include "world/world.h"

/* Appends the world's chunks to what `writer` holds, also when it fails. */
brz_status brz_save_chunks(brz_world *world, Writer *writer);
/* Replaces all that is in the world, or on failure nothing. */
brz_status brz_load_chunks(brz_world *world, Reader bytes, uint32_t version);

#endif
