/* A validator for the data of structures: their graphs, shards, compounds and loads. */
#ifndef BRZ_TESTS_STRUCTURE_CHECK_H
#define BRZ_TESTS_STRUCTURE_CHECK_H

#include "support/check.h"

/* The first broken invariant in any of the world's structures, or null. It holds between any two
 * calls, also after one that failed, and costs in proportion to the shards and bonds. */
BRZ_EXTERN const char *find_structure_fault(brz_world *world);

#define assert_sound_structures(world)                                                             \
    do {                                                                                           \
        const char *structure_fault = find_structure_fault(world);                                 \
        if (structure_fault) {                                                                     \
            fail_msg("a structure does not hold to this: %s", structure_fault);                    \
        }                                                                                          \
    } while (0)

#endif
