#include "structure/blocks.h"

static void a_wall_stands_for_a_minute_and_allocates_nothing(void **state) {
    brz_world *world = *state;
    add_floor(world);
    Plan plan = plan_of(10, 10, 3);
    plan.structure.use_stress = 1;
    brz_structure wall = build_standing(world, plan);
    brz_pose before = shard_rigid(world, wall, 299).pose;
    run_for(world, 1);
    size_t calls = ledger_of_test()->calls;
    run_for(world, 59);
    assert_int_equal(ledger_of_test()->calls, calls);
    assert_near_vector(shard_rigid(world, wall, 299).pose.position, before.position, 0);
    assert_near_vector(before.position, v3(9.5, 9.5, 2.5), 1e-5);
    assert_int_equal(structure_state(world, wall).broken_count, 0);
    assert_near(structure_state(world, wall).integrity, 1, 0);
    assert_int_equal(motions_of(world, wall).body_count, 2);
}

static void what_loses_its_path_falls_in_the_same_step_as_one_cluster(void **state) {
    brz_world *world = *state;
    brz_structure column = build_standing(world, plan_of(1, 6, 1));
    take_events(world);
    destroy_shard(world, column, 2);
    step(world);
    brz_structure_state after = structure_state(world, column);
    assert_int_equal(after.standing_count, 2);
    assert_int_equal(after.cluster_count, 1);
    assert_near(after.integrity, 2.0 / 6, 1e-6);
    Tally tally = take_events(world);
    assert_int_equal(tally.counts[BRZ_EVENT_BOND_BROKEN], 2);
    assert_int_equal(tally.counts[BRZ_EVENT_ACTIVATION], 3);
    assert_int_equal(tally.last[BRZ_EVENT_ACTIVATION].cause, BRZ_CAUSE_CONNECTIVITY);
    assert_int_equal(tally.last[BRZ_EVENT_GROUP_FREED].piece_count, 3);
    assert_near_vector(tally.last[BRZ_EVENT_GROUP_FREED].point, v3(0.5, 4.5, 0.5), 1e-5);
    brz_body_state body = body_state(world, shard_state(world, column, 5).body);
    assert_near(body.mass, 3 * CONCRETE_DENSITY, 0.01);
    assert_near(body.moments.x + body.moments.y + body.moments.z, body.mass * (1 + 9 + 1) / 6, 0.1);
    run_for(world, 0.25);
    assert_near(shard_rigid(world, column, 5).velocity.y, -0.25 * TEST_GRAVITY, 0.01);
    run_for(world, 1);
    assert_near(shard_rigid(world, column, 5).centre.y, 4.5, 0.02);
}

static void without_clusterize_each_shard_falls_alone(void **state) {
    brz_world *world = *state;
    Plan plan = plan_of(1, 6, 1);
    plan.structure.clusterize = 0;
    brz_structure column = build_standing(world, plan);
    assert_ok(world, brz_structure_break_bond(world, column, bond_between(world, column, 2, 3)));
    step(world);
    assert_int_equal(count_phase(world, column, BRZ_SHARD_LOOSE), 3);
    assert_int_equal(motions_of(world, column).body_count, 1 + 3);
    assert_int_equal(take_events(world).counts[BRZ_EVENT_GROUP_FREED], 1);
}

static void a_path_is_lost_to_activation_demolition_and_slicing(void **state) {
    brz_world *world = *state;
    for (int way = 0; way < 4; way++) {
        Plan plan = plan_of(1, 4, 1);
        plan.shard.demolition = BRZ_DEMOLITION_RUNTIME;
        plan.shard.pose.position.x = 10 * way;
        brz_structure column = build_standing(world, plan);
        brz_rigid link = shard_state(world, column, 1).rigid;
        brz_plane plane = {{0, 1.5, 0}, {0, 1, 0}};
        assert_ok(world, way == 0   ? brz_rigid_activate(world, link)
                         : way == 1 ? brz_rigid_demolish(world, link, NULL)
                         : way == 2 ? brz_rigid_slice(world, link, &plane, 1)
                                    : brz_structure_remove(world, column, link));
        step(world);
        assert_int_equal(structure_state(world, column).standing_count, 1);
        assert_int_equal(structure_state(world, column).clustered_count, 2);
    }
}

