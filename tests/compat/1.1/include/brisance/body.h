/* Bodies in the physics engine: the host's, the flat API's, and the pieces that we make.
 * A body's origin is its centre of mass. */
#ifndef BRISANCE_BODY_H
#define BRISANCE_BODY_H

#include <brisance/base.h>

typedef enum brz_motion {
    BRZ_MOTION_DYNAMIC = 0,
    BRZ_MOTION_KINEMATIC = 1,
    BRZ_MOTION_STATIC = 2
} brz_motion;

typedef struct brz_body_state {
    uint64_t id; /* the same in every run */
    brz_pose pose;
    brz_dvec3 velocity;         /* m/s */
    brz_dvec3 angular_velocity; /* rad/s, about the world's axes */
    brz_dvec3 moments;          /* kg m^2, about the body's axes */
    brz_dvec3 low, high;        /* bounds in the world, m */
    double mass;                /* kg; 0 unless dynamic */
    brz_material material;      /* lent, or null */
    brz_motion motion;
    uint32_t group, mask; /* Bullet's filter */
    brz_bool is_awake;
    brz_bool is_frozen; /* debris that has settled; see debris.h */
    brz_bool in_world;
} brz_body_state;

/* For a body that the host has taken out of its world, the state in which it was last seen. */
BRZ_API brz_status brz_body_get_state_sized(brz_world *world, brz_body body, brz_body_state *state,
                                            size_t size);
static inline brz_status brz_body_get_state(brz_world *world, brz_body body,
                                            brz_body_state *state) {
    return brz_body_get_state_sized(world, body, state, sizeof *state);
}

/* The engine's object: for Bullet, a btCollisionObject. Null for a stale handle. */
BRZ_API void *brz_body_native(brz_world *world, brz_body body);

/* What a body is, at one place. Each handle is null where it does not apply. */
typedef struct brz_identity {
    brz_body body;
    brz_rigid rigid;         /* the body's own, or the shard that rides in it there */
    brz_structure structure; /* of which that Rigid is a shard, standing or not */
    brz_material material;   /* lent: the Rigid's, or else that of the body's child or the body */
    void *user_data;         /* the Rigid's */
    const char *surface;     /* the material's, or "" */
    uint32_t shard;          /* its index in the structure */
    uint32_t reserved;
} brz_identity;

/* Of the body's part that is nearest to a point in the world, such as a ray, a sweep or a contact
 * has given. Ask before the next step. */
BRZ_API brz_status brz_body_identify_sized(brz_world *world, brz_body body, brz_dvec3 point,
                                           brz_identity *identity, size_t size);
static inline brz_status brz_body_identify(brz_world *world, brz_body body, brz_dvec3 point,
                                           brz_identity *identity) {
    return brz_body_identify_sized(world, body, point, identity, sizeof *identity);
}

/* All four wake the body. A kinematic one pushes what is in its way, and any other jumps. */
BRZ_API brz_status brz_body_set_pose(brz_world *world, brz_body body, brz_pose pose);
BRZ_API brz_status brz_body_set_velocity(brz_world *world, brz_body body, brz_dvec3 velocity,
                                         brz_dvec3 angular_velocity);
/* N s, at a point in the world. */
BRZ_API brz_status brz_body_apply_impulse(brz_world *world, brz_body body, brz_dvec3 impulse,
                                          brz_dvec3 point);
BRZ_API brz_status brz_body_wake(brz_world *world, brz_body body);

/* Bullet's filter. A group of 0 stands for Bullet's choice for the body's motion. */
BRZ_API brz_status brz_body_set_filter(brz_world *world, brz_body body, uint32_t group,
                                       uint32_t mask);

/* A null material takes it away. A child of a compound that has none uses the body's. */
BRZ_API brz_status brz_body_set_material(brz_world *world, brz_body body, brz_material material);
BRZ_API brz_status brz_body_set_child_material(brz_world *world, brz_body body, uint32_t child,
                                               brz_material material);
/* While on, a dynamic body's mass and inertia come from its shape and the densities of its
 * materials (concrete where it has none), about the origin and axes that it has. */
BRZ_API brz_status brz_body_use_density(brz_world *world, brz_body body, brz_bool use_density);

/* A new mesh of the body's shape, in the body's frame. A plane gives a square of 200 m. */
BRZ_API brz_status brz_body_create_mesh(brz_world *world, brz_body body, brz_mesh *mesh);

/* Ends the handle of a host's body, with whatever was built on it. A body that broke is outside the
 * host's world: release it, or destroy its Rigid, before freeing it. */
BRZ_API brz_status brz_body_release(brz_world *world, brz_body body);

#endif
