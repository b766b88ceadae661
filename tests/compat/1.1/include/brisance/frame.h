/* What a game's frame needs of the world as a whole: a bound on its work, and the events that sound
 * and navigation ask for. See docs/games.md. */
#ifndef BRISANCE_FRAME_H
#define BRISANCE_FRAME_H

#include <brisance/base.h>

/* The budget ---------------------------------------------------------------------------------- */

/* Work is counted and not timed, so a run with a budget repeats. A unit is about a microsecond of a
 * desktop processor. Calls between two substeps draw on the second one's work. */
typedef struct brz_budget_def {
    brz_stamp stamp;
    uint32_t work;      /* in a substep; what does not fit waits, or is coarser [0: no budget] */
    float debris_share; /* of it that moving debris may take, 0.1 to 0.9 [0.5] */
    float crumb_size;   /* m; while debris takes more, moving pieces under this size become
                           effects. 0 keeps them all [0.05] */
    uint32_t reserved;
} brz_budget_def;

BRZ_API void brz_budget_def_init(brz_budget_def *def, size_t size);
static inline brz_budget_def brz_budget_def_default(void) {
    brz_budget_def def;
    brz_budget_def_init(&def, sizeof def);
    return def;
}

/* At any time. */
BRZ_API brz_status brz_world_set_budget(brz_world *world, const brz_budget_def *def);

/* The work that this machine does in a millisecond. It takes some 20 ms, and differs from call to
 * call: keep the budget that you make of it with whatever must repeat. */
BRZ_API brz_status brz_measure_work_rate(brz_world *world, double *work_per_ms);

typedef struct brz_budget_state {
    uint64_t work_last_step;    /* counted with no budget too */
    uint64_t steps_short;       /* substeps so far that put something off */
    uint64_t groups_kept_whole; /* so far: fell or flew as one, and came apart later */
    uint64_t crumbs_removed;    /* so far */
    uint32_t put_off;           /* demolitions, blasts, shards and solves, by the last substep */
    uint32_t awake_limit;       /* pieces that may move before the calmest rest early; 0: none */
} brz_budget_state;

BRZ_API brz_status brz_world_get_budget_state_sized(brz_world *world, brz_budget_state *state,
                                                    size_t size);
static inline brz_status brz_world_get_budget_state(brz_world *world, brz_budget_state *state) {
    return brz_world_get_budget_state_sized(world, state, sizeof *state);
}

/* Events on request --------------------------------------------------------------------------- */

/* A subscription that names one of these kinds asks for it too. The flags are for polling, and for
 * subscriptions to BRZ_EVENT_ANY. */
typedef struct brz_reports_def {
    brz_stamp stamp;
    brz_bool changed_boxes; /* BRZ_EVENT_CHANGED_BOX [0] */
    brz_bool impacts;       /* BRZ_EVENT_IMPACT [0] */
    brz_bool rest;          /* BRZ_EVENT_REST and BRZ_EVENT_WAKE [0] */
    brz_bool strain;        /* BRZ_EVENT_STRAIN [0] */
    uint32_t loudest;       /* impacts in a substep, and as many rests and wakes; 1 to 32 [4] */
    float min_speed;        /* m/s of approach that an impact needs, 0.1 or more [1] */
    float merge_distance;   /* m within which sounds of a substep are one, 0 or more [1] */
    float min_load;         /* the share of its strength at which a bond strains, 0 to 1 [0.7] */
} brz_reports_def;

BRZ_API void brz_reports_def_init(brz_reports_def *def, size_t size);
static inline brz_reports_def brz_reports_def_default(void) {
    brz_reports_def def;
    brz_reports_def_init(&def, sizeof def);
    return def;
}

/* At any time. Like subscriptions, it is no part of a snapshot. */
BRZ_API brz_status brz_world_set_reports(brz_world *world, const brz_reports_def *def);

#endif
