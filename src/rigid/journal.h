/* What a component does for replication.
 *
 * Wherever it decides something from contacts, hits, timers or limits, it first asks is_follower(),
 * and afterwards notes a record. What follows from that decision alone is not noted: the journal is
 * muted meanwhile, and a follower comes to the same by calling the same function. */
#ifndef BRZ_RIGID_JOURNAL_H
#define BRZ_RIGID_JOURNAL_H

#include "rigid/record.h"
#include "rigid/stage.h"

#include <brisance/replication.h>

static inline bool is_follower(const Stage *stage) {
    return stage->follower != NULL;
}

/* Whether a note would be kept now. */
static inline bool is_noting(const Stage *stage) {
    return stage->journal && stage->muted == 0;
}

/* These nest. */
static inline void mute_journal(Stage *stage) {
    stage->muted++;
}

static inline void unmute_journal(Stage *stage) {
    stage->muted--;
}

void brz_note(Stage *stage, const Record *record);
/* For a kind that is only a list: notes that follow each other share a record where they can. */
void brz_note_indices(Stage *stage, RecordKind kind, uint64_t id, brz_cause cause,
                      const uint32_t *indices, uint32_t count);
/* Unmutes the journal, notes the record if `status` is BRZ_OK, and returns `status`. Work that ran
 * out of memory may be half done, which no record can tell: that leaves a gap. */
brz_status brz_note_outcome(Stage *stage, brz_status status, const Record *record);

/* For a snapshot: the number of the first record that will come after it. */
uint64_t brz_seal_journal(Stage *stage);
/* After a snapshot with that number has been loaded. */
void brz_resume_journal(Stage *stage, uint64_t next_record);

/* Fails on a follower. Opens every public function that breaks or mends something. */
brz_status brz_require_say(Stage *stage);
/* Fails with BRZ_ERROR_MISMATCH. `reason` completes "the record does not fit this world: ". */
brz_status brz_refuse_record(Stage *stage, const Record *record, const char *reason);

/* As the public calls; the def has been checked. Ending a role cannot fail. */
brz_status brz_set_role(Stage *stage, const brz_replication_def *def);
brz_replication_state brz_read_replication(Stage *stage);
const void *brz_take_record(Stage *stage, size_t *size, uint64_t *number);

#endif
