/* Plastic hinges. A ductile bond that parts leaves a tie. The ties between the same two bodies make
 * one joint, which resists with their plastic moment and tears when it has gone too far.
 *
 * Only ties are decided and recorded. The joints follow from them and from the bodies. */
#ifndef BRZ_STRUCTURE_HINGES_H
#define BRZ_STRUCTURE_HINGES_H

#include "structure/structure.h"

typedef struct Tie {
    uint32_t bond;
    brz_vec3 force, moment; /* that it parted under, as in a BondLoad */
    uint64_t joint;         /* 0 or stale while it has none */
} Tie;

typedef struct Hinge {
    uint64_t joint;
    uint32_t shards[2]; /* one at each end of the joint */
    double turn;        /* rad at which it tears */
    double strength;    /* N that do the same, once it has used up its stretch */
    double twist;       /* N m that do, about the axes that it was not bent on */
    double born;        /* s */
} Hinge;

/* Zeroed, it is empty. */
typedef struct Hinges {
    ARRAY(Tie) ties;
    ARRAY(Hinge) all;
} Hinges;

/* Call it before the bond is broken. */
brz_status brz_tie_bond(Structure *structure, uint32_t bond, brz_vec3 force, brz_vec3 moment);
bool brz_is_tied(const Structure *structure, uint32_t bond);
/* Ends the ties in the hinge that ties these two shards. */
void brz_tear_hinge(Structure *structure, uint32_t first, uint32_t second);
/* Makes the joints fit the bodies that the shards are in now. */
brz_status brz_update_hinges(Structure *structure);
/* Tears those that have gone too far, and lets the others weigh on what they hang from. */
brz_status brz_strain_hinges(Structure *structure, double time_step);
void brz_free_hinges(Structure *structure, Hinges *hinges);

#endif
