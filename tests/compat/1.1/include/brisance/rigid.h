/* Rigid: a body that can be activated, damaged, broken, sliced, faded and reset. */
#ifndef BRISANCE_RIGID_H
#define BRISANCE_RIGID_H

#include <brisance/fracture.h>
#include <brisance/model.h>
#include <brisance/stress.h>

typedef enum brz_initialization {
    BRZ_INITIALIZATION_AT_ONCE = 0,
    BRZ_INITIALIZATION_NEXT_STEP = 1,
    BRZ_INITIALIZATION_BY_CALL = 2
} brz_initialization;

typedef enum brz_simulation {
    BRZ_SIMULATION_AUTO = 0, /* dynamic, or whatever an adopted body is */
    BRZ_SIMULATION_DYNAMIC = 1,
    BRZ_SIMULATION_SLEEPING = 2,  /* hangs until it is touched */
    BRZ_SIMULATION_INACTIVE = 3,  /* hangs, and can be pushed aside, until it is activated */
    BRZ_SIMULATION_KINEMATIC = 4, /* follows brz_rigid_set_pose() until it is activated */
    BRZ_SIMULATION_STATIC = 5
} brz_simulation;

/* A connected cluster is made from a mesh root: see structure.h. */
typedef enum brz_object {
    BRZ_OBJECT_MESH = 0,          /* `mesh`, or the merged meshes under `node`, or `body`'s shape */
    BRZ_OBJECT_MESH_ROOT = 1,     /* each mesh under `node` becomes a Rigid with this def */
    BRZ_OBJECT_SKINNED_MESH = 2,  /* all of `model`, in the pose of its joints */
    BRZ_OBJECT_NESTED_CLUSTER = 3 /* the tree under `node`, as one body that comes apart */
} brz_object;

typedef enum brz_mass_source {
    BRZ_MASS_AUTO = 0, /* by density, unless an adopted body has a mass */
    BRZ_MASS_BY_DENSITY = 1,
    BRZ_MASS_GIVEN = 2
} brz_mass_source;

typedef enum brz_collider {
    BRZ_COLLIDER_MESH = 0, /* one hull, or several where the mesh is concave */
    BRZ_COLLIDER_BOX = 1,
    BRZ_COLLIDER_SPHERE = 2,
    BRZ_COLLIDER_NONE = 3,
    BRZ_COLLIDER_TRIANGLES = 4 /* the real mesh, while static or kinematic */
} brz_collider;

typedef enum brz_demolition {
    BRZ_DEMOLITION_NONE = 0,
    BRZ_DEMOLITION_RUNTIME = 1,     /* pieces are made at the impact */
    BRZ_DEMOLITION_PRECACHE = 2,    /* their meshes are made at initialization */
    BRZ_DEMOLITION_PREFRAGMENT = 3, /* and their bodies too */
    BRZ_DEMOLITION_REFERENCE = 4,   /* a prepared model takes its place */
    BRZ_DEMOLITION_LOCAL = 5        /* only what is hit breaks out; see local.h */
} brz_demolition;

/* When the mesh is repaired into a solid. */
typedef enum brz_mesh_input {
    BRZ_MESH_INPUT_AT_INITIALIZATION = 0,
    BRZ_MESH_INPUT_AT_CREATION = 1,
    BRZ_MESH_INPUT_AT_DEMOLITION = 2 /* only if neither mass nor collider comes from the solid */
} brz_mesh_input;

/* Spreads the making of pieces over several substeps; the Rigid breaks when they are ready. */
typedef enum brz_caching {
    BRZ_CACHING_OFF = 0,
    BRZ_CACHING_BY_STEPS = 1,
    BRZ_CACHING_BY_PIECES = 2
} brz_caching;

typedef enum brz_fade {
    BRZ_FADE_NONE = 0,
    BRZ_FADE_EXCLUDE = 1, /* leaves the simulation and stays visible */
    BRZ_FADE_MOVE_DOWN = 2,
    BRZ_FADE_SCALE_DOWN = 3,
    BRZ_FADE_DESTROY = 4
} brz_fade;

/* The shells of a mesh that are mostly drawn with one render material are made of `material`. They
 * have its density, and break as brz_material_get_fracture_def() says, into pieces of it. */
typedef struct brz_material_mapping {
    brz_material material;
    uint32_t render_material;
    uint32_t inner_material; /* of their cut faces, or BRZ_MATERIAL_KEEP */
} brz_material_mapping;

/* A size is the diagonal of a thing's local bounds, in metres. Numbers are 0 or more unless the
 * comment says otherwise. */
