/* Bodies and shapes in the engine, as the floors above see them.
 *
 * A body's frame is the engine's: its origin is the centre of mass and its axes are the principal
 * ones. Every call here is safe between steps and in the work that ends a substep. */
#ifndef BRZ_PHYSICS_BODY_H
#define BRZ_PHYSICS_BODY_H

#include "geometry/collider.h"
#include "geometry/mesh.h"

typedef struct Physics Physics;
typedef struct Material Material;
typedef struct Shape Shape;
typedef struct BodyRole BodyRole;

typedef enum ShapeKind {
    SHAPE_HULLS,
    SHAPE_BOX,
    SHAPE_SPHERE,
    SHAPE_TRIANGLES,
    SHAPE_CYLINDER, /* along y; scale.x is its radius and scale.y its height */
    SHAPE_CAPSULE,  /* the same, with the height between the centres of its ends */
    SHAPE_CONE,     /* the same */
    SHAPE_PLANE     /* solid below y = 0 */
} ShapeKind;

typedef struct ShapePart {
    ShapeKind kind;
    uint32_t tag; /* names the part in contacts, rays and overlaps */
    union {
        Collider *collider; /* SHAPE_HULLS */
        Mesh *mesh;         /* SHAPE_TRIANGLES, for bodies that are not dynamic */
    };
    Vec3 scale;         /* may mirror; for a box its half extents, for a sphere x is its radius */
    Pose pose;          /* in the body's frame */
    Material *material; /* null for the body's */
} ShapePart;

/* The outside of the shape, margin included, is the outside of the parts. */
brz_status brz_create_shape(Physics *physics, const ShapePart *parts, uint32_t count,
                            Shape **shape);
/* Shapes are shared by counting references. Safe on null. */
void brz_release_shape(Physics *physics, Shape *shape);
Shape *brz_retain_shape(Shape *shape);

typedef enum Motion { MOTION_DYNAMIC, MOTION_KINEMATIC, MOTION_STATIC } Motion;

typedef struct Velocity {
    Vec3 linear, angular;
} Velocity;

/* Bullet's group and mask. A group of 0 stands for Bullet's choice for the body's motion. */
typedef struct Layer {
    uint32_t group, mask;
} Layer;

typedef struct Surface {
    double friction, restitution;
} Surface;

/* What a host may set on a body besides its mass, and what its pieces inherit. */
typedef struct Tuning {
    Surface surface;
    double linear_damping, angular_damping;
    Vec3 linear_factor, angular_factor; /* 0 locks an axis */
    Vec3 gravity;
    bool has_own_gravity; /* otherwise it has the world's, and `gravity` means nothing */
} Tuning;

typedef struct BodyState {
    Pose pose;
    Velocity velocity;
    double mass; /* 0 unless dynamic */
    Vec3 moments;
    Motion motion;
    Layer layer;
    bool has_gravity;
    bool is_awake;
    bool in_world;
} BodyState;

typedef struct BodySetup {
    Shape *shape; /* null collides with nothing */
    Material *material;
    Pose pose;
    Velocity velocity;
    double mass;
    Vec3 moments;
    Motion motion;
    Layer layer;
    bool has_gravity;
    bool is_debris;  /* may settle, and counts toward the budget of awake pieces */
    bool is_one_way; /* pushes nothing, and passes through other one-way bodies */
} BodySetup;

typedef struct PartMaterial {
    uint32_t tag;
    Material *material;
} PartMaterial;

/* What debris/ keeps in a body. */
typedef struct Rest {
    void *wall; /* the fixed body that it is deepest in, in this substep; or null */
    brz_vec3 wall_normal;
    float depth;    /* m; its deepest contact in this substep */
    float time;     /* s for which it has stayed in its place */
    uint32_t index; /* in the list of awake or of frozen debris */
    uint32_t actor; /* its number in the debris solver */
    bool is_listed; /* it is dynamic debris, and in the world */
    bool is_frozen;
} Rest;

typedef struct Body Body;

/* The record of a host's body that has no role, material or joint goes some time after the host
 * takes the body out of its world. To remember such a body between substeps, keep its handle. */
struct Body {
    void *native;         /* the engine's object */
    const BodyRole *role; /* what it is to us; null for a plain body */
    Material *material;   /* or null */
    Shape *shape;         /* null while a host's body has its own */
    bool is_hosts;        /* not for the floors above to destroy; the flat API's bodies too */
    bool is_made;         /* `native` is ours */
    bool is_debris, is_one_way;
    bool is_leaving; /* waits to be taken out of the world */
    bool is_gone;    /* destroyed, and waits to be freed */
    Rest rest;

    void *owner;          /* belongs to the role */
    uint64_t handle;      /* given with the record, so always there */
    uint64_t id;          /* counts up in the order in which records are made */
    double carried_mass;  /* kg that count as its own in a Contact's reduced mass */
    uint32_t joint_count; /* belongs to joint.h */

