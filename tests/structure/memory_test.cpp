// What a standing shard takes, Bullet's part of it included, besides the model or the pieces
// that it shares with other structures.
#include <brisance/brisance.h>
#include <brisance/bullet.h>

#include "support/bullet_ledger.hpp"

namespace {

const uint32_t shard_count = 4000;

brz_model lay_blocks(brz_world *world) {
    brz_model model;
    brz_model_node_def node = brz_model_node_def_default();
    assert_ok(world, brz_model_create(world, nullptr, &model));
    assert_ok(world, brz_mesh_create_box(world, {0.5, 0.5, 0.5}, 0, &node.mesh));
    for (uint32_t i = 0; i < shard_count; i++) {
        uint32_t x = i % 20, y = i / 20 % 10, z = i / 200, index;
        node.pose.position = {x - 9.5, y - 4.5, z - 9.5};
        assert_ok(world, brz_model_add_node(world, model, &node, &index));
    }
    return model;
}

brz_pieces break_block(brz_world *world) {
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.amount = shard_count;
    brz_mesh mesh;
    brz_pieces pieces;
    assert_ok(world, brz_mesh_create_box(world, {10, 5, 10}, 0, &mesh));
    assert_ok(world, brz_mesh_fracture(world, mesh, &fracture, &pieces));
    return pieces;
}

// Returns the number of bonds.
uint32_t erect(brz_world *world, const brz_structure_def &def) {
    brz_zone_def zone = brz_zone_def_default();
    zone.pose.position.y = -5;
    zone.half_extents = {11, 0.1F, 11};
    brz_structure block;
    brz_structure_state state;
    assert_ok(world, brz_structure_create(world, &def, &block));
    assert_ok(world, brz_structure_add_zone(world, block, &zone));
    assert_ok(world, brz_bullet_step(world, 1.0 / 60));
    assert_ok(world, brz_structure_get_state(world, block, &state));
    assert_int_equal(state.standing_count, shard_count);
    while (brz_world_poll_event(world)) {
    }
    free_scratch(world);
    return state.bond_count;
}

struct Share {
    size_t bytes;
    double bonds;
};

// In a solid block of 20 x 10 x 20 m, where shards have the most neighbours. A second structure is
// measured, since the first also fills the queue of events that a world keeps.
Share share_of_a_shard(bool is_fractured) {
    BulletLedger counter;
    brz_world *world = nullptr;
    assert_int_equal(brz_bullet_world_create(&counter.world_def, &world, nullptr), BRZ_OK);
    brz_rigid_def shards = brz_rigid_def_default();
    brz_structure_def def = brz_structure_def_default();
    def.shards = &shards;
    def.bonding = BRZ_BONDING_MESH;
    if (is_fractured) {
        def.pieces = break_block(world);
    } else {
        shards.model = lay_blocks(world);
    }
    erect(world, def);
    size_t before = counter.ledger.live_bytes;
    uint32_t bonds = erect(world, def);
    size_t bytes = (counter.ledger.live_bytes - before) / shard_count;
    brz_world_destroy(world);
    print_message("%zu bytes a shard\n", bytes);
    return {bytes, double(bonds) / shard_count};
}

void a_standing_block_takes_at_most_1500_bytes(void **) {
    assert_in_range(share_of_a_shard(false).bytes, 100, 1500);
}

void a_voronoi_piece_takes_at_most_1500_bytes(void **) {
    Share piece = share_of_a_shard(true);
    assert_between(piece.bonds, 6, 8);
    assert_in_range(piece.bytes, 100, 1500);
}

} // namespace

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_standing_block_takes_at_most_1500_bytes),
        cmocka_unit_test(a_voronoi_piece_takes_at_most_1500_bytes),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
