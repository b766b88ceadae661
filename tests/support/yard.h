/* A small level with one of everything, and a script that makes it write every kind of record.
 * The records under tests/compat and tests/fuzz are about this level: add to it, and change nothing
 * that is there. */
#ifndef BRZ_TESTS_YARD_H
#define BRZ_TESTS_YARD_H

#include "support/rigids.h"

enum { YARD_STEPS = 120, YARD_WHEELS = 4 };

typedef enum YardRigid {
    YARD_WALL, /* a ball flies at it */
    YARD_PRECACHED,
    YARD_PREFRAGMENTED,
    YARD_REFERENCE,
    YARD_CACHED,
    YARD_SKIPPING,
    YARD_NESTED,
    YARD_SKINNED,
    YARD_SLICED,
    YARD_HANGING,
    YARD_LATE,
    YARD_FADING,
    YARD_ADOPTED,
    YARD_RIGIDS
} YardRigid;

typedef struct Yard {
    brz_world *world;
    brz_rigid rigids[YARD_RIGIDS];
    brz_structure tower, cluster, fence, shelf;
    brz_prop crate;
    brz_vehicle car;
    brz_body chassis;
    brz_part door, bumper;
    brz_gun gun;
} Yard;

/* Builds it in a world that has physics, gives the world its role, and drops its events. */
Yard build_yard(brz_world *world, brz_role role);
/* What the game does to an authority before each of the YARD_STEPS steps of 1/60 s. */
void play_yard(const Yard *yard, uint32_t step);

void give_role(brz_world *world, brz_role role);
brz_replication_state replication_of(brz_world *world);

#endif
