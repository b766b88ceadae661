/* The meshes of many Rigids as one. */
#include "rigid/rigid.h"
#include "world/world.h"

#include <brisance/visual.h>

typedef struct Packing {
    const brz_rigid *rigids;
    uint32_t count;
    Mesh *packed;
} Packing;

static brz_status pack(Arena *arena, void *data) {
    Packing *packing = data;
    const Mesh **meshes = SCRATCH_ZEROED(arena, const Mesh *, packing->count);
    bool has_mesh = false;
    for (uint32_t i = 0; i < packing->count; i++) {
        uint64_t handle = packing->rigids[i].bits;
        const Rigid *rigid = brz_handle_find(arena->context, &brz_rigid_kind, handle);
        if (!rigid && brz_handle_is_live(arena->context, handle)) {
            return FAIL(arena->context, BRZ_ERROR_HANDLE, "rigids[%u] is no Rigid's handle", i);
        }
        meshes[i] = rigid ? rigid->visual.mesh : NULL;
        has_mesh = has_mesh || meshes[i];
    }
    if (!has_mesh) {
        return FAIL(arena->context, BRZ_ERROR_HANDLE,
                    "each of rigids is stale, belongs to another world or has no mesh");
    }
    return brz_pack_meshes(arena, meshes, packing->count, &packing->packed);
}

brz_status brz_rigid_pack_meshes(brz_world *world, const brz_rigid *rigids, uint32_t count,
                                 brz_mesh *packed) {
    REQUIRE_WORLD(world);
    Context *context = &world->context;
    REQUIRE(context, rigids);
    REQUIRE(context, packed);
    TRY(brz_check_range(context, "count", count, 1, MESH_MAX_TRIANGLES));
    Packing packing = {rigids, count, NULL};
    TRY(brz_arena_run(&context->scratch, pack, &packing));
    return brz_give_mesh(context, packing.packed, packed);
}
