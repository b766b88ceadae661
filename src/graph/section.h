/* A bond as the cross-section of a beam: how stiff it is, how near to failing, and how it gives.
 *
 * A whole bond is elastic up to its strength. Past that a brittle one cracks, and carries only
 * compression and friction; a ductile one yields, and carries its plastic load. One that is asked
 * for more is made softer, so that the next solve sends the excess elsewhere: the secant method of
 * limit analysis. If there is nowhere else, it grows ever softer, and in the end parts. */
#ifndef BRZ_GRAPH_SECTION_H
#define BRZ_GRAPH_SECTION_H

#include "graph/graph.h"
#include "graph/spring.h"

/* Pa; stands for none, and keeps a share finite. */
#define LEAST_STRENGTH 1e-6F

/* Pa, more than 0; may be infinite. A bond has the lesser limits of its two nodes. */
typedef struct Strength {
    float tension, compression, shear;
} Strength;

typedef enum Behaviour {
    BEHAVIOUR_SNAPS, /* it parts at its strength, and friction counts for nothing */
    BEHAVIOUR_CRACKS,
    BEHAVIOUR_YIELDS
} Behaviour;

typedef struct BondLimits {
    Strength strength;
    float friction;
    float least_force; /* N that are too few for a crack to count */
    Behaviour behaviour;
} BondLimits;

typedef enum BondPhase { BOND_WHOLE, BOND_CRACKED, BOND_YIELDED } BondPhase;

/* The least share of its stiffness that a bond keeps. */
#define SOFTEST 1e-4F

typedef struct BondCondition {
    float strengthening;    /* times its materials' strengths, 1 or more */
    float holding, turning; /* the shares of its stiffnesses that are left */
    float pivot[2];         /* of its hinge, from the centre: m along and across its side */
    uint8_t phase;          /* BondPhase */
    bool is_spent;          /* it can give no more, and has to part */
} BondCondition;

static const BondCondition WHOLE_BOND = {.strengthening = 1, .holding = 1, .turning = 1};

/* The force and the moment (about the bond's centre) are what the second node does to the first. */
typedef struct BondLoad {
    brz_vec3 force, moment;
    float share; /* of the limit that is nearest to being passed */
} BondLoad;

/* Whether it has given so far that it is a hinge or a gap, rather than a hairline. */
static inline bool has_opened(const BondCondition *condition) {
    return condition->holding * condition->turning < 0.05F;
}

/* The whole bond between nodes with these centres. Its modulus is 1, since only ratios matter. */
Spring brz_bond_spring(const Bond *bond, Vec3 first, Vec3 second);
/* What is left of that spring. */
Spring brz_worn_spring(const Bond *bond, const BondCondition *condition, Spring whole);

/* The share of `strength` that a force and a moment about its centre take in an elastic bond. */
double brz_bond_share(const Bond *bond, Strength strength, Vec3 force, Vec3 moment);
/* The same in any condition. */
double brz_worn_share(const Bond *bond, const BondLimits *limits, const BondCondition *condition,
                      Vec3 force, Vec3 moment);
/* The load of a bond with this spring, when its second node moves by `strain` against its first. */
BondLoad brz_load_bond(const Bond *bond, const BondLimits *limits, const BondCondition *condition,
                       const Spring *spring, Screw strain);

/* Lets an overloaded bond give, and a worn one that is relieved stiffen again. With more `haste`,
 * 0 to 1, it gives in fewer and coarser steps; at 1 it no longer stiffens, so that rounds end. */
void brz_wear_bond(const Bond *bond, const BondLimits *limits, const BondLoad *load, double haste,
                   BondCondition *condition);

#endif
