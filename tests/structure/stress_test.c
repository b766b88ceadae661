/* Stress as a user meets it. The solver itself is tested in tests/graph. */
#include "structure/blocks.h"

#define TENSION 3e6 /* concrete's, Pa */

static const double weight_of_cube = CONCRETE_DENSITY * TEST_GRAVITY;

static Plan stress_plan(uint32_t x, uint32_t y, uint32_t z, Vec3 block) {
    Plan plan = plan_of(x, y, z);
    plan.grid.block = block;
    plan.structure.use_stress = 1;
    return plan;
}

/* Held by the blocks at x = 0. */
static brz_structure build_cantilever(brz_world *world, Plan plan) {
    brz_structure beam = build(world, plan);
    add_zone(world, beam, plan.shard.pose.position, v3(plan.grid.block.x / 2, 100, 100));
    return beam;
}

/* Returns the number of steps. */
static int solve(brz_world *world, brz_structure structure) {
    int steps = 0;
    do {
        step(world);
        assert_in_range(++steps, 1, 5000);
    } while (structure_state(world, structure).is_solving);
    return steps;
}

static bool stands(brz_world *world, Plan plan) {
    brz_structure beam = build_cantilever(world, plan);
    solve(world, beam);
    bool is_whole = structure_state(world, beam).broken_count == 0;
    assert_ok(world, brz_structure_destroy(world, beam));
    return is_whole;
}

static void the_anchors_carry_the_weight_of_a_fractured_block(void **state) {
    brz_world *world = *state;
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.amount = 300;
    brz_rigid_def shards = brz_rigid_def_default();
    shards.mesh = box_mesh(world, v3(3, 6, 1));
    shards.fracture = &fracture;
    shards.pose = pose_narrow((Pose){{500, 3, -70}, quat_normalize((Quat){0.1, 0.4, 0, 1})});
    brz_structure_def def = brz_structure_def_default();
    def.shards = &shards;
    def.use_stress = 1;
    brz_structure block;
    assert_ok(world, brz_structure_create(world, &def, &block));
    add_zone(world, block, v3(500, 0, -70), v3(10, 0.6, 10));
    solve(world, block);
    double weight = 0;
    for (uint32_t i = 0; i < structure_state(world, block).shard_count; i++) {
        brz_rigid_state shard = shard_rigid(world, block, i);
        weight += shard.is_unyielding ? 0 : shard.mass * TEST_GRAVITY;
    }
    assert_int_equal(structure_state(world, block).broken_count, 0);
    assert_near_vector(structure_state(world, block).reaction, v3(0, weight, 0), 0.01 * weight);
}

static void a_cantilever_has_its_root_moment_whichever_way_is_up(void **state) {
    brz_world *world = *state;
    brz_structure beam = build_cantilever(world, stress_plan(21, 1, 1, v3(0.2, 0.4, 0.3)));
    double w = weight_of_cube * 0.4 * 0.3, moment = w * 4 * 4 / 2;
    solve(world, beam);
    brz_bond_state root = bond_state(world, beam, bond_between(world, beam, 0, 1));
    assert_near_vector(root.force, v3(0, -w * 4, 0), 0.01 * w * 4);
    assert_near_vector(root.moment, v3(0, 0, -moment), 0.02 * moment);
    assert_near(root.load, moment / (0.3 * 0.4 * 0.4 / 6) / TENSION, 0.01);
    assert_near(structure_state(world, beam).worst_load, root.load, 0);
    assert_ok(world, brz_bullet_set_gravity(world, v3(0, 0, -TEST_GRAVITY / 2)));
    solve(world, beam);
    root = bond_state(world, beam, bond_between(world, beam, 0, 1));
    assert_near_vector(root.moment, v3(0, moment / 2, 0), 0.01 * moment);
    assert_near(root.load, moment / 2 / (0.4 * 0.3 * 0.3 / 6) / TENSION, 0.01);
}

/* Beam theory: 3 rho g L^2 / h reaches the strength. */
static void a_cantilever_fails_at_the_length_of_beam_theory(void **state) {
    double limit = sqrt(TENSION * 0.3 / (3 * weight_of_cube));
    for (uint32_t layers = 1; layers <= 3; layers += 2) {
        for (uint32_t factor = 1; factor <= 2; factor++) {
            Vec3 block = v3(factor * limit / 40, 0.3 / layers, 0.2);
            Plan plan = stress_plan(1 + 38, layers, 2, block);
            plan.structure.strength_multiplier = (float)(factor * factor);
            assert_true(stands(*state, plan));
            plan.grid.x = 1 + 42;
            assert_false(stands(*state, plan));
            plan.structure.use_stress = 0;
            assert_true(stands(*state, plan));
        }
    }
}