static void a_long_way_round_still_holds(void **state) {
    brz_world *world = *state;
    brz_structure wall = build(world, plan_of(300, 3, 1));
    add_zone(world, wall, v3(0.5, 0.5, 0.5), v3(0.1, 0.1, 0.1));
    for (uint32_t x = 0; x < 299; x++) {
        destroy_shard(world, wall, 300 + x);
        step(world);
    }
    assert_int_equal(structure_state(world, wall).standing_count, 601);
    destroy_shard(world, wall, 599);
    step(world);
    assert_int_equal(structure_state(world, wall).standing_count, 300);
}

static bool is_mushroom(uint32_t x, uint32_t y, uint32_t z) {
    return y >= 3 || (x == 12 && z == 12);
}

static void five_thousand_blocks_fall_with_their_column(void **state) {
    brz_world *world = *state;
    Plan plan = plan_of(25, 11, 25);
    plan.has_block = is_mushroom;
    brz_structure mushroom = build_standing(world, plan);
    assert_int_equal(structure_state(world, mushroom).standing_count, 5003);
    destroy_shard(world, mushroom, 12 * 200 + 1);
    destroy_shard(world, mushroom, 12 * 200 + 2);
    step(world);
    assert_int_equal(structure_state(world, mushroom).standing_count, 1);
    run_for(world, 0.5);
    for (uint32_t i = 0; i < 5003; i++) {
        if (i < 2400 || i > 2402) {
            assert_near(shard_rigid(world, mushroom, i).velocity.y, -0.5 * TEST_GRAVITY, 0.01);
        }
    }
}

static void zones_are_oriented_and_later_ones_win(void **state) {
    brz_world *world = *state;
    brz_structure wall = build(world, plan_of(5, 5, 1));
    brz_zone_def zone = brz_zone_def_default();
    zone.pose = pose_narrow((Pose){{2.5, 2.5, 0.5}, {0, 0, sin(PI / 8), cos(PI / 8)}});
    zone.half_extents = (brz_vec3){5, 0.05F, 1};
    assert_ok(world, brz_structure_add_zone(world, wall, &zone));
    zone = brz_zone_def_default();
    zone.pose.position = v3(0.5, 0.5, 0.5); /* exactly the first block, touching three more */
    zone.unyielding = 0;
    assert_ok(world, brz_structure_add_zone(world, wall, &zone));
    step(world);
    for (uint32_t i = 0; i < 25; i++) {
        int off_diagonal = (int)(i % 5) - (int)(i / 5);
        assert_int_equal(shard_rigid(world, wall, i).is_unyielding,
                         i > 0 && off_diagonal * off_diagonal <= 1);
    }
    zone.half_extents = (brz_vec3){9, 9, 9};
    assert_ok(world, brz_structure_add_zone(world, wall, &zone));
    step(world);
    assert_int_equal(structure_state(world, wall).clustered_count, 25);
}

static void an_anchor_is_activated_only_if_it_is_activatable(void **state) {
    brz_world *world = *state;
    brz_structure column = build_standing(world, plan_of(1, 3, 1));
    brz_rigid anchor = shard_state(world, column, 0).rigid;
    assert_fails(world, brz_rigid_activate(world, anchor), BRZ_ERROR_STATE, "unyielding");
    brz_zone_def zone = brz_zone_def_default();
    zone.activatable = 1;
    assert_ok(world, brz_structure_add_zone(world, column, &zone));
    assert_ok(world, brz_rigid_activate(world, anchor));
    step(world);
    assert_near(structure_state(world, column).integrity, 0, 0);
}

static void a_freed_cluster_breaks_again_unless_that_is_off(void **state) {
    brz_world *world = *state;
    add_box(world, v3(0, -8, 0), v3(50, 0.5, 50), 0);
    for (uint32_t demolishable = 0; demolishable < 2; demolishable++) {
        Plan plan = plan_of(6, 4, 1);
        plan.structure.demolishable = demolishable;
        plan.shard.pose.position.z = 5.0 * demolishable;
        brz_structure wall = build_standing(world, plan);
        for (uint32_t x = 0; x < 6; x++) {
            destroy_shard(world, wall, x);
        }
        run_for(world, 2);
        assert_int_equal(count_phase(world, wall, BRZ_SHARD_LOOSE) > 0, demolishable);
        double lowest = INFINITY;
        for (uint32_t i = 6; i < 24; i++) {
            lowest = smaller(lowest, drawn_bounds(world, shard_state(world, wall, i).rigid).low.y);
        }
        assert_near(lowest, -7.5, 0.03);
    }
}

