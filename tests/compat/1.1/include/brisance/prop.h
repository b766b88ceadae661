/* Props: things that an artist has broken beforehand. A prop is alive until it has taken more
 * damage than its health. Then its pieces appear, its remains take its place, and it may explode.
 * The names and properties of a model's nodes say which is which: see docs/props.md. */
#ifndef BRISANCE_PROP_H
#define BRISANCE_PROP_H

#include <brisance/body.h>
#include <brisance/model.h>
#include <brisance/rigid.h>

/* Numbers are 0 or more. Props made from the same models share all that is worked out from them. */
typedef struct brz_prop_def {
    brz_stamp stamp;
    brz_model model; /* required: the whole prop, or only what is alive */
    /* More remains and pieces, in the same coordinates: a dead model, or one a piece [none] */
    const brz_model *dead_models;
    brz_material material; /* for nodes that name no other [concrete] */
    /* How entities break and fade, and their filter. The prop sets their geometry, pose, mass and
     * material, and their user data if this has none. [null: the defaults] */
    const brz_rigid_def *entity;
    const char *effect;        /* the name of an effect that is sent when it dies [none] */
    void *user_data;           /* [null] */
    uint64_t key;              /* names it in snapshots [0: its place in the order of creation] */
    uint64_t seed;             /* with its id, decides all that is random [0] */
    brz_pose pose;             /* of the model's origin [identity] */
    uint32_t dead_model_count; /* up to 100,000 [0] */
    float scale;               /* more than 0; masses grow with its cube [1] */
    brz_motion motion;         /* of the prop and its remains [BRZ_MOTION_DYNAMIC] */
    float mass;                /* kg, in place of the model's own [0: the model's] */
    uint32_t group, mask;      /* Bullet's filter, for all its bodies [0, 0: Bullet's choice] */

    float health;           /* [100] */
    float threshold;        /* damage, once multiplied, counts only if it is more than this [0] */
    float call_multiplier;  /* for each kind of damage; 0 is immune [1] */
    float gun_multiplier;   /* [1] */
    float bomb_multiplier;  /* other props' explosions too [1] */
    float blade_multiplier; /* [1] */
    /* A collision's damage is its energy for each kilogram of the prop, J/kg: about 10 for each
     * metre that the prop falls [1] */
    float collision_multiplier;

    brz_bool all_entities;    /* a piece with no `entity` property is one, not a particle [0] */
    float lifetime;           /* s for which particles last [10] */
    float outward_impulse;    /* N s away from the centre, shared among the pieces [0] */
    brz_bool surface_effects; /* send the materials' destroy and breakage effects [1] */

    float explosion_radius;       /* m; nothing farther is reached [0: it does not explode] */
    float explosion_inner_radius; /* m; full strength within it, falling in a line beyond [0] */
    float explosion_damage;       /* [200] */
    float explosion_impulse;      /* N s for each square metre that a body shows [500] */
    float explosion_delay;        /* s after death; it waits at least for the next substep [0] */
} brz_prop_def;

BRZ_API void brz_prop_def_init(brz_prop_def *def, size_t size);
static inline brz_prop_def brz_prop_def_default(void) {
    brz_prop_def def;
    brz_prop_def_init(&def, sizeof def);
    return def;
}

/* A fault that the model check calls an error stops this with BRZ_ERROR_FORMAT. Faults in names,
 * properties and colliders are sent as warning events, for the first prop of a model. */
BRZ_API brz_status brz_prop_create(brz_world *world, const brz_prop_def *def, brz_prop *prop);
/* Its remains and particles go with it. Its entities stay, as Rigids of their own. */
BRZ_API brz_status brz_prop_destroy(brz_world *world, brz_prop prop);

typedef struct brz_prop_state {
    uint64_t id;       /* the same in every run */
    brz_body body;     /* null while it is dead */
    brz_visual visual; /* the same */
    void *user_data;
    brz_pose pose; /* of the model's origin; once dead, where it died */
    double mass;   /* kg, alive */
    float damage;
    brz_bool is_dead;
    uint32_t piece_count; /* remains and pieces that its death made, gone or not */
    uint32_t grab_count;
} brz_prop_state;

