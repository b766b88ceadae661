/* Bullet from plain C: a world, shapes, bodies, rays and contacts. body.h moves and reads the
 * bodies. All but brz_bullet_step() also work on a world made by brz::attach. */
#ifndef BRISANCE_BULLET_H
#define BRISANCE_BULLET_H

#include <brisance/body.h>
#include <brisance/world.h>

/* A world that owns a btDiscreteDynamicsWorld, with gravity of 9.81 m/s^2 down the y axis. End it
 * with brz_world_destroy(). `def` and `error` may be null. */
BRZ_API brz_status brz_bullet_world_create(const brz_world_def *def, brz_world **world,
                                           brz_error *error);
/* "float" or "double", and Bullet's version, such as 324. */
BRZ_API const char *brz_bullet_precision(void);
BRZ_API uint32_t brz_bullet_version(void);

/* m/s^2. Wakes every body. */
BRZ_API brz_status brz_bullet_set_gravity(brz_world *world, brz_dvec3 gravity);
BRZ_API brz_status brz_bullet_get_gravity(brz_world *world, brz_dvec3 *gravity);

/* One substep, of 0.00001 to 1 s. */
BRZ_API brz_status brz_bullet_step(brz_world *world, double seconds);

/* clang-format off */
typedef struct brz_bullet_shape { uint64_t bits; } brz_bullet_shape;
/* clang-format on */

/* Sizes are in metres, more than 0, and include the collision margin. */
BRZ_API brz_status brz_bullet_shape_create_box(brz_world *world, brz_vec3 half_extents,
                                               brz_bullet_shape *shape);
BRZ_API brz_status brz_bullet_shape_create_sphere(brz_world *world, float radius,
                                                  brz_bullet_shape *shape);
BRZ_API brz_status brz_bullet_shape_create_cylinder(brz_world *world, float radius, float height,
                                                    brz_axis axis, brz_bullet_shape *shape);
/* The height lies between the centres of its ends. */
BRZ_API brz_status brz_bullet_shape_create_capsule(brz_world *world, float radius, float height,
                                                   brz_axis axis, brz_bullet_shape *shape);
/* Through the origin, and solid behind its normal. For static bodies. */
BRZ_API brz_status brz_bullet_shape_create_plane(brz_world *world, brz_vec3 normal,
                                                 brz_bullet_shape *shape);
/* The convex hull of the points, simplified to 32 vertices. */
BRZ_API brz_status brz_bullet_shape_create_hull(brz_world *world, const brz_vec3 *points,
                                                uint32_t count, brz_bullet_shape *shape);
/* One hull that fits the mesh, or several where it is concave. */
BRZ_API brz_status brz_bullet_shape_create_hulls(brz_world *world, brz_mesh mesh,
                                                 brz_bullet_shape *shape);
/* The mesh's own triangles. For static and kinematic bodies. */
BRZ_API brz_status brz_bullet_shape_create_triangles(brz_world *world, brz_mesh mesh,
                                                     brz_bullet_shape *shape);
/* Child i is shapes[i] at poses[i]. */
BRZ_API brz_status brz_bullet_shape_create_compound(brz_world *world,
                                                    const brz_bullet_shape *shapes,
                                                    const brz_pose *poses, uint32_t count,
                                                    brz_bullet_shape *shape);
/* Gives up the handle. Bodies and compounds that use the shape keep it. */
BRZ_API brz_status brz_bullet_shape_destroy(brz_world *world, brz_bullet_shape shape);

