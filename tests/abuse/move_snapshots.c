/* Moves that save and load the world, name its things, and make it an authority. */
#include "abuse/player.h"
#include "support/snapshots.h"

#include <stdlib.h>

static void save(Player *player) {
    const void *bytes;
    size_t size;
    if (PLAY(brz_world_save(player->world, &bytes, &size))) {
        free(player->snapshot);
        player->snapshot = copy_saved(bytes, size).bytes;
        player->snapshot_size = size;
    }
}

static void load(Player *player) {
    PLAY(brz_world_load(player->world, player->snapshot, player->snapshot_size));
}

static void load_what_was_just_saved(Player *player) {
    uint64_t refusals = player->refusals;
    uint64_t memory_errors = player->memory_errors;
    save(player);
    if (player->refusals != refusals) {
        return;
    }
    load(player);
    if (player->memory_errors == memory_errors && player->refusals != refusals) {
        fail_msg("a world refused its own snapshot: %s", brz_world_error(player->world));
    }
}

static void ignore_packet(void *user, const void *data, size_t size) {
    (void)user;
    assert_true(data && size > 0);
}

static void replicate(Player *player) {
    brz_replication_def def = brz_replication_def_default();
    def.role = one_in(player, 4) ? BRZ_ROLE_ALONE : BRZ_ROLE_AUTHORITY;
    PLAY(brz_world_set_replication(player->world, &def));
    brz_poses_def poses = brz_poses_def_default();
    poses.send = ignore_packet;
    PLAY(brz_world_pack_poses(player->world, &poses));
}

static void give_keys(Player *player) {
    brz_world *world = player->world;
    PLAY(brz_mesh_set_key(world, (brz_mesh){pick(player, MESHES)}, below(player, 4)));
    PLAY(brz_model_set_key(world, (brz_model){pick(player, MODELS)}, below(player, 4)));
    PLAY(brz_body_set_key(world, (brz_body){pick(player, BODIES)}, below(player, 4)));
}

void move_snapshots(Player *player) {
    static Move *const moves[] = {load_what_was_just_saved, save, load, replicate, give_keys};
    moves[below(player, sizeof moves / sizeof *moves)](player);
}
