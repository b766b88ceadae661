/* The world's budget of work, beside the same world with none. */
#include "support/shapes.h"
#include "support/snapshots.h"
#include "support/walls.h"

#include <stdlib.h>

enum { WORK = 1500 };

static brz_world *new_world_with_budget(uint32_t work) {
    brz_world *world = new_weightless_world();
    brz_budget_def def = brz_budget_def_default();
    def.work = work;
    assert_ok(world, brz_world_set_budget(world, &def));
    return world;
}

static brz_budget_state budget_of(brz_world *world) {
    brz_budget_state state;
    assert_ok(world, brz_world_get_budget_state(world, &state));
    return state;
}

static uint32_t steps_to_catch_up(brz_world *world) {
    uint32_t steps = 0;
    do {
        run_for(world, 1.0 / 60);
        assert_true(++steps < 100);
    } while (budget_of(world).put_off > 0);
    return steps;
}

static brz_rigid_state shard_of(brz_world *world, brz_structure wall, uint32_t index) {
    brz_shard_state shard;
    assert_ok(world, brz_structure_get_shard(world, wall, index, &shard));
    return rigid_state(world, shard.rigid);
}

static void a_breach_opens_from_the_middle_and_ends_as_large(void **state) {
    (void)state;
    enum { SHARDS = 500 };
    const Vec3 rocket = {0, 1.6, 0.6};
    brz_world *worlds[2] = {new_world_with_budget(0), new_world_with_budget(WORK)};
    brz_structure walls[2];
    for (int i = 0; i < 2; i++) {
        walls[i] = add_shard_wall(worlds[i], v3(6, 3, 0.2), SHARDS, brz_structure_def_default());
        run_for(worlds[i], 1.0 / 60);
    }
    double distances[SHARDS];
    for (uint32_t i = 0; i < SHARDS; i++) {
        distances[i] = v3_distance(shard_of(worlds[1], walls[1], i).centre, rocket);
    }
    for (int i = 0; i < 2; i++) {
        set_off_rocket(worlds[i], rocket, 1.3);
        run_for(worlds[i], 1.0 / 60);
    }
    uint32_t wanted = SHARDS - wall_state(worlds[0], walls[0]).standing_count;
    uint32_t freed = SHARDS - wall_state(worlds[1], walls[1]).standing_count;
    assert_in_range(freed, 10, wanted / 2);
    assert_true(budget_of(worlds[0]).work_last_step > 2 * WORK);
    assert_in_range(budget_of(worlds[1]).work_last_step, WORK / 2, WORK + 100);
    assert_int_equal(budget_of(worlds[1]).put_off + freed, wanted);
    for (uint32_t i = 0; i < SHARDS; i++) {
        assert_true(shard_of(worlds[1], walls[1], i).body.bits == 0 || distances[i] < 1.1);
    }

    /* What waits is in a snapshot. */
    Saved saved = save_world(worlds[1]);
    load_world(worlds[1], saved);
    assert_saves_as(worlds[1], saved);
    free(saved.bytes);
    uint32_t steps = steps_to_catch_up(worlds[1]);
    assert_in_range(steps, 6, 30);
    run_for(worlds[0], (steps + 2) / 60.0);
    run_for(worlds[1], 2.0 / 60);
    assert_int_equal(SHARDS - wall_state(worlds[1], walls[1]).standing_count, wanted);
    double momenta[2] = {totals_of(worlds[0], (brz_body){0}).momentum.z,
                         totals_of(worlds[1], (brz_body){0}).momentum.z};
    assert_between(momenta[1] / momenta[0], 0.7, 1.2);
    brz_world_destroy(worlds[0]);
    brz_world_destroy(worlds[1]);
}

static void a_large_fracture_is_cut_in_instalments_to_the_same_pieces(void **state) {
    (void)state;
    brz_world *worlds[2] = {new_world_with_budget(0), new_world_with_budget(WORK)};
    brz_rigid blobs[2];
    for (int i = 0; i < 2; i++) {
        brz_rigid_def def = brz_rigid_def_default();
        def.mesh = shape_blob(worlds[i], 1, 12000, 1);
        def.demolition = BRZ_DEMOLITION_RUNTIME;
        blobs[i] = new_rigid(worlds[i], &def);
        assert_ok(worlds[i], brz_rigid_demolish(worlds[i], blobs[i], &(Vec3){1, 0, 0}));
    }
    run_for(worlds[1], 2.0 / 60);
    assert_int_equal(rigid_state(worlds[1], blobs[1]).phase, BRZ_RIGID_BREAKING);
    assert_in_range(budget_of(worlds[1]).work_last_step, WORK / 2, WORK);
    Saved saved = save_world(worlds[1]);
    load_world(worlds[1], saved);
    free(saved.bytes);
    assert_in_range(steps_to_catch_up(worlds[1]), 2, 8);
    uint32_t count = rigid_state(worlds[0], blobs[0]).child_count;
    assert_int_equal(rigid_state(worlds[1], blobs[1]).child_count, count);
    for (uint32_t i = 0; i < count; i++) {
        assert_near(child_state(worlds[1], blobs[1], i).volume,
                    child_state(worlds[0], blobs[0], i).volume, 0);
    }
    brz_world_destroy(worlds[0]);
    brz_world_destroy(worlds[1]);
}

