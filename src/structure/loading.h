/* A structure's stress: gathers the loads on it, runs the solver, and breaks what is overloaded. */
#ifndef BRZ_STRUCTURE_LOADING_H
#define BRZ_STRUCTURE_LOADING_H

#include "graph/stress.h"
#include "structure/structure.h"

/* What one body does to one shard, in the structure's frame. */
typedef struct Burden {
    brz_body body; /* null for guns and bombs */
    uint32_t shard;
    uint32_t next; /* on the same shard */
    Screw impulse; /* in this substep */
    Screw load;    /* averaged over the last moments */
    bool is_pressed;
} Burden;

typedef struct WatchedMaterial {
    Material *material;
    uint32_t edits;
} WatchedMaterial;

struct Loading {
    Stress *stress;
    ARRAY(Burden) burdens;
    uint32_t *first_burdens;    /* for each shard */
    Screw *differences;         /* for each shard; zero between uses */
    ARRAY(NodeLoad) next_loads; /* the heaviest that were seen while the solver was busy */
    double next_total;          /* the sum of their forces' sizes, N */
    ARRAY(WatchedMaterial) materials;
    bool has_new_graph, has_new_nodes;
    bool is_unjudged; /* an answer is on its way, or has not been acted on */
};

/* For the structure's graph, which may still be another of the same size as `graph`. */
brz_status brz_create_loading(Structure *structure, const Graph *graph, Loading **loading);
/* Safe on null. */
void brz_destroy_loading(Structure *structure, Loading *loading);

/* An impulse on a standing shard, at a point in the world. */
void brz_burden_shard(Structure *structure, uint32_t shard, brz_body body, Vec3 point,
                      Vec3 impulse);
/* One substep's work. The structure has to be settled, and is so afterwards. */
brz_status brz_advance_loading(Structure *structure, double time_step);

static inline void note_standing_changed(Structure *structure) {
    if (structure->loading) {
        structure->loading->has_new_graph = true;
    }
}

/* Null unless the bond stands and is under stress. */
static inline const BondLoad *load_of_bond(const Structure *structure, uint32_t bond) {
    const Shard *first = &structure->shards.items[structure->graph.bonds[bond].first];
    bool stands = !structure->graph.is_broken[bond] && first->phase == BRZ_SHARD_STANDING;
    return structure->loading && stands ? &structure->loading->stress->bond_loads[bond] : NULL;
}

#endif