static void a_freed_cluster_has_the_settings_of_its_first_shard(void **state) {
    brz_world *world = *state;
    brz_structure row;
    assert_ok(world, brz_structure_create(world, NULL, &row));
    brz_cluster_def cluster = brz_cluster_def_default();
    cluster.distance_unit = BRZ_DISTANCE_METRES;
    cluster.distance = 2.5F;
    for (int i = 0; i < 8; i++) {
        brz_rigid_def def = shard_def();
        def.unyielding = i == 0;
        def.use_gravity = i != 1;
        brz_rigid block = add_block(world, def, v3(i, 0, 0), v3(1, 1, 1));
        assert_ok(world, brz_structure_add(world, row, block, i == 1 ? &cluster : NULL));
    }
    step(world);
    destroy_shard(world, row, 0);
    run_for(world, 0.5);
    assert_near(shard_rigid(world, row, 7).centre.y, 0, 1e-5);
    assert_ok(world, brz_structure_demolish(world, row, v3(7, 0, 0)));
    assert_int_equal(count_phase(world, row, BRZ_SHARD_LOOSE), 3);
}

static void a_struck_shard_keeps_its_bonds_until_it_is_activated(void **state) {
    brz_world *world = *state;
    turn_gravity_off(world);
    Plan plan = plan_of(1, 4, 1);
    plan.shard.activation_offset = 0.3F;
    brz_structure column = build_standing(world, plan);
    add_ball(world, v3(0.5, 1.5, -0.5), 0.2, 200, v3(0, 0, 5));
    run_for(world, 1);
    brz_rigid_state struck = shard_rigid(world, column, 1);
    assert_int_not_equal(struck.body.bits, 0);
    assert_int_equal(struck.simulation, BRZ_SIMULATION_INACTIVE);
    assert_between(struck.centre.z, 0.51, 0.8);
    assert_int_equal(shard_state(world, column, 1).bond_count, 2);
    assert_int_equal(structure_state(world, column).standing_count, 4);
    add_ball(world, v3(0.5, 1.5, 2), 0.2, 3000, v3(0, 0, -10));
    run_for(world, 0.5);
    assert_int_equal(shard_state(world, column, 1).phase, BRZ_SHARD_LOOSE);
    assert_int_equal(structure_state(world, column).standing_count, 1);
}

static void a_fast_ball_goes_through_a_wall_that_gives_way(void **state) {
    brz_world *world = *state;
    turn_gravity_off(world);
    for (int gives = 0; gives < 2; gives++) {
        Plan plan = plan_of(12, 12, 1);
        plan.grid.block = v3(0.25, 0.25, 0.2);
        plan.shard.pose.position.x = 10 * gives;
        plan.shard.activation_velocity = gives ? 1 : 0;
        brz_structure wall = build_standing(world, plan);
        brz_body ball = add_ball(world, v3(10 * gives + 1.5, 1.5, -1), 0.4, 2000, v3(0, 0, 20));
        run_for(world, 0.3);
        for (uint32_t i = 12; i < 144; i++) {
            uint32_t x = i % 12, y = i / 12;
            bool is_loose = shard_state(world, wall, i).phase == BRZ_SHARD_LOOSE;
            if (v3_length(v3(x - 5.5, y - 5.5, 0)) * 0.25 < 0.4) {
                assert_int_equal(is_loose, gives);
            }
        }
        assert_between(body_state(world, ball).velocity.z, gives ? 13 : -5, gives ? 19 : 0.1);
    }
}

static void a_hard_impact_demolishes_the_standing_shard_that_it_meets(void **state) {
    brz_world *world = *state;
    Plan plan = plan_of(3, 3, 1);
    plan.shard.demolition = BRZ_DEMOLITION_RUNTIME;
    brz_structure wall = build_standing(world, plan);
    add_ball(world, v3(1.5, 1.5, -0.5), 0.2, 300, v3(0, 0, 15));
    run_for(world, 0.1);
    assert_int_equal(shard_rigid(world, wall, 4).phase, BRZ_RIGID_BROKEN);
    assert_int_equal(structure_state(world, wall).standing_count, 8);
}

