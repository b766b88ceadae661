/* What a follower keeps, to find the subjects of records and to tell old poses from new. */
#ifndef BRZ_RIGID_FOLLOWER_H
#define BRZ_RIGID_FOLLOWER_H

#include "rigid/journal.h"
#include "rigid/rigid.h"

typedef struct IdSlot {
    uint64_t id, handle; /* the handle is 0 in a free slot, and may be stale */
} IdSlot;

/* From ids to handles, by open addressing. It is dropped when it fills, and made anew, without its
 * stale entries, by the next search. */
typedef struct IdTable {
    IdSlot *slots;
    uint32_t count, capacity; /* the capacity is 0 or a power of two */
} IdTable;

struct Follower {
    IdTable rigids, visuals;
    uint64_t repeats;
    uint64_t newest_step; /* of the authority, when it packed the newest poses that came */
    uint64_t restored_at; /* the next record, as of the last reset, repair or snapshot */
    bool skips_unknown;
};

/* Forgets all that it has derived from the world and from earlier packets. */
void brz_restart_follower(Stage *stage);

/* For each Rigid that gets a handle, and each visual that is shown. */
void brz_enter_id(Context *context, IdTable *table, uint64_t id, uint64_t handle);
/* Each gives null if there is none, and fails only for want of memory. */
brz_status brz_find_rigid(Stage *stage, uint64_t id, Rigid **rigid);
brz_status brz_find_visual(Stage *stage, uint64_t id, Visual **visual);

/* journal.c: an authority's count of substeps, except that it never goes back, neither at a load
 * nor from the count of the authority before. Followers would take its packets for old ones. */
uint64_t brz_read_pose_clock(Stage *stage);

/* replay.c */
brz_status brz_replay_on_rigid(Rigid *rigid, const Record *record);

/* poses.c: as the public calls; the def has been checked. */
brz_status brz_pack_poses(Stage *stage, const brz_poses_def *def);
brz_status brz_apply_poses(Stage *stage, const void *data, size_t size);

#endif
