#include "base/def.h"
#include "replication/dispatch.h"
#include "replication/journal.h"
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

brz_status brz_world_apply_record(brz_world *world, const void *data, size_t size) {
    REQUIRE_WORLD(world);
    TRY(require_role(world, world->stage.follower != NULL, "follower"));
    Subjects subjects = {&world->stage, world->components[COMPONENT_STRUCTURES].state,
                         world->components[COMPONENT_PROPS].state,
                         world->components[COMPONENT_VEHICLES].state};
    return brz_apply_record(&subjects, data, size);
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
    TRY(require_role(world, world->stage.follower != NULL, "follower"));
    return brz_apply_poses(&world->stage, data, size);
}
