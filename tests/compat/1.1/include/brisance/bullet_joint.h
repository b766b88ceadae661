/* Bullet's joints from plain C. */
#ifndef BRISANCE_BULLET_JOINT_H
#define BRISANCE_BULLET_JOINT_H

#include <brisance/base.h>

/* clang-format off */
typedef struct brz_bullet_joint { uint64_t bits; } brz_bullet_joint;
/* clang-format on */

typedef enum brz_bullet_joint_kind {
    BRZ_JOINT_FIXED = 0,
    BRZ_JOINT_POINT = 1,   /* turns freely about the pivot */
    BRZ_JOINT_HINGE = 2,   /* turns about the joint's x axis */
    BRZ_JOINT_SLIDER = 3,  /* slides along it */
    BRZ_JOINT_SIX_AXIS = 4 /* moves within the limits of each axis */
} brz_bullet_joint_kind;

/* Positions and limits say how `body` has moved against `other` since the joint was made. Angles
 * are right-handed. */
typedef struct brz_bullet_joint_def {
    brz_stamp stamp;
    brz_body body;              /* required */
    brz_body other;             /* [none: the world] */
    brz_pose pose;              /* the pivot and the axes, in the world [identity] */
    brz_bullet_joint_kind kind; /* [FIXED] */
    brz_bool collide;           /* the two bodies collide with each other [0] */
    /* For a hinge, in rad within pi of 0, or a slider, in m [-1e9, 1e9: no limits] */
    float low, high;
    /* For six axes, in m and rad. Equal limits lock an axis. About x and z they lie within pi of 0,
     * and about y within 1.5; -pi to pi lets any axis turn freely [all 0] */
    brz_vec3 linear_low, linear_high;
    brz_vec3 angular_low, angular_high;
    /* Past either load it ends, and sends BRZ_EVENT_JOINT_BROKEN. An impulse counts as spread over
     * 0.05 s, at any step rate. */

    float break_force;  /* N [0: no limit] */
    float break_torque; /* N m about the pivot, a motor's included [0: no limit] */
} brz_bullet_joint_def;

BRZ_API void brz_bullet_joint_def_init(brz_bullet_joint_def *def, size_t size);
static inline brz_bullet_joint_def brz_bullet_joint_def_default(void) {
    brz_bullet_joint_def def;
    brz_bullet_joint_def_init(&def, sizeof def);
    return def;
}

/* A joint also ends with either of its bodies. If one breaks, it moves to the nearest piece. */
BRZ_API brz_status brz_bullet_joint_create(brz_world *world, const brz_bullet_joint_def *def,
                                           brz_bullet_joint *joint);
BRZ_API brz_status brz_bullet_joint_destroy(brz_world *world, brz_bullet_joint joint);

/* Drives a hinge at `speed` rad/s with up to `force` N m, or a slider at m/s with up to N. A force
 * of 0 turns the motor off. */
BRZ_API brz_status brz_bullet_joint_set_motor(brz_world *world, brz_bullet_joint joint, float speed,
                                              float force);

/* The numbers are 0 while one of its bodies is out of the world. */
typedef struct brz_bullet_joint_state {
    brz_body body, other;
    brz_vec3 offset;  /* m along the joint's axes */
    brz_vec3 angles;  /* rad about them */
    brz_dvec3 force;  /* N on `body` in the last substep, in the world */
    brz_dvec3 torque; /* N m about its centre of mass, the same */
} brz_bullet_joint_state;

BRZ_API brz_status brz_bullet_joint_get_state_sized(brz_world *world, brz_bullet_joint joint,
                                                    brz_bullet_joint_state *state, size_t size);
static inline brz_status brz_bullet_joint_get_state(brz_world *world, brz_bullet_joint joint,
                                                    brz_bullet_joint_state *state) {
    return brz_bullet_joint_get_state_sized(world, joint, state, sizeof *state);
}

#endif