static brz_material material_with(brz_world *world, float tension, float compression, float shear) {
    brz_material_def def = brz_material_def_default();
    def.tension_strength = tension;
    def.compression_strength = compression;
    def.shear_strength = shear;
    brz_material material;
    assert_ok(world, brz_material_create(world, &def, &material));
    return material;
}

/* One cube on another, pulled, pressed or sheared by gravity. Shearing bends it too, threefold. */
static void each_strength_of_the_material_limits_its_own_load(void **state) {
    brz_world *world = *state;
    for (int i = 0; i < 6; i++) {
        int kind = i / 2;
        float limit = (float)(weight_of_cube * (i % 2 ? 1.03 : 0.97));
        Plan plan = stress_plan(2, 1, 1, v3(1, 1, 1));
        plan.shard.material = material_with(world, kind == 0 ? limit : 1e9F,
                                            kind == 1 ? limit : 1e9F, kind == 2 ? limit : 1e9F);
        const Vec3 ways[] = {{1, 0, 0}, {-1, 0, 0}, {0, -1, 0}};
        assert_ok(world, brz_bullet_set_gravity(world, v3_scale(ways[kind], TEST_GRAVITY)));
        assert_int_equal(stands(world, plan), i % 2);
    }
}

static void an_edited_material_is_judged_again(void **state) {
    brz_world *world = *state;
    Plan plan = stress_plan(4, 1, 1, v3(1, 1, 1));
    plan.shard.material = material_with(world, 1e6F, 1e9F, 1e9F);
    brz_structure beam = build_cantilever(world, plan);
    solve(world, beam);
    double load = structure_state(world, beam).worst_load;
    brz_material_def def;
    assert_ok(world, brz_material_get_def(world, plan.shard.material, &def));
    def.density /= 2;
    assert_ok(world, brz_material_set_def(world, plan.shard.material, &def));
    solve(world, beam);
    assert_near(structure_state(world, beam).worst_load, load / 2, 0.005);
    def.tension_strength /= 4;
    assert_ok(world, brz_material_set_def(world, plan.shard.material, &def));
    solve(world, beam);
    assert_int_equal(structure_state(world, beam).standing_count, 1);
    assert_int_equal(take_events(world).last[BRZ_EVENT_BOND_BROKEN].cause, BRZ_CAUSE_STRESS);
}

static void a_resting_body_weighs_on_it_awake_or_asleep_until_it_goes(void **state) {
    brz_world *world = *state;
    brz_structure beam = build_cantilever(world, stress_plan(4, 1, 1, v3(1, 1, 1)));
    brz_body crate = add_box(world, v3(3.5, 1.3, 0.5), v3(0.3, 0.3, 0.3), 5000);
    for (int round = 0; round < 3; round++) {
        if (round == 2) {
            assert_false(body_state(world, crate).is_awake);
            assert_ok(world, brz_bullet_body_destroy(world, crate));
        }
        run_for(world, round == 1 ? 4 : 1);
        double extra = round < 2 ? 5000 * TEST_GRAVITY : 0;
        brz_bond_state root = bond_state(world, beam, bond_between(world, beam, 0, 1));
        assert_near(-root.force.y / (3 * weight_of_cube + extra), 1, 0.01);
        assert_near(-root.moment.z / (4.5 * weight_of_cube + 2.5 * extra), 1, 0.02);
    }
}

static void settled_rubble_still_weighs_on_it(void **state) {
    brz_world *world = *state;
    brz_structure beam = build_cantilever(world, stress_plan(4, 1, 3, v3(1, 1, 1)));
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.pattern = BRZ_PATTERN_VOXELS;
    fracture.cell_size = 0.5F;
    brz_rigid_def def = cube_def(world, v3(2.5, 1.5, 1.5));
    def.fracture = &fracture;
    assert_ok(world, brz_rigid_demolish(world, new_rigid(world, &def), NULL));
    run_for(world, 3);
    brz_debris_state debris;
    assert_ok(world, brz_world_get_debris_state(world, &debris));
    assert_int_equal(debris.awake, 0);
    assert_near(structure_state(world, beam).reaction.y / weight_of_cube, 9 + 1, 0.1);
}

static bool survives_drop(brz_world *world, double speed, double hertz) {
    brz_structure beam = build_cantilever(world, stress_plan(5, 1, 1, v3(0.5, 0.3, 0.5)));
    assert_ok(world, brz_structure_set_up(world, beam));
    brz_body ball = add_ball(world, v3(2.25, 0.5, 0.25), 0.2, 100, v3(0, -speed, 0));
    run_at(world, 0.3, hertz);
    bool is_whole = structure_state(world, beam).broken_count == 0;
    assert_ok(world, brz_structure_destroy(world, beam));
    assert_ok(world, brz_bullet_body_destroy(world, ball));
    return is_whole;
}