    /* The rest is for this floor alone. */
    uint32_t index;           /* in Physics.bodies */
    uint32_t moving_index;    /* in Physics.movers, plus 1; or 0 */
    BodyState seen;           /* as last read or set */
    Shape *first_shape;       /* of a body of the flat API, while it wears another */
    void *hosts_shape;        /* the same for a host's body */
    PartMaterial *overrides;  /* sorted by tag */
    uint32_t override_count;  /* materials that the user gave to single parts */
    uint32_t engine_notes[2]; /* for the backend to recognise a host's body by */
    uint64_t passed_step;     /* the substep in which a verdict let it pass, plus 1 */
    uint64_t loosed_step;     /* the same, for a hit that set it loose */
    Body *next_pending;       /* in the batch, or in the pool */
    bool is_pending;          /* in the batch */
    bool is_waiting;          /* for room in the broadphase */
    bool was_deleted;         /* by the host; it is lost when the next substep ends */
    bool is_held_out;         /* a host's body that we took out of the world */
    bool weighs_by_density;   /* its mass follows its materials */
    bool is_spared;           /* a snapshot that is being loaded needs it, so it is not destroyed */
    uint64_t key;             /* the user's name for it in snapshots, or 0 */
    uint64_t flat_number;     /* counts up among the flat API's bodies; 0 for others */
};

/* Makes a body outside the world. It takes its own references to the shape and the material. */
brz_status brz_create_body(Physics *physics, const BodySetup *setup, Body **body);
/* Takes one of ours out of the world and frees it, at a time that is safe for the engine. Of a
 * host's body only the record goes. The role is not told. */
void brz_destroy_body(Physics *physics, Body *body);
/* Null, with a BRZ_ERROR_HANDLE recorded. */
Body *brz_resolve_body(Physics *physics, brz_body handle, const char *argument);

/* The record of a host's body that is in the world, made on first need. */
BRZ_API brz_status brz_wrap_body(Physics *physics, void *native, Body **body);
/* Null for a stale handle, with no error recorded. */
Body *brz_find_body(Physics *physics, brz_body handle);

/* Removals between these two cost one pass over the engine's pairs. They nest, and the work that
 * ends a substep is a batch already. */
void brz_begin_batch(Physics *physics);
void brz_end_batch(Physics *physics);

/* A body added in a substep gets gravity for the rest of the step. Removal is batched, wakes what
 * rested on the body, and remembers its layer for when it is added again. Neither can fail,
 * but a body for which the broadphase has no room stays outside until it has. */
void brz_add_body(Physics *physics, Body *body);
void brz_remove_body(Physics *physics, Body *body);

/* False if the body is the host's, and the host took it out of its world, and so may have freed
 * it. The calls below then do nothing, and read the state in which it was last seen.
 *
 * One that we took out counts as reachable. Reading it and destroying its record never touch it,
 * but the calls that change it do: use them to bring it back, and not to tidy up. */
bool brz_body_is_reachable(Physics *physics, Body *body);

BodyState brz_read_body(Physics *physics, Body *body);
Pose brz_read_body_pose(Physics *physics, Body *body);
/* Where to draw it between substeps; see Backend.smooth_pose. */
Pose brz_read_smooth_pose(Physics *physics, Body *body, const double *time);
/* Moves it at once, motion state included. */
void brz_place_body(Physics *physics, Body *body, Pose pose);
/* Moves a kinematic body so that it pushes others. */
void brz_drive_body(Physics *physics, Body *body, Pose pose);
void brz_set_body_velocity(Physics *physics, Body *body, Velocity velocity);
/* Wakes it, and applies the impulse at a world point. */
void brz_push_body(Physics *physics, Body *body, Vec3 impulse, Vec3 point);
void brz_set_body_motion(Physics *physics, Body *body, Motion motion, double mass, Vec3 moments);
void brz_set_body_gravity(Physics *physics, Body *body, bool has_gravity);
void brz_set_body_layer(Physics *physics, Body *body, Layer layer);
void brz_set_body_material(Physics *physics, Body *body, Material *material);
void brz_set_body_awake(Physics *physics, Body *body, bool is_awake);
/* The body must be reachable. An engine that cannot tell gives no damping, locks or gravity. */
Tuning brz_read_tuning(Physics *physics, Body *body);
/* For a body that we made. The surface counts only while it has no material. */
void brz_tune_body(Physics *physics, Body *body, Tuning tuning);
/* Null gives a host's body its own shape back. */
void brz_set_body_shape(Physics *physics, Body *body, Shape *shape);
/* Takes the parts with these tags out of a shape that only this body uses, drops their contacts
 * and wakes what rested on them. Costs in proportion to the parts taken. */
void brz_remove_body_parts(Physics *physics, Body *body, const uint32_t *tags, uint32_t count);

/* Null takes the part's own material away. A host's compound has its children's indices as tags. */
brz_status brz_set_part_material(Physics *physics, Body *body, uint32_t tag, Material *material);
/* The part's material, or else the body's, or null. */
Material *brz_part_material(const Body *body, uint32_t tag);

/* In the world, margins included. */
Box brz_body_bounds(Physics *physics, Body *body);
/* Mass, centre and inertia of the body's shape in its frame, by the densities of its materials. */
brz_status brz_weigh_body(Physics *physics, Body *body, MassProperties *mass);
/* A mesh of the body's shape, in the body's frame. */
brz_status brz_mesh_from_body(Physics *physics, Body *body, Mesh **mesh);

#endif