static void a_hitter_goes_on_through_a_wall_that_has_to_wait(void **state) {
    (void)state;
    double speeds[2];
    for (int i = 0; i < 2; i++) {
        brz_world *world = new_world_with_budget(i == 1 ? WORK : 0);
        brz_fracture_def fracture = brz_fracture_def_default();
        fracture.amount = 200;
        brz_rigid_def def = box_def(world, v3(0, 0, 0), v3(3, 3, 0.1));
        def.simulation = BRZ_SIMULATION_STATIC;
        def.demolition = BRZ_DEMOLITION_RUNTIME;
        def.fracture = &fracture;
        brz_rigid wall = new_rigid(world, &def);
        brz_body ball = add_ball(world, v3(0, 0, -1), 0.4, 500, v3(0, 0, 20));
        run_for(world, 0.5);
        assert_true(is_broken(world, wall));
        assert_int_equal(budget_of(world).steps_short > 2, i == 1);
        speeds[i] = body_state(world, ball).velocity.z;
        assert_near(totals_of(world, ball).momentum.z, 500 * 20, 100);
        brz_world_destroy(world);
    }
    assert_between(speeds[1] / speeds[0], 0.8, 1.1);
}

static void a_group_stays_whole_for_longer(void **state) {
    (void)state;
    brz_world *world = new_world_with_budget(WORK);
    brz_structure_def def = brz_structure_def_default();
    def.clusterize = 0;
    brz_structure wall = add_shard_wall(world, v3(3, 6, 0.3), 300, def);
    for (uint32_t i = 0; i < wall_state(world, wall).bond_count; i++) {
        brz_bond_state bond;
        assert_ok(world, brz_structure_get_bond(world, wall, i, &bond));
        if (shard_of(world, wall, bond.first).is_unyielding !=
            shard_of(world, wall, bond.second).is_unyielding) {
            assert_ok(world, brz_structure_break_bond(world, wall, i));
        }
    }
    run_for(world, 1.0 / 60);
    assert_true(wall_state(world, wall).clustered_count > 250);
    assert_int_equal(budget_of(world).groups_kept_whole, 1);
    assert_in_range(steps_to_catch_up(world), 12, 64);
    assert_int_equal(wall_state(world, wall).clustered_count, 0);
    assert_near(totals_of(world, (brz_body){0}).top_speed, 0, 0.5);
    brz_world_destroy(world);
}

static void bombs_wait_their_turn_and_crumbs_become_effects(void **state) {
    (void)state;
    brz_world *world = new_world_with_budget(100);
    brz_rigid_def def = cube_def(world, v3(0, 0, 0));
    def.scale = (brz_vec3){0.05F, 0.05F, 0.05F};
    def.min_size = 0;
    brz_rigid cube = new_rigid(world, &def);
    for (int i = 0; i < 4; i++) {
        def.pose.position.y += 10;
        (void)new_rigid(world, &def);
    }
    brz_body ball = add_ball(world, v3(9, 0, 0), 0.1, 1, v3(0, 0, 0));
    set_off_rocket(world, v3(8, 0, 0), 2);
    assert_near(body_state(world, ball).velocity.x, 0, 0);
    run_for(world, 1.0 / 60);
    assert_true(body_state(world, ball).velocity.x > 1);

    assert_ok(world, brz_rigid_demolish(world, cube, NULL));
    (void)steps_to_catch_up(world);
    brz_event effect;
    uint32_t effects = drain_events(world, BRZ_EVENT_EFFECT, &effect);
    assert_true(effects > 0 && effect.mass > 0);
    assert_int_equal(budget_of(world).crumbs_removed, effects);
    assert_int_equal(rigid_state(world, cube).child_count + effects, 15);
    brz_world_destroy(world);
}

/* Six concrete walls round a rocket, each further away than the last. */
static void blast_local_walls(brz_world *world, brz_rigid walls[6]) {
    for (int i = 0; i < 6; i++) {
        Vec3 way = v3_scale(v3_axis(i % 3), i < 3 ? 1 : -1);
        Vec3 size = v3_add_scaled(v3(1, 1, 1), v3_axis(i % 3), -0.9);
        brz_rigid_def def = box_def(world, v3_scale(way, 0.6 + 0.005 * i), size);
        def.simulation = BRZ_SIMULATION_STATIC;
        def.demolition = BRZ_DEMOLITION_LOCAL;
        def.material = brz_material_preset(world, BRZ_PRESET_CONCRETE);
        walls[i] = new_rigid(world, &def);
    }
    run_for(world, 1.0 / 60);
    brz_bomb_def def = brz_bomb_def_default();
    def.range = 0.73F;
    def.damage = 400;
    brz_bomb bomb;
    assert_ok(world, brz_bomb_create(world, &def, &bomb));
    assert_ok(world, brz_bomb_explode(world, bomb));
}