static void guns_and_bombs_reach_single_shards(void **state) {
    brz_world *world = *state;
    Plan plan = plan_of(9, 9, 1);
    plan.shard.activate_by_impact = 1;
    brz_structure wall = build_standing(world, plan);
    brz_gun gun;
    brz_shot shot;
    assert_ok(world, brz_gun_create(world, NULL, &gun));
    assert_ok(world, brz_gun_fire(world, gun, v3(1.5, 7.5, -5), v3(0, 0, 1), &shot));
    assert_int_equal(shot.rigid.bits, shard_state(world, wall, 64).rigid.bits);
    assert_int_equal(count_phase(world, wall, BRZ_SHARD_LOOSE), 1);
    assert_true(shard_rigid(world, wall, 64).velocity.z > 0);
    brz_bomb_def def = brz_bomb_def_default();
    def.position = v3(5.5, 3.5, -0.1);
    def.range = 1;
    brz_bomb bomb;
    assert_ok(world, brz_bomb_create(world, &def, &bomb));
    assert_ok(world, brz_bomb_explode(world, bomb));
    assert_int_equal(count_phase(world, wall, BRZ_SHARD_LOOSE), 1 + 9);
}

static void what_rests_on_a_shard_falls_with_it(void **state) {
    brz_world *world = *state;
    brz_structure ledge = build(world, plan_of(4, 1, 1));
    add_zone(world, ledge, v3(0, 0, 0), v3(0.5, 0.5, 0.5));
    brz_body crate = add_box(world, v3(3.5, 1.25, 0.5), v3(0.25, 0.25, 0.25), 10);
    run_for(world, 4);
    assert_false(body_state(world, crate).is_awake);
    assert_near(body_state(world, crate).pose.position.y, 1.25, 0.005);
    destroy_shard(world, ledge, 1);
    run_for(world, 1);
    assert_between(body_state(world, crate).pose.position.y, -4, -3);
}

static void shards_of_other_layers_keep_their_filters(void **state) {
    brz_world *world = *state;
    brz_structure pair;
    assert_ok(world, brz_structure_create(world, NULL, &pair));
    for (uint32_t i = 0; i < 2; i++) {
        brz_rigid_def def = shard_def();
        def.unyielding = 1;
        def.group = 64U << i;
        def.mask = 1;
        assert_ok(world, brz_structure_add(world, pair,
                                           add_block(world, def, v3(i, 0, 0), v3(1, 1, 1)), NULL));
    }
    step(world);
    assert_int_equal(body_state(world, shard_state(world, pair, 0).body).group, 64);
    assert_int_equal(body_state(world, shard_state(world, pair, 1).body).group, 128);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_wall_stands_for_a_minute_and_allocates_nothing),
        WORLD_TEST(what_loses_its_path_falls_in_the_same_step_as_one_cluster),
        WORLD_TEST(without_clusterize_each_shard_falls_alone),
        WORLD_TEST(a_path_is_lost_to_activation_demolition_and_slicing),
        WORLD_TEST(a_long_way_round_still_holds),
        WORLD_TEST(five_thousand_blocks_fall_with_their_column),
        WORLD_TEST(zones_are_oriented_and_later_ones_win),
        WORLD_TEST(an_anchor_is_activated_only_if_it_is_activatable),
        WORLD_TEST(a_freed_cluster_breaks_again_unless_that_is_off),
        WORLD_TEST(a_freed_cluster_has_the_settings_of_its_first_shard),
        WORLD_TEST(a_struck_shard_keeps_its_bonds_until_it_is_activated),
        WORLD_TEST(a_fast_ball_goes_through_a_wall_that_gives_way),
        WORLD_TEST(a_hard_impact_demolishes_the_standing_shard_that_it_meets),
        WORLD_TEST(guns_and_bombs_reach_single_shards),
        WORLD_TEST(what_rests_on_a_shard_falls_with_it),
        WORLD_TEST(shards_of_other_layers_keep_their_filters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