BRZ_API brz_status brz_prop_get_state_sized(brz_world *world, brz_prop prop, brz_prop_state *state,
                                            size_t size);
static inline brz_status brz_prop_get_state(brz_world *world, brz_prop prop,
                                            brz_prop_state *state) {
    return brz_prop_get_state_sized(world, prop, state, sizeof *state);
}

typedef enum brz_prop_role {
    BRZ_PROP_UNUSED = 0, /* a group, a bone, an empty node or a sliver */
    BRZ_PROP_MAIN = 1,
    BRZ_PROP_REMAIN = 2,
    BRZ_PROP_ENTITY = 3,   /* a piece that is a lasting Rigid */
    BRZ_PROP_PARTICLE = 4, /* a piece that pushes nothing, and goes after its lifetime */
    BRZ_PROP_COLLIDER = 5,
    BRZ_PROP_LOD = 6,
    BRZ_PROP_GRAB = 7
} brz_prop_role;

typedef struct brz_prop_piece {
    const char *name;  /* of its node */
    brz_body body;     /* null once it is gone */
    brz_visual visual; /* the same */
    brz_rigid rigid;   /* of an entity; else null */
    double mass;       /* kg */
    float scale;
    brz_prop_role role; /* remain, entity or particle */
} brz_prop_piece;

BRZ_API brz_status brz_prop_get_piece_sized(brz_world *world, brz_prop prop, uint32_t index,
                                            brz_prop_piece *piece, size_t size);
static inline brz_status brz_prop_get_piece(brz_world *world, brz_prop prop, uint32_t index,
                                            brz_prop_piece *piece) {
    return brz_prop_get_piece_sized(world, prop, index, piece, sizeof *piece);
}

/* The prop whose alive body, remain or particle this is, or null. */
BRZ_API brz_status brz_body_get_prop(brz_world *world, brz_body body, brz_prop *prop);

/* The impulse, N s, acts at `point` in the world, or is shared among the pieces if this kills.
 * Does nothing to a dead prop. `killed` may be null. */
BRZ_API brz_status brz_prop_apply_damage(brz_world *world, brz_prop prop, float amount,
                                         brz_dvec3 point, brz_dvec3 impulse, brz_bool *killed);
/* Whatever its health and multipliers. Does nothing to a dead prop. */
BRZ_API brz_status brz_prop_kill(brz_world *world, brz_prop prop);
/* Alive, unharmed and at rest where it was made. All its pieces go, and so does a lit fuse. */
BRZ_API brz_status brz_prop_reset(brz_world *world, brz_prop prop);

/* Moves the model's origin. A kinematic prop pushes what is in its way. */
BRZ_API brz_status brz_prop_set_pose(brz_world *world, brz_prop prop, brz_pose pose);
/* Poses a skinned character, from joint matrices as in model.h or from a clip. Its collider keeps
 * the pose of the model's own nodes. */
BRZ_API brz_status brz_prop_set_joints(brz_world *world, brz_prop prop, const float *matrices,
                                       uint32_t count);
BRZ_API brz_status brz_prop_set_clip(brz_world *world, brz_prop prop, uint32_t clip, double time);

/* A place where the prop, or one of its pieces, can be held. */
typedef struct brz_prop_grab {
    const char *name; /* of its node */
    brz_body body;    /* that it is on; null while that is not there or cannot be moved */
    brz_pose pose;    /* in the world, if there is a body */
    brz_bool is_two_handed;
    brz_bool is_held;
} brz_prop_grab;

BRZ_API brz_status brz_prop_get_grab_sized(brz_world *world, brz_prop prop, uint32_t index,
                                           brz_prop_grab *grab, size_t size);
static inline brz_status brz_prop_get_grab(brz_world *world, brz_prop prop, uint32_t index,
                                           brz_prop_grab *grab) {
    return brz_prop_get_grab_sized(world, prop, index, grab, sizeof *grab);
}

/* Puts a grab point at `hand` and holds it there. Call it again as the hand moves: what is held
 * pushes what is in its way. A particle does not age while it is held. */
