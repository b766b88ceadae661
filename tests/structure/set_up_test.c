/* Setting up, the messages about it, clearing and resetting. */
#include "structure/blocks.h"

#include <string.h>

#define assert_mentions(text, words)                                                               \
    do {                                                                                           \
        if (!strstr(text, words)) {                                                                \
            fail_msg("'%s' lacks '%s'", text, words);                                              \
        }                                                                                          \
    } while (0)

static brz_structure new_structure(brz_world *world) {
    brz_structure structure;
    assert_ok(world, brz_structure_create(world, NULL, &structure));
    return structure;
}

static brz_rigid add_shard(brz_world *world, brz_structure structure, brz_rigid_def def, Vec3 at) {
    brz_rigid rigid = add_block(world, def, at, v3(1, 1, 1));
    assert_ok(world, brz_structure_add(world, structure, rigid, NULL));
    return rigid;
}

static void the_first_step_sets_it_up(void **state) {
    brz_world *world = *state;
    brz_structure wall = build(world, plan_of(3, 2, 1));
    add_zone(world, wall, v3(0, 0, 0), v3(9, 0.5, 9));
    assert_false(structure_state(world, wall).is_set_up);
    assert_int_equal(count_phase(world, wall, BRZ_SHARD_WAITING), 6);
    step(world);
    brz_structure_state after = structure_state(world, wall);
    assert_int_equal(after.bond_count, 7);
    assert_near_vector(after.low, v3(0, 0, 0), 0.01);
    assert_near_vector(after.high, v3(3, 2, 1), 0.01);
}

static void with_no_anchor_it_says_so_once_and_waits_for_one(void **state) {
    brz_world *world = *state;
    brz_structure wall = build(world, plan_of(3, 2, 1));
    run_for(world, 0.5);
    Tally tally = take_events(world);
    assert_int_equal(tally.counts[BRZ_EVENT_WARNING], 1);
    assert_int_equal(tally.last[BRZ_EVENT_WARNING].structure.bits, wall.bits);
    assert_mentions(tally.warnings, "no unyielding shard");
    assert_fails(world, brz_structure_set_up(world, wall), BRZ_ERROR_STATE,
                 "brz_structure_add_zone");
    assert_near(shard_rigid(world, wall, 5).centre.y, 1.5, 1e-6);
    add_zone(world, wall, v3(0, 0, 0), v3(9, 0.5, 9));
    step(world);
    assert_int_equal(structure_state(world, wall).standing_count, 6);
    assert_fails(world, brz_structure_set_up(world, new_structure(world)), BRZ_ERROR_STATE,
                 "brz_structure_add");
}

static void each_unfit_shard_is_reported_with_what_to_change(void **state) {
    brz_world *world = *state;
    turn_gravity_off(world);
    brz_structure row = new_structure(world);
    brz_rigid_def defs[6] = {shard_def(), shard_def(), shard_def(),
                             shard_def(), shard_def(), shard_def()};
    defs[0].unyielding = 1;
    defs[1].simulation = BRZ_SIMULATION_KINEMATIC;
    defs[2].simulation = BRZ_SIMULATION_DYNAMIC;
    defs[3].activate_by_connectivity = 0;
    defs[4].initialization = BRZ_INITIALIZATION_BY_CALL;
    defs[5].demolition = BRZ_DEMOLITION_RUNTIME;
    brz_rigid rigids[6];
    for (int i = 0; i < 6; i++) {
        rigids[i] = add_block(world, defs[i], v3(i, 0, 0), v3(1, 1, 1));
    }
    assert_ok(world, brz_rigid_demolish(world, rigids[5], NULL));
    for (int i = 0; i < 6; i++) {
        assert_ok(world, brz_structure_add(world, row, rigids[i], NULL));
    }
    step(world);
    Tally tally = take_events(world);
    assert_int_equal(tally.counts[BRZ_EVENT_WARNING], 4);
    assert_int_equal(tally.last[BRZ_EVENT_WARNING].rigid.bits, rigids[5].bits);
    assert_mentions(tally.warnings, "shard 2 is left out: it is neither inactive nor kinematic");
    assert_mentions(tally.warnings, "shard 3 is left out: brz_rigid_def.activate_by_connectivity");
    assert_mentions(tally.warnings, "shard 4 is left out: it is not initialized");
    assert_mentions(tally.warnings, "shard 5 is left out: it has broken");
    assert_int_equal(structure_state(world, row).left_out_count, 4);
    assert_int_equal(structure_state(world, row).standing_count, 2);
    assert_near(structure_state(world, row).integrity, 1, 0);
}

