/* Structures: shards that are bonded to each other, and fall or come apart as the bonds break.
 *
 * Every shard is a Mesh Rigid. While it stands or is part of a cluster it has no body of its own,
 * and rides in a compound with its neighbours. */
#ifndef BRISANCE_STRUCTURE_H
#define BRISANCE_STRUCTURE_H

#include <brisance/rigid.h>
#include <brisance/stress.h>

/* Connected clusters -------------------------------------------------------------------------- */

typedef enum brz_distance_unit {
    BRZ_DISTANCE_RATIO = 0, /* a share of the size that the cluster had before it first broke */
    BRZ_DISTANCE_METRES = 1
} brz_distance_unit;

/* How a cluster breaks. When it breaks follows from the material, solidity, safe time and other
 * limits of its first shard. */
typedef struct brz_cluster_def {
    brz_stamp stamp;
    float distance;                  /* shards this near to an impact are freed, 0 or more [0.15] */
    brz_distance_unit distance_unit; /* [RATIO] */
    float shard_area; /* the share of that distance in which they come loose singly, 0 to 1 [1] */
    uint32_t min_clusters;     /* the ring beyond is divided into at least so many, 1 to 64 [3] */
    uint32_t max_clusters;     /* and at most so many, up to 64 [6] */
    brz_bool demolishable;     /* those small clusters can break again [1] */
    brz_bool shard_demolition; /* a loose shard can break: as its def says, or at run time [0] */
    uint32_t reserved;
} brz_cluster_def;

BRZ_API void brz_cluster_def_init(brz_cluster_def *def, size_t size);
static inline brz_cluster_def brz_cluster_def_default(void) {
    brz_cluster_def def;
    brz_cluster_def_init(&def, sizeof def);
    return def;
}

/* Making one ---------------------------------------------------------------------------------- */

typedef enum brz_structure_kind {
    BRZ_STRUCTURE_CONNECTIVITY = 0, /* stands for as long as it is joined to unyielding shards */
    BRZ_STRUCTURE_CLUSTER = 1       /* one dynamic body from the start */
} brz_structure_kind;

/* Boxes have the axes of the first shard. */
typedef enum brz_bonding {
    BRZ_BONDING_BOX_AND_MESH = 0, /* by box, with the exact area where faces meet */
    BRZ_BONDING_BOX = 1,          /* where boxes overlap, with an area estimated from the overlap */
    BRZ_BONDING_MESH = 2          /* where faces lie against each other, with the exact area */
} brz_bonding;

typedef struct brz_structure_def {
    brz_stamp stamp;
    /* The def of the shards that the structure makes and owns. They are `pieces`, or else the
     * meshes under the def's model node, or else the pieces of its mesh by its fracture def. Their
     * activation by connectivity is on, and AUTO simulation makes them inactive.
     * [null: the defaults for `pieces`, and without those no shards until brz_structure_add()] */
    const brz_rigid_def *shards;
    brz_pieces pieces;              /* in the frame of shards->pose [none] */
    const brz_cluster_def *cluster; /* [null: the defaults] */
    void *user_data;                /* [null] */
    uint64_t key;            /* names it in snapshots [0: its place in the order of creation] */
    uint64_t seed;           /* of dropped bonds, random collapse and small clusters [0] */
    brz_structure_kind kind; /* [CONNECTIVITY] */

    brz_bonding bonding;      /* [BOX_AND_MESH] */
    brz_bool use_known_bonds; /* those of the fracture or the baked model replace the search [1] */
    float expand;             /* m by which each shard reaches out for bonds, 0 to 10 [0.001] */
    float min_area;           /* m^2; a smaller bond is dropped [0] */
    float min_size;           /* m; a smaller shard gets no bonds [0] */
    float dropped_share;      /* of the bonds, picked by the seed, 0 to 1 [0] */

    brz_bool clusterize;   /* a freed group falls as one cluster, and not as loose shards [1] */
    brz_bool demolishable; /* that cluster, or the one that it is from the start, can break [1] */

    brz_bool use_stress;       /* standing bonds break under load; not for a cluster [0] */
    float strength_multiplier; /* times the materials' strengths, more than 0 [1] */
    uint32_t stress_budget;    /* shards and bonds that the solver may visit in a substep, at
                                  some 15 ns each; 100 or more [200,000] */
    /* Turns stress on, for a cluster too [null: with use_stress, LINEAR and no margin] */
    const brz_stress_def *stress;
    /* From the set-up on, all that stands moves with this body and feels its acceleration. Not for
     * a cluster [none] */
    brz_body ground;

    brz_bool batch_visuals; /* what stands, or falls as one, is drawn as a few meshes [0] */
    uint32_t shard_amount;  /* pieces into which a shard that it made breaks, up to 100,000 [0: as
                               the shards' fracture def says] */
} brz_structure_def;

BRZ_API void brz_structure_def_init(brz_structure_def *def, size_t size);
static inline brz_structure_def brz_structure_def_default(void) {
    brz_structure_def def;
    brz_structure_def_init(&def, sizeof def);
    return def;
}