/* As in Bullet, the shape's origin is the body's centre of mass. */
typedef struct brz_bullet_body_def {
    brz_stamp stamp;
    brz_bullet_shape shape;     /* required */
    brz_material material;      /* [none: `friction` and `restitution` count] */
    brz_pose pose;              /* [identity] */
    brz_dvec3 velocity;         /* m/s [0] */
    brz_dvec3 angular_velocity; /* rad/s [0] */
    brz_motion motion;          /* [BRZ_MOTION_DYNAMIC] */
    float mass;                 /* kg, if dynamic [0: by density, concrete's without a material] */
    float friction;             /* Bullet's own, 0 to 10 [0.5] */
    float restitution;          /* Bullet's own, 0 to 1 [0] */
    float linear_damping;       /* share of the velocity lost each second, 0 to 1 [0] */
    float angular_damping;      /* the same [0] */
    float ccd_radius; /* m; Bullet's own swept sphere, for convex shapes [0: we sweep the body] */
    uint32_t group, mask; /* Bullet's filter [0, 0: Bullet's choice] */
    brz_bool use_gravity; /* [1] */
} brz_bullet_body_def;

BRZ_API void brz_bullet_body_def_init(brz_bullet_body_def *def, size_t size);
static inline brz_bullet_body_def brz_bullet_body_def_default(void) {
    brz_bullet_body_def def;
    brz_bullet_body_def_init(&def, sizeof def);
    return def;
}

BRZ_API brz_status brz_bullet_body_create(brz_world *world, const brz_bullet_body_def *def,
                                          brz_body *body);
/* Only for a body made by brz_bullet_body_create(). What was built on it goes too. */
BRZ_API brz_status brz_bullet_body_destroy(brz_world *world, brz_body body);

/* The bodies made by brz_bullet_body_create(), oldest first. Null past the end. */
BRZ_API uint32_t brz_bullet_body_count(const brz_world *world);
BRZ_API brz_body brz_bullet_body_at(const brz_world *world, uint32_t index);

typedef struct brz_bullet_ray_hit {
    brz_body body; /* null if the ray hit nothing */
    brz_dvec3 point;
    brz_dvec3 normal;
    double fraction; /* of the way */
    uint32_t child;  /* of a compound */
    uint32_t reserved;
} brz_bullet_ray_hit;

/* The nearest hit on a body whose group is in `mask`; 0 stands for all. */
BRZ_API brz_status brz_bullet_cast_ray_sized(brz_world *world, brz_dvec3 from, brz_dvec3 to,
                                             uint32_t mask, brz_bullet_ray_hit *hit, size_t size);
static inline brz_status brz_bullet_cast_ray(brz_world *world, brz_dvec3 from, brz_dvec3 to,
                                             uint32_t mask, brz_bullet_ray_hit *hit) {
    return brz_bullet_cast_ray_sized(world, from, to, mask, hit, sizeof *hit);
}

typedef struct brz_bullet_contact {
    brz_body body, other;
    brz_dvec3 point;  /* on `body` */
    brz_dvec3 normal; /* the way in which `other` pushes `body` */
    double distance;  /* m; negative where they overlap */
    double impulse;   /* N s along the normal, in the last substep in which the pair was awake */
    uint32_t child, other_child;
} brz_bullet_contact;

/* Gathers the contact points of `body`, or with a null handle all. They can be read by index until
 * the next such call. */
BRZ_API brz_status brz_bullet_find_contacts(brz_world *world, brz_body body, uint32_t *count);
BRZ_API brz_status brz_bullet_get_contact_sized(brz_world *world, uint32_t index,
                                                brz_bullet_contact *contact, size_t size);
static inline brz_status brz_bullet_get_contact(brz_world *world, uint32_t index,
                                                brz_bullet_contact *contact) {
    return brz_bullet_get_contact_sized(world, index, contact, sizeof *contact);
}

/* What to draw. Combine them with |. */
#define BRZ_BULLET_DRAW_COLLIDERS 1U /* their edges: green awake, blue at rest, grey static */
#define BRZ_BULLET_DRAW_CONTACTS 2U  /* from each point, one metre along its normal */

BRZ_API brz_status brz_bullet_draw(brz_world *world, uint32_t flags, brz_line_fn *line, void *user);

#endif
