/* Roles, and the way of a record from its bytes to its subject. */
#include "base/def.h"
#include "prop/replay.h"
#include "rigid/follower.h"
#include "structure/replay.h"
#include "vehicle/replay.h"
#include "world/world.h"

static const brz_replication_def replication_defaults = {.max_waiting_bytes = 1U << 24};
static const DefField replication_fields[] = {
    FIELD(brz_replication_def, role, UINT, 0, BRZ_ROLE_FOLLOWER),
    FIELD(brz_replication_def, max_waiting_bytes, UINT, 64, UINT32_MAX),
    FIELD_ANY(brz_replication_def, skips_unknown, BOOL),
};
static const DefType replication_type =
    DEF_TYPE(brz_replication_def, replication_defaults, replication_fields);

static const brz_poses_def poses_defaults = {.max_packet_size = 1200};
static const DefField poses_fields[] = {
    FIELD(brz_poses_def, max_packet_size, UINT, 128, 65536),
    FIELD_ANY(brz_poses_def, includes_resting, BOOL),
};
static const DefType poses_type = DEF_TYPE(brz_poses_def, poses_defaults, poses_fields);

void brz_replication_def_init(brz_replication_def *def, size_t size) {
    brz_def_fill(&replication_type, def, size);
}

void brz_poses_def_init(brz_poses_def *def, size_t size) {
    brz_def_fill(&poses_type, def, size);
}

brz_status brz_world_set_replication(brz_world *world, const brz_replication_def *def) {
    REQUIRE_PHYSICS(world);
    brz_replication_def read;
    TRY(brz_def_read(&world->context, &replication_type, def, &read));
    if (read.skips_unknown && read.role != BRZ_ROLE_FOLLOWER) {
        return FAIL(&world->context, BRZ_ERROR_ARGUMENT,
                    "brz_replication_def.skips_unknown is on, which is for a follower only");
    }
    return brz_set_role(&world->stage, &read);
}

brz_status brz_world_get_replication_sized(brz_world *world, brz_replication_state *state,
                                           size_t size) {
    REQUIRE_WORLD(world);
    REQUIRE(&world->context, state);
    brz_replication_state result = brz_read_replication(&world->stage);
    brz_copy_result(state, size, &result, sizeof result);
    return BRZ_OK;
}

const void *brz_world_poll_record(brz_world *world, size_t *size, uint64_t *number) {
    uint64_t unwanted;
    return world && size ? brz_take_record(&world->stage, size, number ? number : &unwanted) : NULL;
}

static brz_status require_role(brz_world *world, bool has_it, const char *role) {
    if (!has_it) {
        return FAIL(&world->context, BRZ_ERROR_STATE,
                    "the world is no %s: call brz_world_set_replication()", role);
    }
    return BRZ_OK;
}

/* Leaves `is_found` false if the world lacks the subject. */
static brz_status hand_to_subject(brz_world *world, const Record *record, bool *is_found) {
    switch (brz_subject_of_record(record->kind)) {
    case ABOUT_RIGID: {
        Rigid *rigid;
        TRY(brz_find_rigid(&world->stage, record->id, &rigid));
        *is_found = rigid != NULL;
        return rigid ? brz_replay_on_rigid(rigid, record) : BRZ_OK;
    }
    case ABOUT_STRUCTURE:
        return brz_replay_on_structures(world->components[COMPONENT_STRUCTURES].state, record,
                                        is_found);
    case ABOUT_PROP:
        return brz_replay_on_props(world->components[COMPONENT_PROPS].state, record, is_found);
    default:
        return brz_replay_on_vehicles(world->components[COMPONENT_VEHICLES].state, record,
                                      is_found);
    }
}

typedef struct Arrival {
    brz_world *world;
    Record record;
    Reader body;
} Arrival;

static brz_status replay(Arena *arena, void *data) {
    Arrival *arrival = data;
    Stage *stage = &arrival->world->stage;
    Record *record = &arrival->record;
    if (brz_subject_of_record(record->kind) == ABOUT_NOTHING) {
        return record->kind >= RECORD_FIRST_OPTIONAL
                   ? BRZ_OK
                   : FAIL(stage->context, BRZ_ERROR_FORMAT,
                          "the record is damaged: its version has no kind %u",
                          (unsigned)record->kind);
    }
    TRY(brz_read_record(arena, &arrival->body, record));
    bool is_found = false;
    TRY(hand_to_subject(arrival->world, record, &is_found));
    if (is_found || record->kind == RECORD_DESTRUCTION || stage->follower->skips_unknown) {
        return BRZ_OK;
    }
    return brz_refuse_record(stage, record,
                             "nothing has that id; make it here too, with the same key");
}

/* Poses from before such a record would undo it. */
static bool puts_things_back(RecordKind kind) {
    return kind == RECORD_RIGID_RESET || kind == RECORD_STRUCTURE_RESET ||
           kind == RECORD_PROP_RESET || kind == RECORD_REPAIR_END || kind == RECORD_PART_REPAIR;
}

brz_status brz_world_apply_record(brz_world *world, const void *data, size_t size) {
    REQUIRE_WORLD(world);
    Stage *stage = &world->stage;
    TRY(require_role(world, is_follower(stage), "follower"));
    Arrival arrival = {.world = world};
    TRY(brz_open_record(&world->context, "record", data, size, &arrival.record, &arrival.body));
    if (arrival.record.kind == RECORD_POSES) {
        return FAIL(&world->context, BRZ_ERROR_FORMAT,
                    "data holds poses, not a record: give it to brz_world_apply_poses()");
    }
    uint32_t ahead = arrival.record.number - (uint32_t)stage->next_record;
    if (ahead > INT32_MAX) {
        stage->follower->repeats++;
        return BRZ_OK;
    }
    if (ahead > 0) {
        return FAIL(&world->context, BRZ_ERROR_GAP,
                    "there is a gap: record %llu came, but %llu is next; apply the missing ones "
                    "first, or load a snapshot",
                    (unsigned long long)(stage->next_record + ahead),
                    (unsigned long long)stage->next_record);
    }
    brz_begin_batch(world->physics);
    brz_status status = brz_arena_run(&world->context.scratch, replay, &arrival);
    brz_end_batch(world->physics);
    TRY(status);
    stage->next_record++;
    if (puts_things_back(arrival.record.kind)) {
        stage->follower->restored_at = stage->next_record;
    }
    return BRZ_OK;
}

brz_status brz_world_pack_poses(brz_world *world, const brz_poses_def *def) {
    REQUIRE_WORLD(world);
    TRY(require_role(world, world->stage.journal != NULL, "authority"));
    brz_poses_def read;
    TRY(brz_def_read(&world->context, &poses_type, def, &read));
    if (!read.send) {
        return FAIL(&world->context, BRZ_ERROR_ARGUMENT, "brz_poses_def.send is null");
    }
    return brz_pack_poses(&world->stage, &read);
}

brz_status brz_world_apply_poses(brz_world *world, const void *data, size_t size) {
    REQUIRE_WORLD(world);
    TRY(require_role(world, is_follower(&world->stage), "follower"));
    return brz_apply_poses(&world->stage, data, size);
}
