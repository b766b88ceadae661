/* Any bytes as a snapshot, with their size and checksum put right. One that is refused has changed
 * nothing. One that loads can be saved, read, stepped, broken and mended, and another can take its
 * place. */
#include "base/context.h"
#include "fuzz/fuzz.h"
#include "support/likeness.h"
#include "support/snapshots.h"
#include "support/structure_check.h"
#include "support/workshop.h"

#include <stdlib.h>

/* A few bytes can ask for a fracture into 100,000 pieces, which is slow and no fault. */
enum { MOST_ALLOCATIONS = 4000, LARGEST_ALLOCATION = 4 << 20 };

static void *allocate(void *user, size_t size) {
    size_t *count = user;
    return ++*count > MOST_ALLOCATIONS || size > LARGEST_ALLOCATION ? NULL : malloc(size);
}

static void release(void *user, void *memory) {
    (void)user;
    free(memory);
}

/* Any of these may be refused. */
static void use_object(brz_world *world, const char *kind, uint64_t bits, bool mends) {
    if (strcmp(kind, "Rigid") == 0) {
        (void)brz_rigid_demolish_region(world, (brz_rigid){bits}, v3(0.2, 1, 0), 0.2F);
        (void)(mends ? brz_rigid_reset(world, (brz_rigid){bits}, BRZ_RESET_ALL)
                     : brz_rigid_demolish(world, (brz_rigid){bits}, NULL));
    } else if (strcmp(kind, "structure") == 0) {
        (void)(mends ? brz_structure_reset(world, (brz_structure){bits}, BRZ_RESET_ALL)
                     : brz_structure_demolish(world, (brz_structure){bits}, v3(10, 1.5, 0)));
    } else if (strcmp(kind, "prop") == 0) {
        (void)(mends ? brz_prop_reset : brz_prop_kill)(world, (brz_prop){bits});
    } else if (strcmp(kind, "vehicle") == 0) {
        (void)(mends ? brz_vehicle_repair(world, (brz_vehicle){bits})
                     : brz_vehicle_hit(world, (brz_vehicle){bits}, v3(30.8, 0.4, -2), v3(0, 0, 1),
                                       10));
    }
}

/* As base/handles.c packs it. */
static uint64_t handle_in_slot(const Handles *handles, uint32_t slot) {
    return ((uint64_t)handles->tag << 18 | handles->slots[slot].generation) << 24 | slot;
}

static void use_objects(brz_world *world, bool mends) {
    const Handles *handles = &context_of(world)->handles;
    for (uint32_t i = 0, count = handles->count; i < count; i++) {
        if (handles->slots[i].kind) {
            uint64_t bits = handle_in_slot(handles, i);
            assert_true(brz_handle_is_live(context_of(world), bits));
            use_object(world, handles->slots[i].kind->name, bits, mends);
        }
    }
}

static void use_world(brz_world *world) {
    assert_sound_structures(world);
    free(save_world(world).bytes);
    (void)hash_of_shapes(world);
    for (uint32_t i = 0; i < brz_world_rigid_count(world); i++) {
        (void)rigid_state(world, brz_world_rigid_at(world, i));
    }
    run_for(world, 1.0 / 60);
    use_objects(world, false);
    run_for(world, 1.0 / 60);
    use_objects(world, true);
    run_for(world, 1.0 / 60);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    size_t allocations = 0;
    brz_world_def def = brz_world_def_default();
    def.allocate = allocate;
    def.free = release;
    def.allocator_user = &allocations;
    brz_world *world = build_workshop(new_bullet_world(&def), CORNER_TOOLS).world;
    Saved before = save_world(world);
    Saved input = copy_saved(data, size);
    reseal(input);
    brz_status status = brz_world_load(world, input.bytes, input.size);
    allocations = 0;
    if (status == BRZ_OK) {
        use_world(world);
        allocations = 0;
        load_world(world, before);
    } else {
        assert_true(status == BRZ_ERROR_FORMAT || status == BRZ_ERROR_MISMATCH ||
                    status == BRZ_ERROR_MEMORY);
        assert_true(*brz_world_error(world));
        assert_saves_as(world, before);
    }
    free(input.bytes);
    free(before.bytes);
    brz_world_destroy(world);
    return 0;
}
