/* Any bytes as a snapshot, with their size and checksum put right. One that is refused has changed
 * nothing. One that loads can be saved, read and stepped, and another can take its place. */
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

/* Numbers that are in range may still make a simulation blow up, so only the step must hold. */
static void use_world(brz_world *world) {
    assert_sound_structures(world);
    free(save_world(world).bytes);
    (void)hash_of_shapes(world);
    for (uint32_t i = 0; i < brz_world_rigid_count(world); i++) {
        (void)rigid_state(world, brz_world_rigid_at(world, i));
    }
    run_for(world, 2.0 / 60);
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
