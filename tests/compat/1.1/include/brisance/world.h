/* The world: memory, errors, limits and counters. */
#ifndef BRISANCE_WORLD_H
#define BRISANCE_WORLD_H

#include <brisance/base.h>

/* Must return memory aligned to 16 bytes, or null. With a parallel-for hook, the allocator is
 * called from the workers too. */
typedef void *brz_allocate_fn(void *user, size_t size);
typedef void brz_free_fn(void *user, void *memory);

typedef void brz_task_fn(void *task_data, uint32_t index);

/* Must call task(task_data, i) once for each i below `count`, in any order and on any threads,
 * and return when all have finished. Results are the same bits with any number of workers. */
typedef void brz_parallel_for_fn(void *user, brz_task_fn *task, void *task_data, uint32_t count);

typedef struct brz_world_def {
    brz_stamp stamp;
    brz_allocate_fn *allocate;         /* give both functions or neither [malloc] */
    brz_free_fn *free;                 /* [free] */
    void *allocator_user;              /* passed to both */
    brz_parallel_for_fn *parallel_for; /* [none: all work runs on the calling thread] */
    void *parallel_for_user;           /* passed to the hook */
    uint32_t workers;                  /* 1 to 64; more than 1 needs the hook [1] */
    uint32_t max_events;               /* events that may wait in the queue, 1 or more [131,072] */
} brz_world_def;

BRZ_API void brz_world_def_init(brz_world_def *def, size_t size);
static inline brz_world_def brz_world_def_default(void) {
    brz_world_def def;
    brz_world_def_init(&def, sizeof def);
    return def;
}

/* Makes a world with no physics engine, which is enough for meshes, models and fracture. For one
 * that simulates, see bullet.hpp and bullet.h. `def` and `error` may be null. */
BRZ_API brz_status brz_world_create(const brz_world_def *def, brz_world **world, brz_error *error);

/* Frees all that the world owns, and takes all that it added out of the physics engine. Safe on
 * null and from a subscriber. Call it before the host's Bullet world is destroyed. */
BRZ_API void brz_world_destroy(brz_world *world);

/* The message of the last call that failed, or "". Valid until the next call fails. */
BRZ_API const char *brz_world_error(const brz_world *world);

/* Simulated seconds and substeps so far. */
BRZ_API double brz_world_time(const brz_world *world);
BRZ_API uint64_t brz_world_steps(const brz_world *world);

/* The library's version, as "major.minor.patch". */
BRZ_API const char *brz_version(void);

/* Limits on breaking, what the world can see, and its counters. They need physics. */

typedef enum brz_when_full {
    BRZ_WHEN_FULL_REMOVE_OLDEST = 0, /* the oldest among the smaller half of the pieces go first */
    BRZ_WHEN_FULL_REFUSE = 1
} brz_when_full;

typedef struct brz_limits_def {
    brz_stamp stamp;
    uint32_t max_pieces;      /* alive at once, 1 or more [10,000] */
    brz_when_full when_full;  /* [REMOVE_OLDEST] */
    uint32_t pieces_per_step; /* demolitions past it wait for a later substep; 1 or more [1,000] */
    float solidity;           /* times every Rigid's own, 0 or more [1] */
    float min_piece_mass;     /* kg; a lighter piece is given this mass [0: off] */
    float max_piece_mass;     /* kg; and a heavier one this [0: off] */
    /* Corners of a box in the world. A piece, loose shard or fallen cluster whose centre leaves it
     * ends at once, with a BRZ_EVENT_FADE for BRZ_CAUSE_BOUNDS. [both 0: no bounds] */
    brz_vec3 bounds_low, bounds_high;
} brz_limits_def;

BRZ_API void brz_limits_def_init(brz_limits_def *def, size_t size);
static inline brz_limits_def brz_limits_def_default(void) {
    brz_limits_def def;
    brz_limits_def_init(&def, sizeof def);
    return def;
}

/* They hold from the next demolition on. */
BRZ_API brz_status brz_world_set_limits(brz_world *world, const brz_limits_def *def);

/* Says whether a sphere can be seen. It runs inside the step, and may not call this library. */
typedef brz_bool brz_visibility_fn(void *user, brz_dvec3 centre, double radius);

/* A Rigid with only_when_visible breaks while the test and the frustum both see it. With neither
 * set, everything is seen. Null removes the test. */
BRZ_API brz_status brz_world_set_visibility_test(brz_world *world, brz_visibility_fn *test,
                                                 void *user);
/* Up to 8 planes in the world, their normals pointing inward. A count of 0 removes the frustum. */
BRZ_API brz_status brz_world_set_frustum(brz_world *world, const brz_plane *planes, uint32_t count);

typedef struct brz_counters {
    uint64_t demolitions;    /* so far, slices included */
    uint64_t pieces_made;    /* so far */
    uint64_t pieces_removed; /* so far, to stay under max_pieces */
    uint64_t refusals;       /* demolitions that max_pieces stopped */
    uint64_t events_lost;    /* to a full queue */
    uint32_t rigids;         /* now, pieces included */
    uint32_t live_pieces;
    uint32_t waiting_demolitions;
    uint32_t pieces_last_step;
    /* Elapsed time of each phase of the last substep. */
    double damage_ms, break_ms, split_ms, fade_ms;
} brz_counters;

BRZ_API brz_status brz_world_get_counters_sized(brz_world *world, brz_counters *counters,
                                                size_t size);
static inline brz_status brz_world_get_counters(brz_world *world, brz_counters *counters) {
    return brz_world_get_counters_sized(world, counters, sizeof *counters);
}

#endif
