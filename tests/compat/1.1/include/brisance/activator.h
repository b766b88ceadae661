/* Activator: a volume that activates the Rigids and shards that it overlaps, if they have
 * activate_by_activator on. It is swept from each pose to the next, and pushes nothing. */
#ifndef BRISANCE_ACTIVATOR_H
#define BRISANCE_ACTIVATOR_H

#include <brisance/base.h>

/* clang-format off */
typedef struct brz_activator { uint64_t bits; } brz_activator;
/* clang-format on */

typedef enum brz_activator_shape {
    BRZ_ACTIVATOR_SPHERE = 0,
    BRZ_ACTIVATOR_BOX = 1,
    BRZ_ACTIVATOR_BODY = 2 /* the shape of `body` */
} brz_activator_shape;

typedef struct brz_activator_def {
    brz_stamp stamp;
    brz_body body; /* it follows this body, and does nothing more once that is gone [none] */
    uint64_t key;  /* names it in snapshots [0: its place in the order of creation] */
    brz_pose pose; /* in the body's frame, or else in the world [identity] */
    brz_activator_shape shape;  /* [SPHERE] */
    float radius;               /* m, more than 0 [1] */
    brz_vec3 half_extents;      /* m, more than 0 [1, 1, 1] */
    brz_bool on_exit;           /* it activates what leaves it, and not what enters it [0] */
    float delay;                /* s from then on, 0 or more [0] */
    uint32_t mask;              /* the collision groups that it reaches [0: all] */
    brz_dvec3 velocity;         /* added to what it activates, in the world, m/s [0] */
    brz_dvec3 angular_velocity; /* the same, rad/s [0] */
} brz_activator_def;

BRZ_API void brz_activator_def_init(brz_activator_def *def, size_t size);
static inline brz_activator_def brz_activator_def_default(void) {
    brz_activator_def def;
    brz_activator_def_init(&def, sizeof def);
    return def;
}

BRZ_API brz_status brz_activator_create(brz_world *world, const brz_activator_def *def,
                                        brz_activator *activator);
/* What still waits for its delay is not activated. */
BRZ_API brz_status brz_activator_destroy(brz_world *world, brz_activator activator);

/* Moves it there in the next substep, and ends its travel. The frame is that of the def's pose. */
BRZ_API brz_status brz_activator_set_pose(brz_world *world, brz_activator activator, brz_pose pose);

typedef struct brz_travel_def {
    brz_stamp stamp;
    const brz_dvec3 *points; /* to pass at an even speed, from where it is, in the frame of the
                                def's pose [none: it stays] */
    uint32_t point_count;    /* up to 1,000,000 [0] */
    float duration;          /* s, more than 0 [3] */
    float growth;            /* times its present size at the end, 0.001 to 1,000 [1] */
    uint32_t reserved;
} brz_travel_def;

BRZ_API void brz_travel_def_init(brz_travel_def *def, size_t size);
static inline brz_travel_def brz_travel_def_default(void) {
    brz_travel_def def;
    brz_travel_def_init(&def, sizeof def);
    return def;
}

/* Sends it along a path, and makes a sphere or a box grow. */
BRZ_API brz_status brz_activator_travel(brz_world *world, brz_activator activator,
                                        const brz_travel_def *def);

typedef struct brz_activator_state {
    uint64_t id;
    uint64_t activated_count; /* so far */
    brz_pose pose;            /* in the world, as of the last substep */
    float scale;              /* times the size in its def */
    uint32_t inside_count;    /* overlapped now, and still to be activated on exit */
    uint32_t waiting_count;   /* for the delay */
    brz_bool is_travelling;
} brz_activator_state;

BRZ_API brz_status brz_activator_get_state_sized(brz_world *world, brz_activator activator,
                                                 brz_activator_state *state, size_t size);
static inline brz_status brz_activator_get_state(brz_world *world, brz_activator activator,
                                                 brz_activator_state *state) {
    return brz_activator_get_state_sized(world, activator, state, sizeof *state);
}

#endif
