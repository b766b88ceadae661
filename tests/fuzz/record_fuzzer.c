/* Records and packets, one after the other, for a follower of the yard and a local wall.
 *
 * So that most get past the envelope, each is given the right size, number and checksum. The
 * number that it came with says what else to do. */
#include "fuzz/fuzz.h"
#include "support/likeness.h"
#include "support/structure_check.h"
#include "support/yard.h"

#include "replication/record.h"

#include <stdlib.h>

enum { MOST_RECORDS = 48, LEAST_SIZE = RECORD_HEADER_SIZE + RECORD_CHECKSUM_SIZE };
enum { THEN_STEP = 1, AS_IT_IS = 2, OTHER_RIGID = 4 }; /* in the number's highest byte */
enum { KIND = 1, NUMBER = 8, WISHES = 11, ID = 12 };   /* places in the header */

static void mend(brz_world *world, uint8_t *bytes, size_t size) {
    if (bytes[WISHES] & OTHER_RIGID) {
        uint32_t index = bytes[NUMBER] % brz_world_rigid_count(world);
        store_uint(bytes + ID, rigid_state(world, brz_world_rigid_at(world, index)).id, 8);
    }
    store_uint(bytes + NUMBER, replication_of(world).next_record, 4);
    brz_end_record(&(Writer){.data = bytes, .size = size - RECORD_CHECKSUM_SIZE, .capacity = size},
                   0);
}

static void apply(brz_world *world, const uint8_t *bytes, size_t size) {
    uint64_t ids = hash_of_ids(world);
    uint64_t next = replication_of(world).next_record;
    brz_status status = size > KIND && bytes[KIND] == COMMAND_POSES
                            ? brz_world_apply_poses(world, bytes, size)
                            : brz_world_apply_record(world, bytes, size);
    if (status != BRZ_OK) {
        assert_true(*brz_world_error(world) != 0);
        assert_int_equal(hash_of_ids(world), ids);
        assert_int_equal(replication_of(world).next_record, next);
    }
    (void)drain_events(world, BRZ_EVENT_ANY, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Ledger ledger = {0};
    brz_world_def def = world_def_with_ledger(&ledger);
    brz_world *world = build_yard(new_bullet_world(&def), BRZ_ROLE_FOLLOWER).world;
    brz_rigid_def wall = box_def(world, v3(0, 1, -15), v3(2, 2, 0.1));
    wall.simulation = BRZ_SIMULATION_STATIC;
    wall.demolition = BRZ_DEMOLITION_LOCAL;
    (void)new_rigid(world, &wall);
    Input input = {data, size};
    for (int i = 0; i < MOST_RECORDS && input.size > 0 && brz_world_rigid_count(world) > 0; i++) {
        size_t stated = input.size >= LEAST_SIZE ? brz_size_of_record(input.data) : input.size;
        size_t length = stated > 0 && stated < input.size ? stated : input.size;
        uint8_t *bytes = malloc(length); /* exact, so that a read past the end is seen */
        assert_non_null(bytes);
        take_bytes(&input, bytes, length);
        uint8_t wishes = length >= LEAST_SIZE ? bytes[WISHES] : AS_IT_IS;
        if (!(wishes & AS_IT_IS)) {
            mend(world, bytes, length);
        }
        apply(world, bytes, length);
        free(bytes);
        run_for(world, wishes & THEN_STEP ? 1.0 / 60 : 0);
    }
    run_for(world, 1.0 / 60);
    assert_sound_structures(world);
    brz_world_destroy(world);
    assert_int_equal(ledger.live_blocks, 0);
    return 0;
}