BRZ_API brz_status brz_prop_pick_up(brz_world *world, brz_prop prop, uint32_t grab, brz_pose hand);
/* Lets go, at the velocity of the hand. */
BRZ_API brz_status brz_prop_drop(brz_world *world, brz_prop prop, uint32_t grab);
/* Lets go, at this velocity (m/s) and spin (rad/s). */
BRZ_API brz_status brz_prop_throw(brz_world *world, brz_prop prop, uint32_t grab,
                                  brz_dvec3 velocity, brz_dvec3 angular_velocity);

/* The model check: what each node is taken for, and what is wrong. It needs no physics. */

/* clang-format off */
typedef struct brz_prop_check { uint64_t bits; } brz_prop_check;
/* clang-format on */

typedef enum brz_prop_fault_kind {
    BRZ_PROP_FAULT_NO_MAIN = 0,
    BRZ_PROP_FAULT_NAME = 1, /* a near miss, a repeat, or a helper of no node */
    BRZ_PROP_FAULT_UNKNOWN_PROPERTY = 2,
    BRZ_PROP_FAULT_MALFORMED_PROPERTY = 3, /* an error */
    BRZ_PROP_FAULT_NO_COLLIDER = 4,
    BRZ_PROP_FAULT_OVERLAP = 5,
    BRZ_PROP_FAULT_MASS = 6,
    BRZ_PROP_FAULT_PIVOT = 7, /* a pivot, rotation or scale that was not reset */
    BRZ_PROP_FAULT_OUTSIDE = 8,
    BRZ_PROP_FAULT_UNKNOWN_BONE = 9,    /* an error */
    BRZ_PROP_FAULT_EMPTY = 10,          /* an empty node or a sliver, which is left out */
    BRZ_PROP_FAULT_UNKNOWN_SURFACE = 11 /* looked for only in a world with physics */
} brz_prop_fault_kind;

typedef struct brz_prop_check_state {
    uint32_t node_count; /* the model's, then those of each dead model */
    uint32_t fault_count;
    uint32_t error_count; /* faults that stop brz_prop_create() */
    uint32_t reserved;
} brz_prop_check_state;

/* Strings last as long as the check. */
typedef struct brz_prop_node {
    const char *name;
    brz_prop_role role;
    uint32_t owner;  /* the node that a collider, LOD or grab point is for, or BRZ_NODE_NONE */
    uint32_t copies; /* of a generic piece, or 0 */
    uint32_t bone;   /* the node at which a piece appears, or BRZ_NODE_NONE */
} brz_prop_node;

typedef struct brz_prop_fault {
    const char *message; /* names the node and the cause */
    const char *remedy;
    brz_prop_fault_kind kind;
    uint32_t node; /* or BRZ_NODE_NONE */
    brz_bool is_error;
    uint32_t reserved;
} brz_prop_fault;

/* Checks the def's model and dead models. */
BRZ_API brz_status brz_prop_check_create(brz_world *world, const brz_prop_def *def,
                                         brz_prop_check *check);
BRZ_API brz_status brz_prop_check_destroy(brz_world *world, brz_prop_check check);

BRZ_API brz_status brz_prop_check_get_state_sized(brz_world *world, brz_prop_check check,
                                                  brz_prop_check_state *state, size_t size);
static inline brz_status brz_prop_check_get_state(brz_world *world, brz_prop_check check,
                                                  brz_prop_check_state *state) {
    return brz_prop_check_get_state_sized(world, check, state, sizeof *state);
}

BRZ_API brz_status brz_prop_check_get_node_sized(brz_world *world, brz_prop_check check,
                                                 uint32_t index, brz_prop_node *node, size_t size);
static inline brz_status brz_prop_check_get_node(brz_world *world, brz_prop_check check,
                                                 uint32_t index, brz_prop_node *node) {
    return brz_prop_check_get_node_sized(world, check, index, node, sizeof *node);
}

BRZ_API brz_status brz_prop_check_get_fault_sized(brz_world *world, brz_prop_check check,
                                                  uint32_t index, brz_prop_fault *fault,
                                                  size_t size);
static inline brz_status brz_prop_check_get_fault(brz_world *world, brz_prop_check check,
                                                  uint32_t index, brz_prop_fault *fault) {
    return brz_prop_check_get_fault_sized(world, check, index, fault, sizeof *fault);
}

#endif