/* The root takes 22.5 kN m, of which its own weight uses 7.1. An impulse counts as spread over
 * 0.05 s, so at 1.75 m from the root about 440 N s break it. */
static void an_impact_breaks_what_the_same_weight_at_rest_does_not(void **state) {
    for (int hertz = 30; hertz <= 240; hertz *= 2) {
        assert_true(survives_drop(*state, 3, hertz));
        assert_false(survives_drop(*state, 5, hertz));
    }
}

static void a_bomb_loads_what_it_does_not_free(void **state) {
    brz_world *world = *state;
    for (int is_strong = 0; is_strong < 2; is_strong++) {
        brz_structure wall = build_standing(world, stress_plan(4, 8, 1, v3(0.5, 0.5, 0.2)));
        brz_bomb_def def = brz_bomb_def_default();
        def.position = v3(1, 3, -1);
        def.impulse = is_strong ? 1000 : 20;
        brz_bomb bomb;
        assert_ok(world, brz_bomb_create(world, &def, &bomb));
        assert_ok(world, brz_bomb_explode(world, bomb));
        step(world);
        assert_int_equal(structure_state(world, wall).integrity < 1, is_strong);
        assert_ok(world, brz_structure_destroy(world, wall));
    }
}

static bool is_table(uint32_t x, uint32_t y, uint32_t z) {
    (void)z;
    return y == 2 || x % 4 == 0;
}

static void when_a_support_goes_its_load_moves_and_collapse_spreads(void **state) {
    brz_world *world = *state;
    Plan plan = stress_plan(9, 3, 1, v3(1, 0.4, 1));
    plan.has_block = is_table;
    brz_structure table = build_standing(world, plan);
    solve(world, table);
    uint32_t foot = bond_between(world, table, 0, 3);
    double before = bond_state(world, table, foot).force.y;
    destroy_shard(world, table, 4);
    solve(world, table);
    assert_near(bond_state(world, table, foot).force.y, -5.5 * 0.4 * weight_of_cube, 100);
    assert_true(bond_state(world, table, foot).force.y < 1.4 * before);
    assert_int_equal(structure_state(world, table).standing_count, 14);
    destroy_shard(world, table, 5);
    solve(world, table);
    assert_in_range(structure_state(world, table).standing_count, 3, 6);
}

static void a_small_budget_takes_longer_and_breaks_nothing_early(void **state) {
    brz_world *world = *state;
    Plan plan = stress_plan(30, 2, 2, v3(0.3, 0.2, 0.2));
    brz_structure quick = build_cantilever(world, plan);
    step(world);
    assert_true(structure_state(world, quick).broken_count > 0);
    plan.structure.stress_budget = 100;
    plan.shard.pose.position.z = 5;
    brz_structure slow = build_cantilever(world, plan);
    for (int i = 0; i < 20; i++) {
        step(world);
        assert_true(structure_state(world, slow).is_solving);
        assert_int_equal(structure_state(world, slow).broken_count, 0);
    }
    solve(world, slow);
    assert_int_equal(structure_state(world, slow).broken_count,
                     structure_state(world, quick).broken_count);
}

/* The least budget would show any solve as one that is under way. */
static void loads_that_do_not_change_start_no_solve(void **state) {
    brz_world *world = *state;
    Plan plan = stress_plan(4, 2, 2, v3(1, 1, 1));
    plan.structure.stress_budget = 100;
    brz_structure beam = build_cantilever(world, plan);
    add_box(world, v3(3.5, 2.3, 0.5), v3(0.3, 0.3, 0.3), 2000);
    run_for(world, 1.5);
    for (int i = 0; i < 120; i++) {
        step(world);
        assert_false(structure_state(world, beam).is_solving);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(the_anchors_carry_the_weight_of_a_fractured_block),
        WORLD_TEST(a_cantilever_has_its_root_moment_whichever_way_is_up),
        WORLD_TEST(a_cantilever_fails_at_the_length_of_beam_theory),
        WORLD_TEST(each_strength_of_the_material_limits_its_own_load),
        WORLD_TEST(an_edited_material_is_judged_again),
        WORLD_TEST(a_resting_body_weighs_on_it_awake_or_asleep_until_it_goes),
        WORLD_TEST(settled_rubble_still_weighs_on_it),
        WORLD_TEST(an_impact_breaks_what_the_same_weight_at_rest_does_not),
        WORLD_TEST(a_bomb_loads_what_it_does_not_free),
        WORLD_TEST(when_a_support_goes_its_load_moves_and_collapse_spreads),
        WORLD_TEST(a_small_budget_takes_longer_and_breaks_nothing_early),
        WORLD_TEST(loads_that_do_not_change_start_no_solve),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
