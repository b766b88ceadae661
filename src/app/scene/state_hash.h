/* A digest of a run: every visual's id, mesh and pose, every body's velocity, and every event, at
 * every step. It leaves out handles, addresses and clocks, which differ from run to run. */
#ifndef BRZ_APP_SCENE_STATE_HASH_H
#define BRZ_APP_SCENE_STATE_HASH_H

#include "base/array.h"

#include <brisance/event.h>

typedef struct MeshDigest {
    uint64_t visual_id, digest;
    uint32_t version;
} MeshDigest;

typedef struct StateHash {
    uint64_t total;          /* of all steps and events so far */
    uint64_t poses, meshes;  /* of the last step */
    ARRAY(MeshDigest) known; /* by index of visual, so that a mesh is read only when it changes */
} StateHash;

void brz_hash_event(StateHash *hash, const brz_event *event);
brz_status brz_hash_world(StateHash *hash, Arena *arena, brz_world *world);

#endif
