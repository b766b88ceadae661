/* The world: owns every component, and fixes the order of a step. */
#ifndef BRZ_WORLD_WORLD_H
#define BRZ_WORLD_WORLD_H

#include "base/context.h"

struct brz_world {
    Context context; /* first: see context_of() */
};

/* Opens every public function. A null world has nowhere to leave a message. */
#define REQUIRE_WORLD(world)                                                                       \
    do {                                                                                           \
        if (!(world)) {                                                                            \
            return BRZ_ERROR_ARGUMENT;                                                             \
        }                                                                                          \
    } while (0)

#endif
