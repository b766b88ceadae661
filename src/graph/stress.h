/* The forces and moments in the bonds of all that is anchored, by linear statics.
 *
 * Nodes are rigid, bonds are elastic (spring.h) and anchors are fixed. The balance is found by
 * conjugate gradients with a multigrid preconditioner, starting from the last answer. */
#ifndef BRZ_GRAPH_STRESS_H
#define BRZ_GRAPH_STRESS_H

#include "graph/multigrid.h"

/* Pa, more than 0; may be infinite. A bond has the lesser limits of its two nodes. */
typedef struct Strength {
    float tension, compression, shear;
} Strength;

typedef struct StressNode {
    brz_vec3 centre;
    float mass;
    Strength strength;
} StressNode;

typedef struct NodeLoad {
    uint32_t node;
    Screw load;
} NodeLoad;

/* A bond's part of an answer. The force and the moment (about the bond's centre) are what the
 * second node does to the first. */
typedef struct BondLoad {
    brz_vec3 force, moment;
    float share; /* of the limit that is nearest to being passed */
} BondLoad;

/* The unknowns and the working vectors of conjugate gradients, for each node. */
typedef struct StressVectors {
    Screw *motions, *directions, *responses;
} StressVectors;

typedef struct Stress {
    const Graph *graph;
    StressNode *nodes; /* for the owner to fill, before a solve begins */

    /* The last answer, which stays until the next one has converged. */
    BondLoad *bond_loads;
    ARRAY(uint32_t) overloaded; /* the bonds whose share is over 1 */
    float worst_share;
    Screw reaction; /* of all anchors on what they hold */
    uint32_t iterations;

    Multigrid multigrid;
    StressVectors vectors;
    ARRAY(NodeLoad) loads;
    Vec3 gravity;
    Progress progress;
    bool has_network;                /* the levels fit the graph */
    double lever;                    /* m: the length that turns a moment into a force, for norms */
    double load_norm, residual_norm; /* both squared */
    double alignment, curvature, sum;
} Stress;

/* The graph has to outlive it. */
brz_status brz_create_stress(Context *context, const Graph *graph, Stress **stress);
/* Safe on null. */
void brz_destroy_stress(Context *context, Stress *stress);

/* Drops the solve in hand and starts another. The islands must be up to date, and a change of the
 * graph calls for a new start. */
brz_status brz_begin_stress(Context *context, Stress *stress, bool graph_changed, Vec3 gravity,
                            const NodeLoad *loads, uint32_t load_count);
/* Works until the solve ends or the budget is spent. A visit to a node or a bond takes 1. */
brz_status brz_advance_stress(Context *context, Stress *stress, int64_t *budget);
bool brz_stress_is_solved(const Stress *stress);

/* The share of `strength` that a force and a moment about its centre take in a bond. */
double brz_bond_share(const Bond *bond, Strength strength, Vec3 force, Vec3 moment);
/* The bond between nodes with these centres. Its modulus is 1, since only ratios matter. */
Spring brz_bond_spring(const Bond *bond, Vec3 first, Vec3 second);

#endif
