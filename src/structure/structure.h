/* A structure: shards, their bond graph, and the compounds that carry them.
 *
 * Whatever breaks a bond or takes a shard away only changes the graph. brz_settle_structure() then
 * makes the bodies follow: each island that changed stays if it is anchored, and otherwise becomes
 * a cluster or loose shards. Shard i is node i. */
#ifndef BRZ_STRUCTURE_STRUCTURE_H
#define BRZ_STRUCTURE_STRUCTURE_H

#include "base/def.h"
#include "graph/stress.h"
#include "physics/query.h"
#include "rigid/rigid.h"
#include "stage/gate.h"

#include <brisance/structure.h>

typedef struct Structure Structure;
typedef struct Backlog Backlog;
typedef struct BatchPlan BatchPlan;
typedef struct Carrier Carrier;
typedef struct Loading Loading;

enum { SHARD_PHASE_COUNT = BRZ_SHARD_GONE + 1 };

typedef struct Shard {
    Rigid *rigid;     /* null once it is gone */
    Carrier *carrier; /* null while it has its own body, or none */
    /* Its mesh and its centre of mass in the structure's frame, as of the set-up. */
    brz_vec3 position;
    brz_quat rotation;
    brz_vec3 centre;
    uint32_t next_leaving; /* in its last carrier's list */
    uint32_t label;        /* NO_INDEX, but for a moment while a cluster breaks */
    uint32_t cluster_def;
    uint8_t phase;    /* brz_shard_phase */
    bool was_bonded;  /* the last set-up took it in */
    bool is_regained; /* a reset has put it back, and the bonds are still to follow */
    bool is_crumbled; /* an impact has broken it off, and the bodies are still to follow */
    bool is_sturdy;   /* it is in a small cluster that does not break again */
} Shard;

/* What a cluster with stress has had to bear. */
typedef struct ClusterLoad {
    Screw
        stopping; /* this substep's impulses from what is at rest, in the world about its centre */
    double judged_force, judged_share, judged_at; /* N, of its strength, and s: at the last look */
    bool is_pressed;                              /* in this substep */
} ClusterLoad;

/* A compound whose parts are shards, tagged with their indices. */
struct Carrier {
    Structure *structure;
    Body *body; /* null if the user destroyed it */
    uint32_t slot;
    uint32_t shard_count;
    uint32_t first_leaving; /* shards that have left, and whose parts are still there */
    Carrier *next_stale;
    bool is_stale; /* it has such parts, or no shards at all */
    Pose place;    /* in the structure's frame, for one that stands on moving ground */

    bool is_cluster;
    bool is_demolishable;
    uint32_t first_shard;
    double volume, size;
    double first_size; /* of the cluster that it comes from, before that first broke */
    double born;       /* s */
    ClusterLoad load;
};

/* A contact that breaks a cluster in this substep. Bodies may go before it is dealt with. */
typedef struct Strike {
    Contact contact;
    brz_body carrier, other;
    brz_cause cause;
    double energy; /* J that breaking takes */
} Strike;

typedef struct TimedCollapse {
    brz_collapse_def def;
    double start_time;
    uint32_t next_step;
    bool is_running;
} TimedCollapse;

typedef struct Range {
    float low, high;
} Range;

/* The body that the anchors follow, as of the last substep. */
typedef struct Ground {
    Pose pose;
    Velocity velocity, acceleration;
    bool is_bound, has_moved;
} Ground;

typedef struct Structures {
    Stage *stage;
    ARRAY(Structure *) all; /* oldest first */
    FoundList found;
} Structures;

struct Structure {
    RigidHolder holder; /* first, so that a holder is its structure */
    Structures *owner;
    Stage *stage;
    uint64_t handle, id;
    brz_structure_def def; /* without its pointers */
    brz_stress_def stress_def;
    brz_rigid root;
    PieceSet *pieces; /* for their bonds, until the first set-up */

    ARRAY(Shard) shards;
    ARRAY(brz_cluster_def) cluster_defs;
    ARRAY(brz_zone_def) zones;
    ARRAY(Carrier *) carriers;
    Carrier *first_stale;
    ARRAY(Strike) strikes;
    ARRAY(Body *) made; /* by the settling in hand, or the last */
    uint32_t counts[SHARD_PHASE_COUNT];
    uint32_t made_count; /* the first shards are those that it made */

