/* Snapshots: all that has happened in a world, as bytes. See docs/snapshots.md. */
#ifndef BRISANCE_SNAPSHOT_H
#define BRISANCE_SNAPSHOT_H

#include <brisance/base.h>

/* Call it between steps. The bytes are lent: they last until the next save or the world's end. */
BRZ_API brz_status brz_world_save(brz_world *world, const void **data, size_t *size);

/* Puts the snapshot's objects in place of the world's. One that is in both keeps its handle and its
 * user data. Call it between steps, on a world in which the level has been built.
 *   BRZ_ERROR_FORMAT    the bytes are cut, altered, oversized or too new
 *   BRZ_ERROR_MISMATCH  the world lacks a body, a mesh or a model that the snapshot names */
BRZ_API brz_status brz_world_load(brz_world *world, const void *data, size_t size);

/* A key names something that the host makes again in each run. A snapshot holds the key of a mesh
 * or a model in place of its geometry. Another of its kind that has the key loses it; 0 is no key.
 */
BRZ_API brz_status brz_mesh_set_key(brz_world *world, brz_mesh mesh, uint64_t key);
BRZ_API brz_status brz_model_set_key(brz_world *world, brz_model model, uint64_t key);
/* For a body of the host's or of the flat API. A snapshot holds its pose and its motion. Bodies
 * that share a key are matched in the order in which they got their handles. */
BRZ_API brz_status brz_body_set_key(brz_world *world, brz_body body, uint64_t key);

#endif
