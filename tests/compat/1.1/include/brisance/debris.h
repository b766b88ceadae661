/* What keeps rubble cheap: our own contacts and solver, settling, a budget, and pieces that
 * are one-way or private.
 * Debris is every dynamic piece that we make. */
#ifndef BRISANCE_DEBRIS_H
#define BRISANCE_DEBRIS_H

#include <brisance/base.h>

typedef struct brz_debris_def {
    brz_stamp stamp;
    brz_bool own_contacts; /* off leaves every pair to Bullet's algorithms [1] */
    brz_bool settle;       /* pieces that rest freeze, until something disturbs them [1] */
    float settle_time;     /* s for which a piece must rest, more than 0 [0.3] */
    float settle_distance; /* it rests while it moves less than this share of its size, more than 0
                              and up to 1 [0.016] */
    float wake_speed;   /* m/s; a hit or a lasting load that would give a frozen piece more thaws it
                           [1] */
    uint32_t max_awake; /* past it, the calmest pieces that lie on something freeze early; needs
                           `settle` [0: no budget] */
    brz_bool one_way;   /* pieces made from now on push nothing, and pass through each other [0] */
    uint32_t reserved;
    brz_bool is_private; /* pieces are on none of the Bullet world's lists, and it sees no pair of
                            two pieces or of a piece and a static thing; needs `own_contacts` [0] */
    uint32_t reserved_2;
} brz_debris_def;

BRZ_API void brz_debris_def_init(brz_debris_def *def, size_t size);
static inline brz_debris_def brz_debris_def_default(void) {
    brz_debris_def def;
    brz_debris_def_init(&def, sizeof def);
    return def;
}

/* At any time. Turning `settle` off thaws every piece. */
BRZ_API brz_status brz_world_set_debris(brz_world *world, const brz_debris_def *def);

typedef struct brz_debris_state {
    uint64_t freezes, thaws; /* so far */
    uint32_t awake;          /* pieces that are not frozen, whether or not Bullet has them asleep */
    uint32_t frozen;
} brz_debris_state;

BRZ_API brz_status brz_world_get_debris_state_sized(brz_world *world, brz_debris_state *state,
                                                    size_t size);
static inline brz_status brz_world_get_debris_state(brz_world *world, brz_debris_state *state) {
    return brz_world_get_debris_state_sized(world, state, sizeof *state);
}

/* Wakes and thaws each dynamic body whose bounds overlap the box. */
BRZ_API brz_status brz_world_wake(brz_world *world, brz_dvec3 low, brz_dvec3 high);

#endif
