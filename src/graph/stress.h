/* The forces and moments in the bonds of all that is anchored, by linear statics.
 *
 * Nodes are rigid, bonds are elastic (spring.h) and anchors are fixed. The balance is found by
 * conjugate gradients with a multigrid preconditioner, starting from the last answer. */
#ifndef BRZ_GRAPH_STRESS_H
#define BRZ_GRAPH_STRESS_H

#include "graph/multigrid.h"
#include "graph/section.h"

typedef struct StressNode {
    brz_vec3 centre;
    float mass;
    Strength strength;
    float friction;
    Behaviour behaviour; /* a bond has the lesser of its two nodes' */
} StressNode;

/* What a unit of mass weighs, in a frame that may itself be turning. */
typedef struct Field {
    Vec3 gravity;       /* at the origin, less the origin's acceleration */
    Vec3 spin, spin_up; /* rad/s and rad/s^2 */
} Field;

static inline Vec3 field_at(const Field *field, Vec3 point) {
    return v3_sub(field->gravity, v3_add(v3_cross(field->spin_up, point),
                                         v3_cross(field->spin, v3_cross(field->spin, point))));
}

typedef struct NodeLoad {
    uint32_t node;
    Screw load;
} NodeLoad;

/* The unknowns and the working vectors of conjugate gradients, for each node. */
typedef struct StressVectors {
    Screw *motions, *directions, *responses;
} StressVectors;

/* A share that is over 1 by more than the error of a rough answer. */
#define CLEAR_OVERLOAD 1.2F

typedef struct Stress {
    const Graph *graph;
    StressNode *nodes;         /* for the owner to fill, before a solve begins */
    BondCondition *conditions; /* a change of a bond's stiffness counts as one of the graph */
    float clear_overload;      /* a rough answer will do if a share is over this; 0 if none will */
    bool has_given;            /* bonds have just given way, and a part may be about to come free */

    /* The last answer, which stays until the next one has converged. */
    BondLoad *bond_loads;
    ARRAY(uint32_t) overloaded; /* the bonds whose share is over 1 */
    float worst_share;
    uint32_t worst_bond; /* while worst_share is more than 0 */
    Screw reaction;      /* of all anchors on what they hold */
    uint32_t iterations;

    Multigrid multigrid;
    StressVectors vectors;
    ARRAY(NodeLoad) loads;
    Field field;
    Progress progress;
    bool has_network;                /* the levels fit the graph */
    double lever;                    /* m: the length that turns a moment into a force, for norms */
    double load_norm, residual_norm; /* both squared */
    double alignment, curvature, sum;
    double energy;             /* twice the strain energy, as far as it is known */
    uint32_t calm_steps;       /* the last iterations that hardly changed it */
    bool is_rough, has_peeked; /* the report in hand is early; there has been an early one */
} Stress;

/* The graph has to outlive it. */
brz_status brz_create_stress(Context *context, const Graph *graph, Stress **stress);
/* Safe on null. */
void brz_destroy_stress(Context *context, Stress *stress);

/* Drops the solve in hand and starts another. The islands must be up to date. Bonds that break
 * before brz_stress_has_read_graph() call for a new start; later ones only make the answer old. */
brz_status brz_begin_stress(Context *context, Stress *stress, bool graph_changed, Field field,
                            const NodeLoad *loads, uint32_t load_count);
/* Works until the solve ends or the budget is spent. A visit to a node or a bond takes 1. */
brz_status brz_advance_stress(Context *context, Stress *stress, int64_t *budget);
bool brz_stress_is_solved(const Stress *stress);
bool brz_stress_has_read_graph(const Stress *stress);

BondLimits brz_limits_of_bond(const Stress *stress, uint32_t bond);

/* Whether the node is an unknown. */
static inline bool is_free(const Graph *graph, uint32_t node) {
    return !graph->nodes[node].is_anchor && is_supported(graph, node);
}

static inline Spring whole_spring_of(const Stress *stress, const Bond *bond) {
    return brz_bond_spring(bond, v3_widen(stress->nodes[bond->first].centre),
                           v3_widen(stress->nodes[bond->second].centre));
}

static inline Screw weight_of_node(const Stress *stress, uint32_t node) {
    Vec3 centre = v3_widen(stress->nodes[node].centre);
    return force_at(v3_scale(field_at(&stress->field, centre), stress->nodes[node].mass), centre);
}

#endif
