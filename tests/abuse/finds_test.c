/* Sequences of calls that random play has found, written out so that they outlast its seeds. */
#include "support/rigids.h"

static void add_and_break_a_piece(bool breaks_first) {
    Ledger ledger = {0};
    brz_world_def world_def = world_def_with_ledger(&ledger);
    brz_world *world = new_bullet_world(&world_def);
    brz_rigid_def def = cube_def(world, v3(0, 0, 0));
    def.depth = 2;
    def.safe_time = 0;
    brz_rigid cube = new_rigid(world, &def);
    assert_ok(world, brz_rigid_demolish(world, cube, NULL));
    brz_rigid piece = child_at(world, cube, 0);
    brz_structure structure;
    assert_ok(world, brz_structure_create(world, NULL, &structure));
    for (int turn = 0; turn < 2; turn++) {
        assert_ok(world, turn == breaks_first ? brz_structure_add(world, structure, piece, NULL)
                                              : brz_rigid_demolish(world, piece, NULL));
    }

    assert_ok(world, brz_rigid_reset(world, cube, BRZ_RESET_ALL));
    brz_shard_state shard;
    assert_ok(world, brz_structure_get_shard(world, structure, 0, &shard));
    assert_int_equal(shard.phase, BRZ_SHARD_GONE);
    brz_world_destroy(world);
    assert_int_equal(ledger.live_blocks, 0);
}

static void a_structure_lets_go_of_a_piece_that_breaks(void **state) {
    (void)state;
    add_and_break_a_piece(false);
    add_and_break_a_piece(true);
}

static void reset_a_prop_whose_entity_broke_twice(bool destroys_entity) {
    brz_world *world = new_bullet_world(NULL);
    brz_rigid_def entity = brz_rigid_def_default();
    entity.demolition = BRZ_DEMOLITION_RUNTIME;
    entity.depth = 2;
    entity.safe_time = 0;
    brz_prop_def def = brz_prop_def_default();
    def.model = new_model(world);
    def.entity = &entity;
    def.all_entities = 1;
    add_box_node(world, def.model, "main", BRZ_NODE_NONE, v3(0, 0, 0), v3(1, 1, 1));
    add_box_node(world, def.model, "lid", BRZ_NODE_NONE, v3(0, 0, 0), v3(1, 1, 1));
    brz_prop prop;
    brz_prop_piece lid;
    assert_ok(world, brz_prop_create(world, &def, &prop));
    assert_ok(world, brz_prop_kill(world, prop));
    assert_ok(world, brz_prop_get_piece(world, prop, 0, &lid));
    assert_ok(world, brz_rigid_demolish(world, lid.rigid, NULL));
    assert_ok(world, brz_rigid_demolish(world, child_at(world, lid.rigid, 0), NULL));

    if (destroys_entity) {
        assert_ok(world, brz_rigid_destroy(world, lid.rigid));
        assert_true(brz_world_rigid_count(world) > 0);
    }
    assert_ok(world, brz_prop_reset(world, prop));
    assert_int_equal(brz_world_rigid_count(world), 0);
    brz_world_destroy(world);
}

static void a_prop_takes_back_the_pieces_of_its_entity(void **state) {
    (void)state;
    reset_a_prop_whose_entity_broke_twice(false);
    reset_a_prop_whose_entity_broke_twice(true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_structure_lets_go_of_a_piece_that_breaks),
        cmocka_unit_test(a_prop_takes_back_the_pieces_of_its_entity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