    Graph graph; /* empty until the set-up */
    Pose frame;
    Ground ground;
    Range areas, sizes;
    double size;           /* m, of all that the set-up took in */
    uint32_t bonded_count; /* shards that the set-up took in, or found loose already */
    Loading *loading;      /* null without stress */
    TimedCollapse collapse;
    uint64_t breaks;       /* of clusters so far, which seeds the next */
    Backlog *backlog;      /* null while nothing waits for the budget */
    BatchPlan *batch_plan; /* null without batches */
    uint64_t batches_made;
    uint32_t debug_draw;
    uint32_t reset_keeps; /* what the reset in hand leaves as it is */

    bool is_set_up;
    bool wants_set_up; /* at the next step */
    bool is_stale, has_warned;
    bool has_checked_footing;
    bool has_regained, is_resetting;
    bool is_unsettled; /* memory ran out while it settled in this substep */
    bool has_homeless; /* some shard that should ride in a compound has no body at all */
};

static inline Context *context_of_structure(const Structure *structure) {
    return structure->stage->context;
}

static inline const brz_rigid_def *def_of_shard(const Shard *shard) {
    return &shard->rigid->settings->def;
}

static inline bool is_bonded(const Shard *shard) {
    return shard->phase == BRZ_SHARD_STANDING || shard->phase == BRZ_SHARD_CLUSTERED;
}

static inline Pose local_pose_of(const Shard *shard) {
    return pose_widen((brz_pose){v3_widen(shard->position), shard->rotation});
}

static inline brz_event event_of_structure(const Structure *structure, brz_event_kind kind,
                                           brz_cause cause) {
    return (brz_event){.kind = kind,
                       .cause = cause,
                       .id = structure->id,
                       .user_data = structure->def.user_data,
                       .structure = {structure->handle}};
}

/* A command that names shards. */
static inline Command command_on_shards(const Structure *structure, CommandKind kind,
                                        brz_cause cause, const uint32_t *shards, uint32_t count) {
    return (Command){
        .kind = kind, .cause = cause, .id = structure->id, .indices = shards, .index_count = count};
}

/* defs.c */

extern const DefType brz_structure_def_type, brz_cluster_def_type, brz_zone_def_type,
    brz_collapse_def_type;

/* Lifetime and the step: structure.c */

extern const HandleKind brz_structure_handle_kind;
extern const Component brz_structures_component;

/* The defs have been checked, but for def->shards. */
brz_status brz_create_structure(Structures *structures, const brz_structure_def *def,
                                const brz_cluster_def *cluster, const brz_stress_def *stress,
                                Structure **structure);
void brz_destroy_structure(Structure *structure);
void brz_warn_of_structure(const Structure *structure, brz_status status);

/* Members: shards.c */

extern const RigidHolder brz_structure_holder;

/* `cluster` has been checked, or is null for the structure's. */
brz_status brz_add_shards(Structure *structure, Rigid *rigid, const brz_cluster_def *cluster);
brz_status brz_remove_shards(Structure *structure, Rigid *rigid);
void brz_set_shard_phase(Structure *structure, uint32_t index, brz_shard_phase phase);
/* Breaks a bond and sends the event. */
void brz_sever_bond(Structure *structure, uint32_t bond, brz_cause cause);
void brz_sever_shard(Structure *structure, uint32_t index, brz_cause cause);
/* Takes a shard out of its cluster and gives it its own body. */
brz_status brz_loosen_shard(Structure *structure, uint32_t index, brz_cause cause);
/* For a body that an impact has just broken off a cluster, with this shard in it. */
void brz_dampen_shard(Structure *structure, uint32_t index);
void brz_announce_activation(const Structure *structure, uint32_t index, brz_cause cause);
/* Gives a shard that has no body of its own one, or changes nothing. It keeps its bonds. */
brz_status brz_unstow_shard(Structure *structure, uint32_t index, brz_simulation simulation);
/* The same for any shard, with the type that it has now. */
brz_status brz_embody_shard(Structure *structure, uint32_t index);
/* Where the structure's frame is, as seen by a shard that may have moved. */
Pose brz_frame_at_shard(const Structure *structure, uint32_t index);
Vec3 brz_centre_of_shard(const Structure *structure, uint32_t index);
/* Of its centre; for one that has had no body since it was made or reset, what its def says. */
Velocity brz_velocity_of_shard(const Shard *shard);

/* Compounds: carrier.c */

/* Puts each shard that stands, or waits with no body, in a static compound if it is in none. */
brz_status brz_house_standing(Structure *structure, Arena *arena);
/* Makes one dynamic body of the shards, with the momentum that they have together. */
brz_status brz_house_cluster(Structure *structure, Arena *arena, const uint32_t *shards,
                             uint32_t count);
