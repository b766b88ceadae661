/* Stress in a body that moves freely, by the method of sections.
 *
 * Its loads are balanced by its inertia, so the force and the moment across any plane follow from
 * statics alone. Planes are tried all along three axes, each as the joint between two rigid parts.
 * That takes no iteration, so a body breaks in the very step in which it lands. */
#ifndef BRZ_GRAPH_SLICES_H
#define BRZ_GRAPH_SLICES_H

#include "graph/stress.h"

/* An island with no anchor, in the graph's frame. Gravity strains nothing that falls. */
typedef struct FreeBody {
    const uint32_t *nodes;
    const NodeLoad *loads;
    uint32_t node_count, load_count;
    Vec3 spin; /* rad/s */
} FreeBody;

typedef struct Slicing {
    ARRAY(uint32_t) parting; /* the bonds of the planes that fail, in the arena; some twice */
    double worst_share;      /* of any plane */
    int64_t visits;
} Slicing;

/* Leaves the loads of the parting bonds in stress->bond_loads. */
Slicing brz_slice_body(Arena *arena, Stress *stress, const FreeBody *body);

/* Turns the loads on the slices of a free body, in order, into the load across the plane behind
 * each: what all those before put on the rest. `masses` are as springs, which add up alike. */
void brz_balance_slices(const Spring *masses, Screw *loads, uint32_t count);

/* A node is taken to be a cube as large as a typical bond. */
static inline Spring mass_of_node(const Stress *stress, uint32_t node) {
    double mass = stress->nodes[node].mass;
    double inertia = mass * stress->lever * stress->lever / 6;
    return (Spring){
        mass, v3_widen(stress->nodes[node].centre), {inertia, inertia, inertia, 0, 0, 0}};
}

#endif
