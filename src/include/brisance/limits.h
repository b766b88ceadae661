/* The world's limits on breaking, what it can see, and its counters. */
#ifndef BRISANCE_LIMITS_H
#define BRISANCE_LIMITS_H

#include <brisance/fracture.h>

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
