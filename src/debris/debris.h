/* Loose pieces in motion: their sweeps and their rest. */
#ifndef BRZ_DEBRIS_DEBRIS_H
#define BRZ_DEBRIS_DEBRIS_H

#include "physics/physics.h"

extern const DebrisOwner brz_debris_owner;

/* What the last substep had to deal with. A piece in flight costs a tenth of one in a heap. */
typedef struct DebrisEffort {
    uint32_t pieces;    /* that are awake now */
    uint32_t pairs;     /* that needed a close look */
    uint32_t manifolds; /* that were solved */
} DebrisEffort;

DebrisEffort brz_debris_effort(const Physics *physics);

#endif