static void a_moved_or_added_shard_makes_it_stale_until_the_next_set_up(void **state) {
    brz_world *world = *state;
    brz_structure column = build_standing(world, plan_of(1, 3, 1));
    for (uint32_t round = 0; round < 2; round++) {
        if (round == 0) {
            brz_rigid top = shard_state(world, column, 2).rigid;
            assert_ok(world,
                      brz_rigid_set_pose(world, top, pose_narrow(pose_at(v3(1.5, 1.75, 0.5)))));
        } else {
            add_shard(world, column, shard_def(), v3(2.5, 1.75, 0.5));
        }
        run_for(world, 0.1);
        assert_true(structure_state(world, column).is_stale);
        Tally tally = take_events(world);
        assert_int_equal(tally.counts[BRZ_EVENT_WARNING], 1);
        assert_mentions(tally.warnings, "stale set-up");
        assert_fails(world, brz_structure_break_bond(world, column, 0), BRZ_ERROR_STATE,
                     "brz_structure_set_up");
        assert_ok(world, brz_structure_set_up(world, column));
        assert_false(structure_state(world, column).is_stale);
        assert_int_equal(structure_state(world, column).standing_count, 3 + round);
        assert_near(bond_state(world, column, bond_between(world, column, 1, 2)).area, 0.75, 1e-3);
    }
}

static void a_ruin_can_be_set_up_again_and_again(void **state) {
    brz_world *world = *state;
    brz_structure column = build_standing(world, plan_of(1, 6, 1));
    assert_ok(world, brz_rigid_activate(world, shard_state(world, column, 2).rigid));
    for (int i = 0; i < 3; i++) {
        step(world);
        assert_ok(world, brz_structure_set_up(world, column));
        assert_int_equal(structure_state(world, column).standing_count, 2);
        assert_int_equal(structure_state(world, column).clustered_count, 3);
        assert_near(structure_state(world, column).integrity, 2.0 / 6, 1e-6);
    }
}

static void clearing_gives_each_shard_its_body_until_the_next_set_up(void **state) {
    brz_world *world = *state;
    brz_structure wall = build_standing(world, plan_of(3, 2, 1));
    assert_ok(world, brz_structure_clear(world, wall));
    run_for(world, 0.5);
    assert_int_equal(structure_state(world, wall).bond_count, 0);
    assert_int_equal(motions_of(world, wall).body_count, 6);
    assert_fails(world, brz_structure_demolish(world, wall, v3(0, 0, 0)), BRZ_ERROR_STATE,
                 "not set up");
    assert_ok(world, brz_structure_set_up(world, wall));
    assert_int_equal(structure_state(world, wall).bond_count, 7);
    assert_int_equal(motions_of(world, wall).body_count, 1);
}

static void wreck(brz_world *world, brz_structure structure) {
    assert_ok(world, brz_rigid_demolish(world, shard_state(world, structure, 4).rigid, NULL));
    assert_ok(world, brz_structure_demolish(world, structure, v3(3, 1.5, 0.5)));
    assert_ok(world, brz_structure_collapse_share(world, structure, BRZ_COLLAPSE_RANDOM, 0.3F));
    run_for(world, 0.05);
    take_events(world);
}

