/* A Rigid, and its place in the tree of Rigids. */
#ifndef BRZ_RIGID_RIGID_H
#define BRZ_RIGID_RIGID_H

#include "fracture/fracture.h"
#include "stage/visual.h"

#include <brisance/rigid.h>
#include <brisance/world.h>

typedef struct Model Model;
typedef struct Rigid Rigid;
typedef struct RigidExtras RigidExtras;
typedef struct RigidHolder RigidHolder;

/* A checked def with all that it points to. A Rigid shares it with its children and pieces. */
typedef struct RigidSettings {
    Stage *stage;
    brz_rigid_def def; /* its handles and pointers are replaced by the fields below */
    brz_fracture_def fracture;
    brz_stress_def stress;
    bool has_stress;
    Material *material;
    Material *contact_material; /* the material itself, unless one was given */
    Mesh *mesh;
    Model *model;
    Model **references; /* null for an empty one */
    /* For each of the def's mappings; see mixture.h. */
    struct RigidSettings **mapped;
    Substance *substances;
    uint32_t users;
} RigidSettings;

/* A structure or cluster, which carries its shards in compounds of its own. */
struct RigidHolder {
    /* The shard is being activated, broken, faded or destroyed, and loses its bonds. If it
     * is stowed, take its part out of the carrier; the carrier must last until this phase or call
     * ends, since the shard's pose and velocity are read from it right afterwards. The shard's
     * `holder` stays set, unless `is_destroyed`. */
    void (*lose)(RigidHolder *holder, Rigid *shard, brz_cause cause, bool is_destroyed);
    /* brz_reset_rigid() was called on the shard or its root. Called for each shard once it is
     * whole again, at its first pose, with no body: stow it or call brz_unstow_rigid(). */
    brz_status (*regain)(RigidHolder *holder, Rigid *shard, uint32_t keep);
    /* When that reset has ended, once or more. */
    brz_status (*regained)(RigidHolder *holder);
    /* Local damage has taken something out of the shard, within `removed`, a box in the world. */
    void (*reshaped)(RigidHolder *holder, Rigid *shard, Box removed, brz_cause cause);
    /* The user is about to move the shard: give it its own body. */
    brz_status (*move)(RigidHolder *holder, Rigid *shard);
};

/* Kept small: a structure has up to 100,000. */
struct Rigid {
    RigidSettings *settings;
    uint64_t handle;
    Visual visual; /* its id, mesh, scale and pose, also while it is not shown */
    Body *body;    /* its own, or null */
    Collider *collider;
    RigidExtras *extras; /* what few Rigids need; null until then */
    Rigid *parent;
    RigidHolder *holder;
    Pose home; /* of its mesh, when it was initialized */
    double volume;
    double own_mass;          /* kg; 0 if it weighs density times volume */
    double born;              /* s */
    brz_vec3 centre, moments; /* of a mass of 1 kg, in the scaled mesh's frame */
    brz_quat axes;            /* principal, in that frame */
    float mean_density;       /* kg/m^3 if its shells are of several materials; else 0 */
    float damage;
    uint32_t life_slot;    /* see life.h; it fades when that ends */
    uint32_t node;         /* of the model that it came from, or BRZ_NODE_NONE */
    uint32_t holder_index; /* the holder's to use */
    uint32_t slot, child_slot, watch_slot, piece_slot; /* in the lists that it is on */
    uint16_t generation;
    uint8_t phase;      /* brz_rigid_phase */
    uint8_t simulation; /* brz_simulation */
    uint8_t object;     /* brz_object */
    uint8_t demolition; /* brz_demolition; its holder may change it until a reset */
    bool is_piece;      /* made by a demolition, and freed when it is gone */
    bool is_unyielding, is_activatable;
    bool is_measured;    /* until then, volume and inertia are those of its bounds */
    bool is_unbreakable; /* a fracture failed, and is not tried again */
};

/* Geometry for a child of a Rigid. */
typedef struct RigidForm {
    Mesh *mesh;
    Collider *collider;         /* of the unscaled mesh, or null to fit one */
    const MassProperties *mass; /* of the unscaled mesh at density 1, or null to work it out */
    Pose pose;                  /* of the mesh, in the parent's frame */
    Vec3 scale;
    uint32_t node; /* or BRZ_NODE_NONE */
} RigidForm;

static inline Stage *stage_of(const Rigid *rigid) {
    return rigid->settings->stage;
}

static inline const brz_rigid_def *def_of(const Rigid *rigid) {
    return &rigid->settings->def;
}

static inline bool is_whole(const Rigid *rigid) {
    return rigid->phase == BRZ_RIGID_WHOLE || rigid->phase == BRZ_RIGID_BREAKING;
}

static inline bool is_root(const Rigid *rigid) {
    return rigid->object == BRZ_OBJECT_MESH_ROOT;
}

/* An event about the Rigid. */
static inline brz_event event_about(const Rigid *rigid, brz_event_kind kind, brz_cause cause) {
    return (brz_event){.kind = kind,
                       .cause = cause,
                       .id = rigid->visual.id,
                       .user_data = rigid->visual.user_data,
                       .rigid = {rigid->handle}};
}

extern const HandleKind brz_rigid_kind;

/* Null, with a BRZ_ERROR_HANDLE recorded. */
Rigid *brz_resolve_rigid(Stage *stage, brz_rigid handle, const char *argument);
uint32_t brz_count_children(const Rigid *rigid);
Rigid *brz_child_of(const Rigid *rigid, uint32_t index);

/* The model that its `node` belongs to, or null. */
Model *brz_model_of_rigid(const Rigid *rigid);

#endif
