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

typedef enum ShapeKind { SHAPE_HULLS, SHAPE_BOX, SHAPE_SPHERE, SHAPE_TRIANGLES } ShapeKind;

typedef struct ShapePart {
    ShapeKind kind;
    Collider *collider; /* SHAPE_HULLS */
    Mesh *mesh;         /* SHAPE_TRIANGLES, for bodies that are not dynamic */
    Vec3 scale;         /* may mirror; for a box its half extents, for a sphere x is its radius */
    Pose pose;          /* in the body's frame */
    Material *material; /* null for the body's */
    uint32_t tag;       /* names the part in contacts, rays and overlaps */
} ShapePart;

/* The outside of the shape, margin included, is the outside of the parts. */
brz_status brz_create_shape(Physics *physics, const ShapePart *parts, uint32_t count,
                            Shape **shape);
/* Shapes are shared by counting references. Safe on null. */
void brz_release_shape(Physics *physics, Shape *shape);

typedef enum Motion { MOTION_DYNAMIC, MOTION_KINEMATIC, MOTION_STATIC } Motion;

typedef struct Velocity {
    Vec3 linear, angular;
} Velocity;

/* Bullet's group and mask. A group of 0 stands for Bullet's choice for the body's motion. */
typedef struct Layer {
    uint32_t group, mask;
} Layer;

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
    bool is_debris; /* may settle, and counts toward the budget of awake pieces */
} BodySetup;

typedef struct Body {
    void *native; /* the engine's object */
    uint64_t handle;
    const BodyRole *role; /* what it is to us; null for a plain body */
    void *owner;          /* belongs to the role */
    Material *material;   /* or null */
    bool is_hosts;        /* never freed by us */
} Body;

/* Makes a body outside the world. It takes its own references to the shape and the material. */
brz_status brz_create_body(Physics *physics, const BodySetup *setup, Body **body);
/* Takes one of ours out of the world and frees it, at a time that is safe for the engine. */
void brz_destroy_body(Physics *physics, Body *body);
/* Null, with a BRZ_ERROR_HANDLE recorded. */
Body *brz_resolve_body(Physics *physics, brz_body handle, const char *argument);

/* A body added in a substep gets gravity for the rest of the step. Removal is batched, wakes what
 * rested on the body, and remembers its layer for when it is added again. Neither can fail. */
void brz_add_body(Physics *physics, Body *body);
void brz_remove_body(Physics *physics, Body *body);

/* False if the body is the host's, and the host took it out of its world, and so may have freed
 * it. The calls below then do nothing, and read the state in which it was last seen. */
bool brz_body_is_reachable(Physics *physics, Body *body);

BodyState brz_read_body(Physics *physics, Body *body);
Pose brz_read_body_pose(Physics *physics, Body *body);
/* Moves it at once, motion state included. */
void brz_place_body(Physics *physics, Body *body, Pose pose);
/* Moves a kinematic body so that it pushes others. */
void brz_drive_body(Physics *physics, Body *body, Pose pose);
void brz_set_body_velocity(Physics *physics, Body *body, Velocity velocity);
/* Wakes it, and applies the impulse at a world point. */
void brz_push_body(Physics *physics, Body *body, Vec3 impulse, Vec3 point);
void brz_set_body_motion(Physics *physics, Body *body, Motion motion, double mass, Vec3 moments);
void brz_set_body_gravity(Physics *physics, Body *body, bool has_gravity);
void brz_set_body_damping(Physics *physics, Body *body, double linear, double angular);
void brz_set_body_layer(Physics *physics, Body *body, Layer layer);
void brz_set_body_material(Physics *physics, Body *body, Material *material);
void brz_set_body_awake(Physics *physics, Body *body, bool is_awake);
/* Null gives a host's body its own shape back. */
void brz_set_body_shape(Physics *physics, Body *body, Shape *shape);
/* Takes the parts with these tags out of a shape that only this body uses, drops their contacts
 * and wakes what rested on them. Costs in proportion to the parts taken. */
void brz_remove_body_parts(Physics *physics, Body *body, const uint32_t *tags, uint32_t count);

/* A mesh of the body's shape, in the body's frame. */
brz_status brz_mesh_from_body(Physics *physics, Body *body, Mesh **mesh);

#endif
