/* DetachablePart: a hood, door, bumper or the like, which is rigid at first, swings once it is
 * damaged, and falls off in the end. It works on any body. See docs/vehicles.md. */
#ifndef BRISANCE_PART_H
#define BRISANCE_PART_H

#include <brisance/base.h>

/* Each change sends one BRZ_EVENT_PART, with the new phase as its state. */
typedef enum brz_part_phase {
    BRZ_PART_LOCKED = 0,   /* moves as one with its carrier */
    BRZ_PART_LOOSE = 1,    /* moves as its joint allows */
    BRZ_PART_DETACHED = 2, /* a free body */
    BRZ_PART_DISABLED = 3  /* neither simulated nor drawn */
} brz_part_phase;

/* Numbers are 0 or more unless the comment says otherwise. */
typedef struct brz_part_def {
    brz_stamp stamp;
    brz_body carrier;      /* required; a vehicle's chassis makes it a part of that vehicle */
    brz_mesh mesh;         /* required */
    brz_mesh collider;     /* it collides as the hull of this, placed like `mesh` [the mesh] */
    brz_material material; /* friction and restitution [the carrier's] */
    const char *name;      /* [""] */
    void *user_data;       /* [null] */
    brz_pose pose;         /* of the mesh, in the carrier's frame [identity] */
    brz_pose joint_pose;   /* the joint's pivot and axes, in the carrier's frame [identity] */
    brz_vec3 scale;        /* of the mesh; negative mirrors, and no component is 0 [1, 1, 1] */
    brz_vec3 centre;       /* of mass, m from that of the collider, along the carrier's axes [0] */
    float mass;            /* kg, more than 0 [35] */

    /* How far it moves along (m) and about (rad) the joint's axes once it is loose. Equal limits
     * lock an axis. About x and z they lie within pi of 0, and about y within 1.5; -pi to pi lets
     * any axis turn freely. Make x the axis of a hinge. [all 0] */
    brz_vec3 linear_low, linear_high;
    brz_vec3 angular_low, angular_high;
    brz_vec3 torque; /* while loose: N m about those axes for each m/s of the carrier's speed [0] */

    brz_bool lock_at_start; /* [1] */
    brz_bool breakable;     /* [1] */
    float strength;         /* more than detach_point, and no less than loose_point [100] */
    float loose_point;      /* no less than detach_point [65] */
    float detach_point;     /* [0] */
    float radius;           /* m from its collider within which an impact harms it [1] */
    float multiplier;       /* it loses 10 x strength x multiplier x falloff [1] */
    float deactivate_after; /* s from falling off to leaving the world; 0 is never [5] */
} brz_part_def;

BRZ_API void brz_part_def_init(brz_part_def *def, size_t size);
static inline brz_part_def brz_part_def_default(void) {
    brz_part_def def;
    brz_part_def_init(&def, sizeof def);
    return def;
}

/* A part ends with its vehicle. On a plain body that breaks or is destroyed, it falls off. */
BRZ_API brz_status brz_part_create(brz_world *world, const brz_part_def *def, brz_part *part);
BRZ_API brz_status brz_part_destroy(brz_world *world, brz_part part);

typedef struct brz_part_state {
    uint64_t id; /* the same in every run */
    const char *name;
    void *user_data;
    brz_vehicle vehicle; /* null on a plain body */
    brz_body body;       /* its own */
    brz_visual visual;   /* null while it is disabled */
    brz_pose pose;       /* of its mesh, in the world */
    brz_part_phase phase;
    float strength;   /* what is left */
    float offset;     /* m between its centre of mass and where that belongs on the carrier */
    float angle;      /* rad by which it is turned from its place */
    float dent_depth; /* m, of its deepest dent */
    uint32_t reserved;
} brz_part_state;

BRZ_API brz_status brz_part_get_state_sized(brz_world *world, brz_part part, brz_part_state *state,
                                            size_t size);
static inline brz_status brz_part_get_state(brz_world *world, brz_part part,
                                            brz_part_state *state) {
    return brz_part_get_state_sized(world, part, state, sizeof *state);
}

/* Takes `amount` off its strength, if it is breakable. */
BRZ_API brz_status brz_part_apply_damage(brz_world *world, brz_part part, float amount);
/* Puts it back at once: locked, undented and at full strength. */
BRZ_API brz_status brz_part_repair(brz_world *world, brz_part part);

#endif