BRZ_API brz_status brz_structure_create(brz_world *world, const brz_structure_def *def,
                                        brz_structure *structure);
/* The shards that it made go with it. Those that were added get their own bodies back. */
BRZ_API brz_status brz_structure_destroy(brz_world *world, brz_structure structure);

/* Adds a Mesh Rigid, which may wrap a host's body, or each child of a mesh root. `cluster` is for
 * the clusters whose first shard is one of these; null stands for the structure's. */
BRZ_API brz_status brz_structure_add(brz_world *world, brz_structure structure, brz_rigid rigid,
                                     const brz_cluster_def *cluster);
/* The shard loses its bonds and gets its own body back. Takes a root too. */
BRZ_API brz_status brz_structure_remove(brz_world *world, brz_structure structure, brz_rigid rigid);

/* An oriented box that sets both flags of each shard that it overlaps. Later zones win. */
typedef struct brz_zone_def {
    brz_stamp stamp;
    brz_pose pose;         /* in the world [identity] */
    brz_vec3 half_extents; /* m, more than 0 [0.5, 0.5, 0.5] */
    brz_bool unyielding;   /* [1] */
    brz_bool activatable;  /* [0] */
    uint32_t reserved;
} brz_zone_def;

BRZ_API void brz_zone_def_init(brz_zone_def *def, size_t size);
static inline brz_zone_def brz_zone_def_default(void) {
    brz_zone_def def;
    brz_zone_def_init(&def, sizeof def);
    return def;
}

/* Acts at once, and again at each set-up. */
BRZ_API brz_status brz_structure_add_zone(brz_world *world, brz_structure structure,
                                          const brz_zone_def *def);

/* Finds the bonds between the shards as they stand now, and sends a BRZ_EVENT_WARNING for each
 * shard that it leaves out. The first step does it otherwise. Call it again after shards have been
 * moved or added; bonds that broke between shards that still touch are then whole again. */
BRZ_API brz_status brz_structure_set_up(brz_world *world, brz_structure structure);
/* Undoes the set-up: there are no bonds, and each shard has its own body, until the next one. */
BRZ_API brz_status brz_structure_clear(brz_world *world, brz_structure structure);
/* As brz_rigid_reset() on all its shards. Ends a timed collapse. */
BRZ_API brz_status brz_structure_reset(brz_world *world, brz_structure structure, uint32_t keep);

/* Breaking it --------------------------------------------------------------------------------- */

/* Breaks the cluster, or the standing part, that is nearest to a point in the world, as an impact
 * there would break a cluster. */
BRZ_API brz_status brz_structure_demolish(brz_world *world, brz_structure structure,
                                          brz_dvec3 point);
/* The structure must be set up. What this frees falls in the next substep. */
BRZ_API brz_status brz_structure_break_bond(brz_world *world, brz_structure structure,
                                            uint32_t index);

typedef enum brz_collapse_kind {
    BRZ_COLLAPSE_AREA = 0,  /* bonds under the threshold (m^2) break */
    BRZ_COLLAPSE_SIZE = 1,  /* shards under it (m) lose their bonds */
    BRZ_COLLAPSE_RANDOM = 2 /* shards whose seeded number from 0 to 100 is under it do */
} brz_collapse_kind;

BRZ_API brz_status brz_structure_collapse(brz_world *world, brz_structure structure,
                                          brz_collapse_kind kind, float threshold);
/* The threshold lies `share` of the way from the smallest to the largest. 1 breaks every bond. */
BRZ_API brz_status brz_structure_collapse_share(brz_world *world, brz_structure structure,
                                                brz_collapse_kind kind, float share);

/* BRZ_COLLAPSE_RANDOM with numbers drawn anew from `seed`, so that each seed picks other shards. A
 * seed of 0 gives the numbers that the two calls above use. */
BRZ_API brz_status brz_structure_collapse_random(brz_world *world, brz_structure structure,
                                                 float share, uint64_t seed);

typedef struct brz_collapse_def {
    brz_stamp stamp;
    brz_collapse_kind kind; /* [AREA] */
    float start;            /* the share at first, 0 to 1 [0] */
    float end;              /* and at last, from `start` to 1 [0.75] */
    uint32_t steps;         /* equal rises between the two, 1 to 10,000 [10] */
    float duration;         /* s, 0 or more [15] */
    uint32_t reserved;
    uint64_t seed; /* as for brz_structure_collapse_random() [0] */
} brz_collapse_def;

BRZ_API void brz_collapse_def_init(brz_collapse_def *def, size_t size);
static inline brz_collapse_def brz_collapse_def_default(void) {
    brz_collapse_def def;
    brz_collapse_def_init(&def, sizeof def);
    return def;
}

/* Takes the place of a timed collapse that is under way. `def` may be null. */
BRZ_API brz_status brz_structure_start_collapse(brz_world *world, brz_structure structure,
                                                const brz_collapse_def *def);
BRZ_API brz_status brz_structure_stop_collapse(brz_world *world, brz_structure structure);

/* Reading it ---------------------------------------------------------------------------------- */

