/* Tries whether a whole cross-section of a structure fails, without solving the structure.
 *
 * What lies beyond a plane is taken as one rigid body. Its load is known by statics alone, and the
 * bonds that join it to the rest have to carry it. They give, round by round, as they would in the
 * full solve, but a round costs only as much as the cut has bonds. */
#ifndef BRZ_GRAPH_CUT_H
#define BRZ_GRAPH_CUT_H

#include "graph/stress.h"

/* Of the whole bonds that are overloaded, those within this share of the worst give together. The
 * others get another answer first, since what gives may relieve them. */
#define TOGETHER 0.8

typedef struct CutBond {
    uint32_t bond;
    bool holds_second; /* the body has its second node, and not its first */
    bool is_beyond;    /* it leads to an anchor in front of the plane */
    Spring whole, spring;
    BondLimits limits;
    BondCondition condition; /* in the trial */
    BondLoad load;
} CutBond;

typedef enum CutVerdict { CUT_UNDECIDED, CUT_HOLDS, CUT_FAILS } CutVerdict;

/* Zeroed, it is ready for use. */
typedef struct Cut {
    Plane plane;
    double doubt;
    bool may_use_answer;   /* set it for a cut that statics alone cannot judge */
    bool needs_answer;     /* the last was such a one */
    ARRAY(uint32_t) nodes; /* of the body, as they are found */
    ARRAY(bool) is_inside; /* for each node; only the capacity is kept */
    ARRAY(CutBond) bonds;
    Screw load;
    uint32_t visited_count, round;
} Cut;

/* The body is all that can be reached from the free node `start` in front of the plane. With some
 * `doubt`, 0 to 1, a cut that is near to its limit fails too. */
brz_status brz_begin_cut(Context *context, Cut *cut, const Stress *stress, uint32_t start,
                         Plane plane, double doubt);
brz_status brz_advance_cut(Context *context, Cut *cut, const Stress *stress, int64_t *budget,
                           CutVerdict *verdict);
void brz_free_cut(Context *context, Cut *cut);

#endif
