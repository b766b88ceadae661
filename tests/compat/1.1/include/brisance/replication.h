/* Replication: an authority writes records of what broke, and followers apply them. Carrying the
 * bytes is the host's job. See docs/replication.md. */
#ifndef BRISANCE_REPLICATION_H
#define BRISANCE_REPLICATION_H

#include <brisance/base.h>

typedef enum brz_role {
    BRZ_ROLE_ALONE = 0,     /* decides what breaks, and writes no records */
    BRZ_ROLE_AUTHORITY = 1, /* decides, and writes records */
    BRZ_ROLE_FOLLOWER = 2   /* simulates, and breaks only what the records say */
} brz_role;

typedef struct brz_replication_def {
    brz_stamp stamp;
    brz_role role; /* [ALONE] */
    /* Bytes of records that may wait to be polled, 64 or more. A record past that is lost, and
     * followers see a gap. [16,777,216] */
    uint32_t max_waiting_bytes;
    brz_bool skips_unknown; /* a follower passes over records about things that it lacks [0] */
    uint32_t reserved;
} brz_replication_def;

BRZ_API void brz_replication_def_init(brz_replication_def *def, size_t size);
static inline brz_replication_def brz_replication_def_default(void) {
    brz_replication_def def;
    brz_replication_def_init(&def, sizeof def);
    return def;
}

/* Call it once the level is built, and again to change the role; the numbering of records goes on.
 * A world that stops being an authority drops the records that wait. */
BRZ_API brz_status brz_world_set_replication(brz_world *world, const brz_replication_def *def);

typedef struct brz_replication_state {
    uint64_t next_record;  /* the number of the next to be written, or to be applied; from 0 */
    uint64_t lost_records; /* that an authority could not keep */
    uint64_t repeats;      /* that a follower has ignored */
    brz_role role;
    uint32_t waiting_bytes;
} brz_replication_state;

BRZ_API brz_status brz_world_get_replication_sized(brz_world *world, brz_replication_state *state,
                                                   size_t size);
static inline brz_status brz_world_get_replication(brz_world *world, brz_replication_state *state) {
    return brz_world_get_replication_sized(world, state, sizeof *state);
}

/* Takes an authority's oldest record off its queue, or returns null. The bytes are lent until the
 * next call on this world. `number` may be null. */
BRZ_API const void *brz_world_poll_record(brz_world *world, size_t *size, uint64_t *number);

/* Applies one record to a follower, between steps. A repeat is ignored, and returns BRZ_OK.
 *   BRZ_ERROR_GAP       an earlier record is missing: apply that first, or load a snapshot
 *   BRZ_ERROR_FORMAT    it is cut, altered, oversized or too new
 *   BRZ_ERROR_MISMATCH  this world lacks its subject, or was built in another way */
BRZ_API brz_status brz_world_apply_record(brz_world *world, const void *data, size_t size);

/* The bytes are lent until it returns. Both may read the world, and must not change it. */
typedef void brz_packet_fn(void *user, const void *data, size_t size);
typedef brz_bool brz_visual_filter_fn(void *user, brz_visual visual);

typedef struct brz_poses_def {
    brz_stamp stamp;
    brz_packet_fn *send;          /* gets each packet; required */
    brz_visual_filter_fn *accept; /* a body is packed if it accepts one of its visuals [all] */
    void *user;                   /* passed to both [null] */
    uint32_t max_packet_size;     /* bytes, 128 to 65,536 [1,200] */
    brz_bool includes_resting;    /* also the bodies that sleep or have settled [0] */
} brz_poses_def;

BRZ_API void brz_poses_def_init(brz_poses_def *def, size_t size);
static inline brz_poses_def brz_poses_def_default(void) {
    brz_poses_def def;
    brz_poses_def_init(&def, sizeof def);
    return def;
}

/* Packs the pose and the velocity of each moving body that carries a visual. Each packet stands
 * alone, so packets may be lost, repeated or reordered. */
BRZ_API brz_status brz_world_pack_poses(brz_world *world, const brz_poses_def *def);
/* Moves a follower's bodies. It passes over those that it lacks, and ignores an outdated packet. */
BRZ_API brz_status brz_world_apply_poses(brz_world *world, const void *data, size_t size);

#endif