/* The shard's part stays in the compound until the carriers are tidied. */
void brz_leave_carrier(Structure *structure, uint32_t index);
/* Takes out the parts of shards that left. With `destroy_empty`, also ends the carriers that have
 * none left, and gives their joints to the nearest of structure->made. */
void brz_tidy_carriers(Structure *structure, bool destroy_empty);
/* Ends the shards of the fallen clusters that have left the world's bounds. */
void brz_remove_stray_clusters(Structure *structure);
void brz_forget_carrier_body(Carrier *carrier);

/* refit.c: true if the shards, which are an island, stay in the cluster that they are in. */
bool brz_refit_cluster(Structure *structure, const uint32_t *shards, uint32_t count);

/* joints.c */

/* Moves all joints on `from`, which lies at `pose`, to the nearest of the recipients. */
void brz_pass_joints(Structure *structure, Body *from, Pose pose, Body *const *recipients,
                     uint32_t count);
/* Call it before the shards leave their carriers. With no recipient, the joints of the one shard go
 * to its pieces, or are dropped. */
void brz_take_joints_along(Structure *structure, const uint32_t *shards, uint32_t count,
                           Body *recipient);

/* ground.c */

/* Ties the frame and the compounds, as they lie now, to def.ground. */
void brz_bind_to_ground(Structure *structure);
/* Keeps a standing compound from pushing the body that carries it. */
brz_status brz_pass_through_ground(Structure *structure, Body *standing);
void brz_follow_ground(Structure *structure, double time_step);
/* In the structure's frame. */
Field brz_field_of_structure(const Structure *structure);

/* holes.c: RigidHolder.reshaped */
void brz_refit_shard(RigidHolder *holder, Rigid *rigid, Box removed, brz_cause cause);

/* settle.c */

brz_status brz_settle_structure(Structure *structure);
/* With `keeps_groups`, as under a budget, a large group that should fall as loose shards falls as a
 * cluster, and comes apart later. */
brz_status brz_settle_with(Structure *structure, bool keeps_groups);

/* set_up.c, reset.c and zone.c */

brz_status brz_set_up_structure(Structure *structure);
brz_status brz_clear_structure(Structure *structure);
/* Makes a graph, with its loading if the structure has stress. */
brz_status brz_prepare_graph(Structure *structure, uint32_t node_count, const Bond *bonds,
                             uint32_t bond_count, Graph *graph, Loading **loading);
/* Takes both over, and gives the nodes what the shards' phases say. Settle afterwards. */
void brz_install_graph(Structure *structure, const Graph *graph, Loading *loading);
/* Whether its mesh has this pose, but for rounding. */
bool brz_is_at(const Rigid *rigid, Pose pose);
/* Fails with what to do about it unless the bonds can be used. */
brz_status brz_check_bonds(const Structure *structure);
/* The same, after the set-up that the next step would make. */
brz_status brz_require_bonds(Structure *structure);
brz_status brz_reset_structure(Structure *structure, uint32_t keep);
/* Brings back the bonds of the shards that were reset. */
brz_status brz_finish_reset(Structure *structure);
brz_status brz_add_zone(Structure *structure, const brz_zone_def *zone);
/* The latest one that the shard overlaps, or null. */
const brz_zone_def *brz_find_zone(const Structure *structure, const Rigid *rigid);
void brz_apply_zone(const brz_zone_def *zone, Rigid *rigid);

/* What happens to compounds: impact.c and crumble.c */

const BodyRole *brz_role_of_carrier(const Structure *structure, bool is_cluster);
/* For a shard in a compound. Tidy the carriers afterwards. */
brz_status brz_hit_shard(Structure *structure, uint32_t index, const Hit *hit);
/* Frees what lies within the demolition distance of event.point, from the cluster or the standing
 * part that `seed` is in, and sends the event. The islands must be up to date. */
brz_status brz_crumble(Structure *structure, uint32_t seed, brz_event event);
brz_status brz_demolish_structure(Structure *structure, Vec3 point);

/* collapse.c */

/* `level` is a threshold, or with `is_share` a share of the range. */
brz_status brz_collapse_structure(Structure *structure, brz_collapse_kind kind, double level,
                                  bool is_share, uint64_t seed);
void brz_advance_collapse(Structure *structure);

/* draw.c and bars.c */

Box brz_bounds_of_structure(const Structure *structure);
void brz_draw_structure(const Structure *structure, uint32_t flags, brz_line_fn *line, void *user);
void brz_draw_bars(const Structure *structure, brz_line_fn *line, void *user);

#endif
