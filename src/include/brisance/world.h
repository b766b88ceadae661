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

#endif
