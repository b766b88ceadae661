/* A world's role, an authority's queue of records, and what a follower keeps. */
#ifndef BRZ_REPLICATION_JOURNAL_H
#define BRZ_REPLICATION_JOURNAL_H

#include "replication/record.h"
#include "stage/stage.h"
#include <brisance/replication.h>

struct Follower {
    uint64_t repeats;
    uint64_t newest_step; /* of the authority, when it packed the newest poses that came */
    uint64_t restored_at; /* the next record, as of the last reset, repair or snapshot */
    bool skips_unknown;
};

/* For a snapshot: the number of the first record that will come after it. */
uint64_t brz_seal_journal(Stage *stage);
/* After a snapshot with that number has been loaded. */
void brz_resume_journal(Stage *stage, uint64_t next_record);
/* An authority's count of substeps, except that it never goes back, neither at a load nor from the
 * count of the authority before. Followers would take its packets for old ones. */
uint64_t brz_read_pose_clock(Stage *stage);

/* As the public calls; the defs have been checked. Ending a role cannot fail. */
brz_status brz_set_role(Stage *stage, const brz_replication_def *def);
brz_replication_state brz_read_replication(Stage *stage);
const void *brz_take_record(Stage *stage, size_t *size, uint64_t *number);
brz_status brz_pack_poses(Stage *stage, const brz_poses_def *def);
brz_status brz_apply_poses(Stage *stage, const void *data, size_t size);

#endif
