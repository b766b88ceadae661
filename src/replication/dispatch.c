#include "replication/dispatch.h"

#include "impact/joint_loads.h"
#include "prop/replay.h"
#include "replication/journal.h"
#include "rigid/replay.h"
#include "structure/replay.h"
#include "vehicle/replay.h"

/* Leaves `is_found` false if the world lacks the subject. */
static brz_status hand_to_subject(const Subjects *subjects, const Command *record, bool *is_found) {
    switch (brz_subject_of_command(record->kind)) {
    case ABOUT_RIGID: {
        Rigid *rigid;
        TRY(brz_find_rigid(subjects->stage, record->id, &rigid));
        *is_found = rigid != NULL;
        return rigid ? brz_replay_on_rigid(rigid, record) : BRZ_OK;
    }
    case ABOUT_STRUCTURE:
        return brz_replay_on_structures(subjects->structures, record, is_found);
    case ABOUT_JOINT:
        *is_found = true;
        return brz_replay_on_joints(subjects->stage, record);
    case ABOUT_PROP:
        return brz_replay_on_props(subjects->props, record, is_found);
    default:
        return brz_replay_on_vehicles(subjects->vehicles, record, is_found);
    }
}

typedef struct Arrival {
    const Subjects *subjects;
    Command record;
    Reader body;
} Arrival;

static brz_status replay(Arena *arena, void *data) {
    Arrival *arrival = data;
    Stage *stage = arrival->subjects->stage;
    Command *record = &arrival->record;
    if (brz_subject_of_command(record->kind) == ABOUT_NOTHING) {
        return record->kind >= COMMAND_FIRST_OPTIONAL
                   ? BRZ_OK
                   : FAIL(stage->context, BRZ_ERROR_FORMAT,
                          "the record is damaged: its version has no kind %u",
                          (unsigned)record->kind);
    }
    TRY(brz_read_record(arena, &arrival->body, record));
    bool is_found = false;
    TRY(hand_to_subject(arrival->subjects, record, &is_found));
    if (is_found || record->kind == COMMAND_DESTRUCTION || stage->follower->skips_unknown) {
        return BRZ_OK;
    }
    return brz_refuse_command(stage, record,
                              "nothing has that id; make it here too, with the same key");
}

static brz_status read_and_replay(void *data) {
    return brz_arena_run(&((Arrival *)data)->subjects->stage->context->scratch, replay, data);
}

/* Poses from before such a record would undo it. */
static bool puts_things_back(CommandKind kind) {
    return kind == COMMAND_RIGID_RESET || kind == COMMAND_STRUCTURE_RESET ||
           kind == COMMAND_PROP_RESET || kind == COMMAND_REPAIR_END || kind == COMMAND_PART_REPAIR;
}

brz_status brz_apply_record(const Subjects *subjects, const void *data, size_t size) {
    Stage *stage = subjects->stage;
    Arrival arrival = {.subjects = subjects};
    TRY(brz_open_record(stage->context, "record", data, size, &arrival.record, &arrival.body));
    if (arrival.record.kind == COMMAND_POSES) {
        return FAIL(stage->context, BRZ_ERROR_FORMAT,
                    "data holds poses, not a record: give it to brz_world_apply_poses()");
    }
    uint32_t ahead = arrival.record.number - (uint32_t)stage->next_record;
    if (ahead > INT32_MAX) {
        stage->follower->repeats++;
        return BRZ_OK;
    }
    if (ahead > 0) {
        return FAIL(stage->context, BRZ_ERROR_GAP,
                    "there is a gap: record %llu came, but %llu is next; apply the missing ones "
                    "first, or load a snapshot",
                    (unsigned long long)(stage->next_record + ahead),
                    (unsigned long long)stage->next_record);
    }
    brz_begin_batch(stage->physics);
    brz_status status = brz_obey(stage, read_and_replay, &arrival);
    brz_end_batch(stage->physics);
    TRY(status);
    stage->next_record++;
    if (puts_things_back(arrival.record.kind)) {
        stage->follower->restored_at = stage->next_record;
    }
    return BRZ_OK;
}