static void a_reset_puts_it_back_and_grows_nothing(void **state) {
    brz_world *world = *state;
    for (int kind = BRZ_STRUCTURE_CONNECTIVITY; kind <= BRZ_STRUCTURE_CLUSTER; kind++) {
        Plan plan = plan_of(4, 4, 1);
        plan.structure.kind = (brz_structure_kind)kind;
        plan.shard.demolition = BRZ_DEMOLITION_RUNTIME;
        brz_structure wall = kind ? build(world, plan) : build_standing(world, plan);
        size_t bytes = 0;
        for (int round = 0; round < 60; round++) {
            wreck(world, wall);
            brz_structure_state before = structure_state(world, wall);
            assert_ok(world, round % 2 ? brz_structure_reset(world, wall, BRZ_RESET_ALL)
                                       : brz_rigid_reset(world, before.root, BRZ_RESET_ALL));
            assert_int_equal(structure_state(world, wall).broken_count, 0);
            assert_near(structure_state(world, wall).integrity, 1, 0);
            assert_int_equal(motions_of(world, wall).body_count, 1);
            assert_near(motions_of(world, wall).energy, 0, 1e-6);
            assert_near_vector(shard_rigid(world, wall, 15).centre, v3(3.5, 3.5, 0.5), 1e-4);
            assert_int_equal(brz_world_visual_count(world), 16);
            bytes = round == 19 ? ledger_of_test()->live_bytes : bytes;
        }
        assert_in_range(ledger_of_test()->live_bytes, 1, bytes);
        assert_ok(world, brz_structure_destroy(world, wall));
    }
}

static void a_reset_can_leave_out_bonds_damage_or_pose(void **state) {
    brz_world *world = *state;
    Plan plan = plan_of(2, 3, 1);
    plan.shard.use_damage = 1;
    brz_structure wall = build_standing(world, plan);
    brz_rigid top = shard_state(world, wall, 5).rigid;
    assert_ok(world, brz_rigid_apply_damage(world, top, 30, v3(0, 0, 0), NULL));
    assert_ok(world, brz_structure_break_bond(world, wall, bond_between(world, wall, 4, 5)));
    assert_ok(world,
              brz_structure_reset(world, wall, BRZ_RESET_KEEP_DAMAGE | BRZ_RESET_KEEP_BONDS));
    assert_int_equal(structure_state(world, wall).broken_count, 1);
    assert_near(rigid_state(world, top).damage, 30, 0);
    assert_ok(world, brz_structure_reset(world, wall, BRZ_RESET_ALL));
    assert_int_equal(structure_state(world, wall).broken_count, 0);
    assert_near(rigid_state(world, top).damage, 0, 0);
    assert_ok(world, brz_structure_destroy(world, wall));

    plan.structure.kind = BRZ_STRUCTURE_CLUSTER;
    brz_structure cluster = build(world, plan);
    run_for(world, 0.5);
    assert_ok(world, brz_structure_demolish(world, cluster, v3(0, 0, 0)));
    Vec3 fallen = shard_rigid(world, cluster, 5).centre;
    assert_ok(world, brz_structure_reset(world, cluster, BRZ_RESET_KEEP_POSE));
    assert_int_equal(motions_of(world, cluster).body_count, 1);
    assert_near_vector(shard_rigid(world, cluster, 5).centre, fallen, 1e-4);
}

static void a_reset_that_leaves_no_anchor_is_done_and_warns(void **state) {
    brz_world *world = *state;
    brz_structure column = build_standing(world, plan_of(1, 2, 1));
    brz_rigid top = add_shard(world, column, shard_def(), v3(0.5, 2.5, 0.5));
    destroy_shard(world, column, 0);
    destroy_shard(world, column, 1);
    assert_ok(world, brz_rigid_set_pose(world, top, pose_narrow(pose_at(v3(5, 5, 5)))));
    assert_ok(world, brz_rigid_reset(world, top, BRZ_RESET_ALL));
    Tally tally = take_events(world);
    assert_int_equal(tally.counts[BRZ_EVENT_RESET], 1);
    assert_mentions(tally.warnings, "no unyielding shard");
    assert_true(structure_state(world, column).is_stale);
    assert_near_vector(rigid_state(world, top).centre, v3(0.5, 2.5, 0.5), 1e-5);
    add_zone(world, column, v3(0.5, 2.5, 0.5), v3(1, 1, 1));
    assert_ok(world, brz_structure_set_up(world, column));
    assert_int_equal(structure_state(world, column).standing_count, 1);
}

