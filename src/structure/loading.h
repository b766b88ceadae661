/* A structure's stress: gathers the loads on it, runs the solver, and breaks what is overloaded. */
#ifndef BRZ_STRUCTURE_LOADING_H
#define BRZ_STRUCTURE_LOADING_H

#include "graph/floating.h"
#include "impact/statics.h"
#include "structure/hinges.h"
#include "structure/structure.h"

typedef struct WatchedMaterial {
    Material *material;
    uint32_t edits;
} WatchedMaterial;

/* The last full solve of the cluster that a shard is the first of. */
typedef struct ClusterSolve {
    float force; /* N: the sum of its loads' sizes; 0 if it has changed since */
    uint32_t shard_count;
} ClusterSolve;

struct Loading {
    Statics statics; /* its burdens are those of the clusters too */
    ARRAY(WatchedMaterial) materials;
    Hinges hinges;
    Floating floating;     /* one cluster at a time */
    ClusterSolve *solves;  /* for each shard */
    uint32_t next_cluster; /* the carrier that is first in line for the budget */
    uint32_t parted_count; /* the graph's broken_count when cracks were last looked for */
    float told_load;       /* the least since the last BRZ_EVENT_STRAIN */
    bool is_described;     /* the solver's nodes fit the shards */
};

/* loading.c */

/* For the structure's graph, which may still be another of the same size as `graph`. */
brz_status brz_create_loading(Structure *structure, const Graph *graph, Loading **loading);
/* Safe on null. */
void brz_destroy_loading(Structure *structure, Loading *loading);
/* Gives the solver the shards' masses and materials, if they have changed. */
brz_status brz_describe_shards(Structure *structure);
/* If the def asks for it. The islands must be up to date. */
brz_status brz_make_sound(Structure *structure);

/* An impulse on a bonded shard, at a point in the world. */
void brz_burden_shard(Structure *structure, uint32_t shard, brz_body body, Vec3 point,
                      Vec3 impulse);
/* Breaks a bond that its load has spent. A ductile one may go on as a hinge. */
void brz_part_bond(Structure *structure, uint32_t bond, bool may_hinge);
/* One substep's work. The structure has to be settled, and is so afterwards. */
brz_status brz_advance_loading(Structure *structure, double time_step);

/* strain.c */

void brz_report_strain(Structure *structure);

/* cluster_stress.c */

/* Notes a contact of a cluster, beside its burden. */
void brz_press_cluster(Carrier *carrier, Body *other, Vec3 point, Vec3 impulse);
brz_status brz_stress_clusters(Structure *structure, int64_t *budget);

static inline Stress *stress_of(const Structure *structure) {
    return structure->loading->statics.stress;
}

static inline bool has_full_stress(const Structure *structure) {
    return structure->def.use_stress && structure->stress_def.model == BRZ_STRESS_FULL;
}

static inline void note_standing_changed(Structure *structure) {
    if (structure->loading) {
        structure->loading->statics.has_new_graph = true;
    }
}

/* Unlike a broken bond, this spoils the solve in hand. */
static inline void note_anchors_changed(Structure *structure) {
    if (structure->loading) {
        structure->loading->statics.has_new_graph = true;
        structure->loading->statics.has_new_nodes = true;
    }
}

/* Null unless the bond stands and is under stress. */
static inline const BondLoad *load_of_bond(const Structure *structure, uint32_t bond) {
    const Shard *first = &structure->shards.items[structure->graph.bonds[bond].first];
    bool stands = !structure->graph.is_broken[bond] && first->phase == BRZ_SHARD_STANDING;
    return structure->loading && stands ? &stress_of(structure)->bond_loads[bond] : NULL;
}

#endif