static void holes_wait_nearest_first_and_have_fewer_pieces(void **state) {
    (void)state;
    brz_world *worlds[2] = {new_world_with_budget(0), new_world_with_budget(WORK)};
    brz_rigid walls[2][6];
    blast_local_walls(worlds[0], walls[0]);
    blast_local_walls(worlds[1], walls[1]);
    const double whole = 0.1;
    assert_true(rigid_state(worlds[0], walls[0][5]).volume < 0.9 * whole);
    assert_true(rigid_state(worlds[1], walls[1][0]).volume < 0.9 * whole);
    assert_near(rigid_state(worlds[1], walls[1][5]).volume, whole, 1e-6);

    Saved saved = save_world(worlds[1]);
    load_world(worlds[1], saved);
    assert_saves_as(worlds[1], saved);
    free(saved.bytes);
    assert_in_range(steps_to_catch_up(worlds[1]), 2, 6);
    for (int i = 0; i < 6; i++) {
        assert_near(rigid_state(worlds[1], walls[1][i]).volume,
                    rigid_state(worlds[0], walls[0][i]).volume, 0.2 * whole);
    }
    assert_true(2 * counters_of(worlds[1]).live_pieces < counters_of(worlds[0]).live_pieces);
    brz_world_destroy(worlds[0]);
    brz_world_destroy(worlds[1]);
}

static void coarse_colliders_have_fewer_corners_and_the_same_pieces(void **state) {
    (void)state;
    brz_world *world = new_bare_world(NULL);
    brz_mesh blob = shape_blob(world, 1, 6000, 1);
    uint32_t corners[2] = {0, 0};
    double volumes[2];
    brz_fracture_def def = brz_fracture_def_default();
    for (def.coarse_colliders = 0; def.coarse_colliders < 2; def.coarse_colliders++) {
        brz_pieces pieces;
        brz_piece piece = {.volume = 0};
        assert_ok(world, brz_mesh_fracture(world, blob, &def, &pieces));
        for (uint32_t i = 0; i < def.amount; i++) {
            assert_ok(world, brz_pieces_get_piece(world, pieces, i, &piece));
            for (uint32_t k = 0; k < piece.hull_count; k++) {
                brz_piece_hull hull;
                assert_ok(world, brz_pieces_get_hull(world, pieces, i, k, &hull));
                corners[def.coarse_colliders] += hull.vertex_count;
            }
        }
        volumes[def.coarse_colliders] = piece.volume;
    }
    assert_in_range(corners[1], 8 * def.amount, corners[0] / 2);
    assert_near(volumes[1], volumes[0], 0);
    brz_world_destroy(world);
}

static void struck_shards_break_into_their_own_amount(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.amount = 30;
    brz_rigid_def shards = cube_def(world, v3(0, 0, 0));
    shards.fracture = &fracture;
    brz_structure_def def = brz_structure_def_default();
    def.shards = &shards;
    brz_structure block;
    for (def.shard_amount = 0; def.shard_amount < 8; def.shard_amount += 4) {
        assert_ok(world, brz_structure_create(world, &def, &block));
        assert_int_equal(wall_state(world, block).shard_count, 30);
        brz_rigid shard = child_at(world, wall_state(world, block).root, 7);
        assert_ok(world, brz_rigid_demolish(world, shard, NULL));
        assert_int_equal(rigid_state(world, shard).child_count, def.shard_amount ? 4 : 30);
    }
    def.shards = NULL;
    assert_fails(world, brz_structure_create(world, &def, &block), BRZ_ERROR_ARGUMENT,
                 "shard_amount");
    brz_world_destroy(world);
}

static void bad_budgets_are_refused_and_the_rate_is_measured(void **state) {
    (void)state;
    brz_world *world = new_bare_world(NULL);
    brz_budget_def def = brz_budget_def_default();
    def.debris_share = 1;
    assert_fails(world, brz_world_set_budget(world, &def), BRZ_ERROR_ARGUMENT, "debris_share");
    double rate = 0;
    assert_ok(world, brz_measure_work_rate(world, &rate));
    assert_true(rate > 0 && isfinite(rate));
    brz_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_breach_opens_from_the_middle_and_ends_as_large),
        cmocka_unit_test(a_large_fracture_is_cut_in_instalments_to_the_same_pieces),
        cmocka_unit_test(a_hitter_goes_on_through_a_wall_that_has_to_wait),
        cmocka_unit_test(a_group_stays_whole_for_longer),
        cmocka_unit_test(bombs_wait_their_turn_and_crumbs_become_effects),
        cmocka_unit_test(holes_wait_nearest_first_and_have_fewer_pieces),
        cmocka_unit_test(coarse_colliders_have_fewer_corners_and_the_same_pieces),
        cmocka_unit_test(struck_shards_break_into_their_own_amount),
        cmocka_unit_test(bad_budgets_are_refused_and_the_rate_is_measured),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