typedef struct brz_structure_state {
    uint64_t id;    /* the same in every run */
    brz_rigid root; /* of the shards that it made, or null */
    void *user_data;
    brz_dvec3 low, high; /* bounds, in the world, of the shards that stand or are in clusters */
    brz_dvec3 reaction;  /* N with which the anchors hold the rest; needs stress */
    uint32_t shard_count;
    uint32_t standing_count, clustered_count, left_out_count;
    uint32_t cluster_count;
    uint32_t bond_count, broken_count; /* the first counts the broken ones too */
    float integrity; /* the share that still stands; of a cluster, that is not loose */
    float smallest_area, largest_area; /* of its bonds, m^2 */
    float smallest_size, largest_size; /* of its shards, m */
    float worst_load;                  /* the greatest of its bonds' */
    brz_bool is_set_up;
    brz_bool is_stale;      /* shards were moved or added after the set-up */
    brz_bool is_collapsing; /* a timed collapse is under way */
    brz_bool is_solving;    /* the loads have changed, and the solver has no answer yet */
    uint32_t reserved;
} brz_structure_state;

BRZ_API brz_status brz_structure_get_state_sized(brz_world *world, brz_structure structure,
                                                 brz_structure_state *state, size_t size);
static inline brz_status brz_structure_get_state(brz_world *world, brz_structure structure,
                                                 brz_structure_state *state) {
    return brz_structure_get_state_sized(world, structure, state, sizeof *state);
}

typedef enum brz_shard_phase {
    BRZ_SHARD_WAITING = 0, /* for a set-up */
    BRZ_SHARD_STANDING = 1,
    BRZ_SHARD_CLUSTERED = 2,
    BRZ_SHARD_LOOSE = 3,    /* activated, or broken */
    BRZ_SHARD_LEFT_OUT = 4, /* by the set-up */
    BRZ_SHARD_GONE = 5      /* destroyed or removed; the others keep their indices */
} brz_shard_phase;

typedef struct brz_shard_state {
    brz_rigid rigid; /* null once it is gone */
    brz_body body;   /* the compound that it rides in, or else its own */
    brz_shard_phase phase;
    uint32_t bond_count; /* that are whole */
} brz_shard_state;

/* Shards are numbered in the order in which they were made or added. */
BRZ_API brz_status brz_structure_get_shard_sized(brz_world *world, brz_structure structure,
                                                 uint32_t index, brz_shard_state *state,
                                                 size_t size);
static inline brz_status brz_structure_get_shard(brz_world *world, brz_structure structure,
                                                 uint32_t index, brz_shard_state *state) {
    return brz_structure_get_shard_sized(world, structure, index, state, sizeof *state);
}

typedef enum brz_bond_condition {
    BRZ_BOND_WHOLE = 0,
    BRZ_BOND_CRACKED = 1, /* it carries compression and friction only */
    BRZ_BOND_YIELDED = 2, /* it carries its plastic load */
    BRZ_BOND_HINGED = 3,  /* it is broken, but its shards still hang together */
    BRZ_BOND_PARTED = 4
} brz_bond_condition;

/* Vectors are in the world, and move with the first shard. */
typedef struct brz_bond_state {
    brz_dvec3 centre;
    brz_dvec3 normal;       /* from the first shard to the second */
    uint32_t first, second; /* shards */
    float area;             /* m^2 */
    brz_bool is_broken;
    /* With stress, for a standing bond, from the solver's last answer: */

    brz_dvec3 force;  /* N that the second shard puts on the first */
    brz_dvec3 moment; /* N m, the same, about the centre */
    float load;       /* as a share of what breaks it */
    uint32_t reserved;
    brz_bond_condition condition;
    float strengthening; /* 1, or the factor by which sound_margin has raised its strength */
} brz_bond_state;

BRZ_API brz_status brz_structure_get_bond_sized(brz_world *world, brz_structure structure,
                                                uint32_t index, brz_bond_state *state, size_t size);
static inline brz_status brz_structure_get_bond(brz_world *world, brz_structure structure,
                                                uint32_t index, brz_bond_state *state) {
    return brz_structure_get_bond_sized(world, structure, index, state, sizeof *state);
}

/* What to draw. Combine them with |. */
#define BRZ_DRAW_BOUNDS 1U  /* a box about each compound */
#define BRZ_DRAW_NODES 2U   /* a cross at each shard's centre */
#define BRZ_DRAW_BONDS 4U   /* a line between the centres of bonded shards */
#define BRZ_DRAW_ANCHORS 8U /* a box about each unyielding shard */
#define BRZ_DRAW_LOAD 16U   /* bonds under stress: blue at no load, red at the limit */
#define BRZ_DRAW_BARS 32U   /* at broken bonds, where the materials have a bar_spacing */

/* Draws all structures now. */
BRZ_API brz_status brz_world_draw_structures(brz_world *world, uint32_t flags, brz_line_fn *line,
                                             void *user);
/* What the host's btIDebugDraw gets of this structure in each debugDrawWorld() [nothing]. */
BRZ_API brz_status brz_structure_set_debug_draw(brz_world *world, brz_structure structure,
                                                uint32_t flags);

#endif
