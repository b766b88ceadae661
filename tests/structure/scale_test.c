#include "structure/blocks.h"

static void a_hundred_thousand_shards_stand_and_are_damaged_locally(void **state) {
    brz_world *world = *state;
    brz_structure block = build_standing(world, plan_of(50, 40, 50));
    step(world);
    assert_int_equal(structure_state(world, block).standing_count, 100000);
    assert_int_equal(structure_state(world, block).bond_count, 2 * 49 * 40 * 50 + 50 * 39 * 50);
    brz_body far_away = shard_state(world, block, 0).body;
    size_t calls = ledger_of_test()->calls;
    /* Cuts the 2 x 2 x 2 blocks of a top corner free. */
    for (uint32_t i = 0; i < 27; i++) {
        uint32_t x = 47 + i % 3, y = 37 + i / 3 % 3, z = 47 + i / 9;
        if (x == 47 || y == 37 || z == 47) {
            destroy_shard(world, block, x + 50 * (y + 40 * z));
        }
    }
    step(world);
    assert_int_equal(structure_state(world, block).clustered_count, 8);
    assert_int_equal(structure_state(world, block).standing_count, 100000 - 27);
    assert_int_equal(shard_state(world, block, 0).body.bits, far_away.bits);
    assert_in_range(ledger_of_test()->calls - calls, 1, 50);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_hundred_thousand_shards_stand_and_are_damaged_locally),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