static void a_refused_call_does_none_of_the_work_that_waits_for_the_step(void **state) {
    brz_world *world = *state;
    brz_structure column = build(world, plan_of(1, 2, 1));
    add_zone(world, column, v3(0, 0, 0), v3(1, 0.5, 1));
    assert_fails(world, brz_structure_break_bond(world, column, 7), BRZ_ERROR_STATE, "not set up");
    assert_false(structure_state(world, column).is_set_up);
    step(world);
    assert_ok(world, brz_structure_break_bond(world, column, 0));
    assert_ok(world, brz_structure_demolish(world, column, v3(0, 2, 0)));
    assert_int_equal(shard_state(world, column, 1).phase, BRZ_SHARD_LOOSE);
    Tally tally = take_events(world);
    assert_mentions(tally.warnings, "no shard left");
    assert_fails(world, brz_structure_demolish(world, column, v3(0, 2, 0)), BRZ_ERROR_STATE,
                 "no shard left");
}

static void added_shards_outlive_it_and_belong_to_one_structure(void **state) {
    brz_world *world = *state;
    brz_structure column = build_standing(world, plan_of(1, 2, 1));
    brz_rigid made = shard_state(world, column, 1).rigid;
    brz_rigid added = add_shard(world, column, shard_def(), v3(0.5, 2.5, 0.5));
    assert_ok(world, brz_structure_set_up(world, column));
    assert_int_equal(rigid_state(world, added).body.bits, 0);
    brz_structure other = new_structure(world);
    assert_fails(world, brz_structure_add(world, other, added, NULL), BRZ_ERROR_STATE, "remove it");
    assert_fails(world, brz_structure_remove(world, other, added), BRZ_ERROR_ARGUMENT, "no shard");
    assert_ok(world, brz_structure_destroy(world, column));
    assert_fails(world, brz_rigid_activate(world, made), BRZ_ERROR_HANDLE, "rigid");
    assert_near_vector(body_state(world, rigid_state(world, added).body).pose.position,
                       v3(0.5, 2.5, 0.5), 1e-5);
}

static void impossible_defs_are_refused_by_name(void **state) {
    brz_world *world = *state;
    static const char *const words[] = {"use_stress", "clusterize",    "min_clusters",
                                        "simulation", "one of pieces", "expand"};
    for (int i = 0; i < 6; i++) {
        Plan plan = plan_of(0, 0, 0);
        plan.structure.shards = &plan.shard;
        plan.structure.cluster = &plan.cluster;
        plan.structure.kind = i < 2 ? BRZ_STRUCTURE_CLUSTER : BRZ_STRUCTURE_CONNECTIVITY;
        plan.structure.use_stress = i == 0;
        plan.structure.clusterize = i != 1;
        plan.cluster.min_clusters = i == 2 ? 7 : 3;
        plan.shard.simulation = i == 3 ? BRZ_SIMULATION_STATIC : BRZ_SIMULATION_AUTO;
        plan.shard.mesh = i == 4 ? (brz_mesh){0} : box_mesh(world, v3(1, 1, 1));
        plan.structure.expand = i == 5 ? -1 : 0;
        brz_structure structure;
        assert_fails(world, brz_structure_create(world, &plan.structure, &structure),
                     BRZ_ERROR_ARGUMENT, words[i]);
        assert_int_equal(brz_world_rigid_count(world), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(the_first_step_sets_it_up),
        WORLD_TEST(with_no_anchor_it_says_so_once_and_waits_for_one),
        WORLD_TEST(each_unfit_shard_is_reported_with_what_to_change),
        WORLD_TEST(a_moved_or_added_shard_makes_it_stale_until_the_next_set_up),
        WORLD_TEST(a_ruin_can_be_set_up_again_and_again),
        WORLD_TEST(clearing_gives_each_shard_its_body_until_the_next_set_up),
        WORLD_TEST(a_reset_puts_it_back_and_grows_nothing),
        WORLD_TEST(a_reset_can_leave_out_bonds_damage_or_pose),
        WORLD_TEST(a_reset_that_leaves_no_anchor_is_done_and_warns),
        WORLD_TEST(a_refused_call_does_none_of_the_work_that_waits_for_the_step),
        WORLD_TEST(added_shards_outlive_it_and_belong_to_one_structure),
        WORLD_TEST(impossible_defs_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