typedef struct brz_rigid_def {
    brz_stamp stamp;
    brz_body body;         /* a body to adopt; it keeps its shape and pose [none: we make one] */
    brz_mesh mesh;         /* in the frame of `pose`, or of the adopted body [none] */
    brz_model model;       /* in place of a mesh, in the same frame [none] */
    brz_material material; /* [the adopted body's, or else concrete] */
    brz_material contact_material; /* overrides friction and restitution only [none] */
    /* Amount, pattern, seed, contact bias and the rest. Its scale and impact are set by the Rigid,
     * and its sites and planes are in the scaled mesh's frame. [null: the defaults] */
    const brz_fracture_def *fracture;
    const brz_model *references; /* one is picked by the seed; a null handle is empty [none] */
    void *user_data;             /* pieces inherit it [null] */
    uint64_t key;                /* names it in snapshots [0: its place in the order of creation] */
    brz_pose pose;               /* [identity] */
    brz_dvec3 velocity;          /* at the start, m/s [0] */
    brz_dvec3 angular_velocity;  /* rad/s [0] */
    brz_vec3 scale;              /* negative mirrors; no component is 0 [1, 1, 1] */
    uint32_t node;               /* of `model` [BRZ_NODE_NONE: all of it] */
    uint32_t reference_count;    /* [0] */

    brz_initialization initialization; /* [AT_ONCE] */
    brz_simulation simulation;         /* [AUTO] */
    brz_object object;                 /* [MESH] */
    brz_mass_source mass_source;       /* [AUTO] */
    float mass;                        /* kg, for BRZ_MASS_GIVEN; of each child of a root [0] */
    brz_collider collider;             /* [MESH] */
    uint32_t group, mask;              /* Bullet's filter [0, 0: Bullet's choice, or the body's] */
    brz_bool use_gravity;              /* [1] */
    float dampening;                   /* times the velocity that pieces inherit, 0 to 10 [1] */

    /* What activates an inactive or kinematic Rigid. 0 is off. */
    float activation_velocity;         /* m/s [0] */
    float activation_offset;           /* m from where it started [0] */
    float activation_damage;           /* needs use_damage [0] */
    brz_bool activate_by_activator;    /* [0] */
    brz_bool activate_by_impact;       /* of a gun or a bomb [0] */
    brz_bool activate_by_connectivity; /* [0] */
    brz_bool unyielding;               /* anchors a structure, and is never activated [0] */
    brz_bool activatable;              /* unless this is on [0] */

    brz_demolition demolition;         /* [NONE] */
    float solidity;                    /* times the break speed and the toughness [1] */
    uint32_t depth;                    /* generations that may break; 0 is unlimited [1] */
    float safe_time;                   /* s before a new piece can break [0.2] */
    float min_size;                    /* a smaller Rigid does not break [0.1] */
    brz_bool only_when_visible;        /* see brz_world_set_visibility_test() [0] */
    brz_bool slice_by_blade;           /* [0] */
    brz_bool reference_adds_rigid;     /* off: a reference's pieces are only drawn [1] */
    brz_bool reference_inherits_scale; /* [1] */

    float amount_variation;      /* up to this share more pieces, 0 to 1 [0] */
    float depth_fade;            /* times the amount for each generation, 0 to 1 [0.5] */
    brz_mesh_input mesh_input;   /* [AT_INITIALIZATION] */
    brz_collider piece_collider; /* for pieces under piece_collider_size; not TRIANGLES [MESH] */
    float piece_collider_size;   /* [0: for all pieces] */
    uint32_t piece_group, piece_mask; /* [0, 0: the parent's] */
    brz_caching caching;              /* for runtime demolition [OFF] */
    uint32_t caching_count;           /* substeps, or pieces a substep; 1 or more [3] */
    brz_bool skip_first_demolition;   /* the first hit only prepares the pieces [0] */
    brz_bool reuse_pieces;            /* after a reset it breaks into the same pieces [0] */

    brz_bool use_damage;     /* [0] */
    float max_damage;        /* it is demolished at this damage; more than 0 [100] */
    brz_bool collect_damage; /* a collision adds its approach speed [0] */
    float damage_multiplier; /* times that speed [1] */

    brz_fade fade;            /* of its pieces [NONE] */
    float lifetime;           /* s before they fade [7] */
    float lifetime_variation; /* up to so many seconds more [3] */
    float fade_time;          /* s that sinking or shrinking takes [5] */
    float fade_size;          /* larger pieces never fade [0: off] */

    const brz_material_mapping *mappings; /* other shells have `material` and `fracture` [none] */
    uint32_t mapping_count;               /* up to 256 [0] */
    uint32_t reserved;

    /* It also breaks under a steady load, and if it is local under its own weight. Needs a
     * demolition [null: no stress] */
    const brz_stress_def *stress;
} brz_rigid_def;

BRZ_API void brz_rigid_def_init(brz_rigid_def *def, size_t size);
static inline brz_rigid_def brz_rigid_def_default(void) {
    brz_rigid_def def;
    brz_rigid_def_init(&def, sizeof def);
    return def;
}

