/* A world's role, and the queue of an authority's records. */
#include "rigid/journal.h"

#include "rigid/follower.h"

/* Keeps a record of indices within one network packet. */
enum { MAX_GATHERED = 256 };

struct Journal {
    Writer queue;
    size_t taken; /* bytes at its front */
    size_t max_bytes;
    uint64_t lost;
    uint64_t clock, clock_lead; /* of poses: its last reading, and that less the world's steps */
    bool is_losing;
    Record gathering; /* is open while it has indices, and has no number until then */
    uint32_t gathered[MAX_GATHERED];
};

static void lose_record(Stage *stage, brz_status status) {
    Journal *journal = stage->journal;
    if (!journal->is_losing) {
        brz_emit(stage, (brz_event){.kind = BRZ_EVENT_WARNING,
                                    .index = status,
                                    .name = status == BRZ_ERROR_MEMORY
                                                ? "a record was lost for want of memory, so "
                                                  "followers need a snapshot"
                                                : "a record was lost, so followers need a "
                                                  "snapshot: poll more often, or raise "
                                                  "brz_replication_def.max_waiting_bytes"});
    }
    journal->is_losing = true;
    journal->lost++;
}

static void append(Stage *stage, Record record) {
    Journal *journal = stage->journal;
    Writer *queue = &journal->queue;
    if (journal->taken > queue->size / 2) {
        queue->size -= journal->taken;
        memmove(queue->data, queue->data + journal->taken, queue->size);
        journal->taken = 0;
    }
    size_t start = queue->size;
    record.number = (uint32_t)stage->next_record++;
    brz_write_record(queue, &record);
    if (queue->has_failed || queue->size - journal->taken > journal->max_bytes) {
        lose_record(stage, queue->has_failed ? BRZ_ERROR_MEMORY : BRZ_ERROR_LIMIT);
        queue->size = start;
        queue->has_failed = false;
    }
}

uint64_t brz_seal_journal(Stage *stage) {
    Journal *journal = stage->journal;
    if (journal && journal->gathering.index_count > 0) {
        append(stage, journal->gathering);
        journal->gathering.index_count = 0;
    }
    return stage->next_record;
}

void brz_note(Stage *stage, const Record *record) {
    if (is_noting(stage)) {
        brz_seal_journal(stage);
        append(stage, *record);
    }
}

void brz_note_indices(Stage *stage, RecordKind kind, uint64_t id, brz_cause cause,
                      const uint32_t *indices, uint32_t count) {
    if (!is_noting(stage)) {
        return;
    }
    Journal *journal = stage->journal;
    Record *open = &journal->gathering;
    if (open->kind != kind || open->id != id || open->cause != cause ||
        open->index_count + count > MAX_GATHERED) {
        brz_seal_journal(stage);
        *open = (Record){.kind = kind, .cause = cause, .id = id, .indices = journal->gathered};
    }
    memcpy(journal->gathered + open->index_count, indices, count * sizeof *indices);
    open->index_count += count;
}

brz_status brz_note_outcome(Stage *stage, brz_status status, const Record *record) {
    unmute_journal(stage);
    if (status == BRZ_OK) {
        brz_note(stage, record);
    } else if (status == BRZ_ERROR_MEMORY && is_noting(stage)) {
        stage->next_record = brz_seal_journal(stage) + 1;
        lose_record(stage, status);
    }
    return status;
}

/* An authority that has written records leaves out a number, since its followers are no longer
 * where it is. Going back would have them take new records for repeats. */
void brz_resume_journal(Stage *stage, uint64_t next_record) {
    uint64_t own = brz_seal_journal(stage);
    if (stage->journal && own > 0) {
        next_record = (own > next_record ? own : next_record) + 1;
    }
    stage->next_record = next_record;
    if (stage->follower) {
        brz_restart_follower(stage);
    }
}

const void *brz_take_record(Stage *stage, size_t *size, uint64_t *number) {
    Journal *journal = stage->journal;
    uint64_t next = brz_seal_journal(stage);
    if (!journal || journal->taken == journal->queue.size) {
        return NULL;
    }
    const uint8_t *bytes = journal->queue.data + journal->taken;
    *size = brz_size_of_record(bytes);
    *number = next - (uint32_t)(next - brz_number_of_record(bytes));
    journal->taken += *size;
    journal->is_losing = false;
    return bytes;
}

uint64_t brz_read_pose_clock(Stage *stage) {
    Journal *journal = stage->journal;
    if (stage->step + journal->clock_lead < journal->clock) {
        journal->clock_lead = journal->clock - stage->step;
    }
    journal->clock = stage->step + journal->clock_lead;
    return journal->clock;
}

brz_status brz_require_say(Stage *stage) {
    if (is_follower(stage)) {
        return FAIL(
            stage->context, BRZ_ERROR_STATE,
            "the world is a follower, and decides nothing: make this call on the authority");
    }
    return BRZ_OK;
}

brz_status brz_refuse_record(Stage *stage, const Record *record, const char *reason) {
    static const char *const subjects[] = {"", "Rigid", "structure", "prop", "vehicle", "part"};
    return FAIL(stage->context, BRZ_ERROR_MISMATCH,
                "record %llu, of kind %u about %s %016llx, does not fit this world: %s",
                (unsigned long long)stage->next_record, (unsigned)record->kind,
                subjects[brz_subject_of_record(record->kind)], (unsigned long long)record->id,
                reason);
}

brz_status brz_set_role(Stage *stage, const brz_replication_def *def) {
    Context *context = stage->context;
    if (def->role == BRZ_ROLE_AUTHORITY) {
        if (!stage->journal && !(stage->journal = NEW(context, Journal))) {
            return BRZ_ERROR_MEMORY;
        }
        stage->journal->queue.context = context;
        stage->journal->max_bytes = def->max_waiting_bytes;
        if (stage->follower) {
            stage->journal->clock = stage->follower->newest_step;
        }
    } else if (def->role == BRZ_ROLE_FOLLOWER) {
        if (!stage->follower && !(stage->follower = NEW(context, Follower))) {
            return BRZ_ERROR_MEMORY;
        }
        stage->follower->skips_unknown = def->skips_unknown;
    }
    if (def->role != BRZ_ROLE_AUTHORITY && stage->journal) {
        stage->next_record += stage->journal->gathering.index_count > 0;
        brz_free(context, stage->journal->queue.data);
        brz_free(context, stage->journal);
        stage->journal = NULL;
    }
    if (def->role != BRZ_ROLE_FOLLOWER && stage->follower) {
        brz_restart_follower(stage);
        brz_free(context, stage->follower);
        stage->follower = NULL;
    }
    return BRZ_OK;
}

brz_replication_state brz_read_replication(Stage *stage) {
    brz_replication_state state = {.next_record = brz_seal_journal(stage)};
    if (stage->journal) {
        state.role = BRZ_ROLE_AUTHORITY;
        state.lost_records = stage->journal->lost;
        state.waiting_bytes = (uint32_t)(stage->journal->queue.size - stage->journal->taken);
    } else if (stage->follower) {
        state.role = BRZ_ROLE_FOLLOWER;
        state.repeats = stage->follower->repeats;
    }
    return state;
}
