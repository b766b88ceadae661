/* Snapshots: all that has happened in a world, as bytes. See docs/snapshots.md. */
#ifndef BRISANCE_SNAPSHOT_H
#define BRISANCE_SNAPSHOT_H

#include <brisance/base.h>

/* Call it between steps. The bytes are lent: they last until the next save or the world's end. */
BRZ_API brz_status brz_world_save(brz_world *world, const void **data, size_t *size);

/* Call it between steps, on a world in which the level has been built. BRZ_ERROR_FORMAT if the
 * bytes are damaged or too new. */
BRZ_API brz_status brz_world_load(brz_world *world, const void *data, size_t size);

#endif