BRZ_API brz_status brz_rigid_create(brz_world *world, const brz_rigid_def *def, brz_rigid *rigid);
/* Replaces the def of a Rigid that is not initialized yet. */
BRZ_API brz_status brz_rigid_set_def(brz_world *world, brz_rigid rigid, const brz_rigid_def *def);
BRZ_API brz_status brz_rigid_initialize(brz_world *world, brz_rigid rigid);
/* A root takes its children with it; pieces stay. An adopted body is left to the host, in the
 * world unless it was demolished. */
BRZ_API brz_status brz_rigid_destroy(brz_world *world, brz_rigid rigid);

typedef enum brz_rigid_phase {
    BRZ_RIGID_INERT = 0, /* not initialized */
    BRZ_RIGID_WHOLE = 1,
    BRZ_RIGID_BREAKING = 2, /* waits for its turn, or for cached pieces */
    BRZ_RIGID_BROKEN = 3,
    BRZ_RIGID_FADING = 4,
    BRZ_RIGID_EXCLUDED = 5, /* drawn, not simulated */
    BRZ_RIGID_GONE = 6      /* faded away; a reset brings it back */
} brz_rigid_phase;

typedef struct brz_rigid_state {
    uint64_t id;       /* the same in every run; a piece's follows from its parent's */
    brz_rigid parent;  /* null if there is none, or it was destroyed */
    brz_rigid root;    /* the first ancestor, or itself; null if that was destroyed */
    brz_body body;     /* its own; null while it has none, as in a standing structure */
    brz_visual visual; /* null while it is not drawn */
    void *user_data;
    const char *name;           /* of its model's node, or "" */
    brz_pose pose;              /* of its mesh */
    brz_dvec3 centre;           /* of mass, in the world */
    double mass;                /* kg, also while it is static */
    double volume;              /* m^3; 0 until its mesh has been made solid */
    brz_dvec3 velocity;         /* of the centre, m/s */
    brz_dvec3 angular_velocity; /* rad/s */
    float size;                 /* m */
    float damage;
    brz_rigid_phase phase;
    brz_simulation simulation; /* as it is now; never AUTO once initialized */
    uint32_t generation;       /* demolitions between it and a Rigid that the user made */
    uint32_t child_count;      /* pieces that remain, or a root's children */
    brz_bool is_unyielding;
    brz_bool is_prepared; /* its pieces are made, and wait for a demolition */
} brz_rigid_state;

BRZ_API brz_status brz_rigid_get_state_sized(brz_world *world, brz_rigid rigid,
                                             brz_rigid_state *state, size_t size);
static inline brz_status brz_rigid_get_state(brz_world *world, brz_rigid rigid,
                                             brz_rigid_state *state) {
    return brz_rigid_get_state_sized(world, rigid, state, sizeof *state);
}

BRZ_API brz_status brz_rigid_get_child(brz_world *world, brz_rigid rigid, uint32_t index,
                                       brz_rigid *child);
/* Null if the body is no Rigid's. */
BRZ_API brz_status brz_body_get_rigid(brz_world *world, brz_body body, brz_rigid *rigid);

BRZ_API uint32_t brz_world_rigid_count(const brz_world *world);
/* Null past the end. */
BRZ_API brz_rigid brz_world_rigid_at(const brz_world *world, uint32_t index);

/* Moves its mesh to `pose`. A kinematic Rigid pushes what is in its way. */
BRZ_API brz_status brz_rigid_set_pose(brz_world *world, brz_rigid rigid, brz_pose pose);

/* Poses a skinned Rigid from joint matrices, as brz_model_sample_clip() writes them, or from a
 * clip. The skin's velocity comes from the last two poses. */
BRZ_API brz_status brz_rigid_set_joints(brz_world *world, brz_rigid rigid, const float *matrices,
                                        uint32_t count);
BRZ_API brz_status brz_rigid_set_clip(brz_world *world, brz_rigid rigid, uint32_t clip,
                                      double time);

/* On a root, these four reach each child that they can. */
BRZ_API brz_status brz_rigid_activate(brz_world *world, brz_rigid rigid);
/* `point` is in the world, and may be null. BRZ_ERROR_LIMIT names the limit that stopped it. */
BRZ_API brz_status brz_rigid_demolish(brz_world *world, brz_rigid rigid, const brz_dvec3 *point);
/* Cuts it along planes in the world. */
BRZ_API brz_status brz_rigid_slice(brz_world *world, brz_rigid rigid, const brz_plane *planes,
                                   uint32_t count);
/* `demolished` may be null. */
BRZ_API brz_status brz_rigid_apply_damage(brz_world *world, brz_rigid rigid, float amount,
                                          brz_dvec3 point, brz_bool *demolished);

/* What a reset leaves as it is. Combine them with |. */
#define BRZ_RESET_ALL 0U
#define BRZ_RESET_KEEP_POSE 1U
#define BRZ_RESET_KEEP_DAMAGE 2U
#define BRZ_RESET_KEEP_BONDS 4U

/* Puts it back as it was initialized, and removes its pieces. Not for a piece. */
BRZ_API brz_status brz_rigid_reset(brz_world *world, brz_rigid rigid, uint32_t keep);

#endif
