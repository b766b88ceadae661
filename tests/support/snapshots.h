/* Fixtures for tests of snapshots. */
#ifndef BRZ_TESTS_SNAPSHOTS_H
#define BRZ_TESTS_SNAPSHOTS_H

#include "support/check.h"

/* A copy of exactly the right size. Free `bytes` with free(). */
typedef struct Saved {
    uint8_t *bytes;
    size_t size;
} Saved;

BRZ_EXTERN Saved save_world(brz_world *world);
BRZ_EXTERN Saved copy_saved(const void *bytes, size_t size);
BRZ_EXTERN void load_world(brz_world *world, Saved saved);
/* Makes the size in its header, and its checksum, agree with its bytes. */
BRZ_EXTERN void reseal(Saved saved);

/* Fails with the chunk that differs. */
BRZ_EXTERN void assert_saves_as(brz_world *world, Saved saved);
/* Every visual's id, mesh, pose and scale, and its body's mass, motion and velocity, bit for bit
 * and in the same order. */
BRZ_EXTERN void assert_same_state(brz_world *first, brz_world *second);

#endif
