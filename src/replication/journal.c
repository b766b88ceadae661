#include "replication/journal.h"

#include "physics/physics.h"

/* Keeps a record of indices within one network packet. */
enum { MAX_GATHERED = 256 };

struct Journal {
    Writer queue;
    size_t taken; /* bytes at its front */
    size_t max_bytes;
    uint64_t lost;
    uint64_t clock, clock_lead; /* of poses: its last reading, and that less the world's steps */
    bool is_losing;
    Command gathering; /* is open while it has indices, and has no number until then */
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

static void append(Stage *stage, Command record) {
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

static void gather(Stage *stage, const Command *command) {
    Journal *journal = stage->journal;
    Command *open = &journal->gathering;
    if (open->kind != command->kind || open->id != command->id || open->cause != command->cause ||
        open->index_count + command->index_count > MAX_GATHERED) {
        brz_seal_journal(stage);
        *open = *command;
        open->indices = journal->gathered;
        open->index_count = 0;
    }
    for (uint32_t i = 0; i < command->index_count; i++) {
        journal->gathered[open->index_count++] = command->indices[i];
    }
}

static void record(Stage *stage, const Command *command) {
    if (!command) {
        stage->next_record = brz_seal_journal(stage) + 1;
        lose_record(stage, BRZ_ERROR_MEMORY);
    } else if (brz_is_a_list(command->kind)) {
        gather(stage, command);
    } else {
        brz_seal_journal(stage);
        append(stage, *command);
    }
}

/* Forgets all that it has derived from the world and from earlier packets. */
static void restart_follower(Stage *stage) {
    brz_drop_id_table(stage->context, &stage->rigid_ids);
    brz_drop_id_table(stage->context, &stage->visual_ids);
    stage->follower->newest_step = 0;
    stage->follower->restored_at = stage->next_record;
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
        restart_follower(stage);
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
        restart_follower(stage);
        brz_free(context, stage->follower);
        stage->follower = NULL;
    }
    stage->gate.record = stage->journal ? record : NULL;
    stage->gate.is_follower = stage->follower != NULL;
    if (stage->physics) {
        stage->physics->only_follows = stage->gate.is_follower;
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
