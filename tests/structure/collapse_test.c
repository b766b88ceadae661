#include "structure/blocks.h"

enum { TILES = 5 };

/* Tile i is a cube of 0.2 (i + 1) m. Each hangs from one anchor, and touches nothing else. */
static brz_structure hang_tiles(brz_world *world, brz_structure_kind kind) {
    brz_structure_def def = brz_structure_def_default();
    def.kind = kind;
    brz_structure structure;
    assert_ok(world, brz_structure_create(world, &def, &structure));
    for (int i = 0; i < TILES; i++) {
        double edge = 0.2 * (i + 1);
        brz_rigid tile =
            add_block(world, shard_def(), v3(2 * i - 4, -edge / 2, 0), v3(edge, edge, edge));
        assert_ok(world, brz_structure_add(world, structure, tile, NULL));
    }
    brz_rigid_def beam = shard_def();
    beam.unyielding = 1;
    assert_ok(world, brz_structure_add(world, structure,
                                       add_block(world, beam, v3(0, 0.5, 0), v3(10, 1, 2)), NULL));
    return structure;
}

static void assert_smallest_are_loose(brz_world *world, brz_structure structure, uint32_t count) {
    for (uint32_t i = 0; i < TILES; i++) {
        assert_int_equal(shard_state(world, structure, i).phase == BRZ_SHARD_LOOSE, i < count);
    }
}

static void a_threshold_breaks_the_bonds_or_frees_the_shards_under_it(void **state) {
    brz_world *world = *state;
    for (int kind = BRZ_STRUCTURE_CONNECTIVITY; kind <= BRZ_STRUCTURE_CLUSTER; kind++) {
        brz_structure tiles = hang_tiles(world, (brz_structure_kind)kind);
        assert_ok(world, brz_structure_collapse(world, tiles, BRZ_COLLAPSE_AREA, 0.35F));
        assert_smallest_are_loose(world, tiles, 2);
        assert_int_equal(take_events(world).last[BRZ_EVENT_BOND_BROKEN].cause, BRZ_CAUSE_COLLAPSE);
        assert_ok(world, brz_structure_collapse(world, tiles, BRZ_COLLAPSE_SIZE, 1.38F));
        assert_smallest_are_loose(world, tiles, 3);
        assert_ok(world, brz_structure_collapse(world, tiles, BRZ_COLLAPSE_SIZE, 1.39F));
        assert_smallest_are_loose(world, tiles, 4);
        assert_near(structure_state(world, tiles).integrity, 2.0 / 6, 1e-6);
    }
}

static void a_share_is_of_the_range_from_smallest_to_largest(void **state) {
    brz_world *world = *state;
    brz_structure tiles = hang_tiles(world, BRZ_STRUCTURE_CONNECTIVITY);
    assert_ok(world, brz_structure_collapse_share(world, tiles, BRZ_COLLAPSE_AREA, 0));
    brz_structure_state ranges = structure_state(world, tiles);
    assert_int_equal(ranges.broken_count, 0);
    assert_near(ranges.smallest_area, 0.04, 1e-6);
    assert_near(ranges.largest_area, 1, 1e-6);
    assert_near(ranges.smallest_size, 0.2 * sqrt(3), 1e-6);
    assert_near(ranges.largest_size, sqrt(105), 1e-5);
    assert_ok(world, brz_structure_collapse_share(world, tiles, BRZ_COLLAPSE_AREA, 0.12F));
    assert_smallest_are_loose(world, tiles, 1);
    assert_ok(world, brz_structure_collapse_share(world, tiles, BRZ_COLLAPSE_AREA, 0.13F));
    assert_smallest_are_loose(world, tiles, 2);
    assert_ok(world, brz_structure_collapse_share(world, tiles, BRZ_COLLAPSE_SIZE, 0.12F));
    assert_smallest_are_loose(world, tiles, 4);
}

static void all_of_the_range_breaks_every_bond_even_if_they_are_equal(void **state) {
    brz_world *world = *state;
    for (int kind = BRZ_COLLAPSE_AREA; kind <= BRZ_COLLAPSE_RANDOM; kind++) {
        brz_structure wall = build_standing(world, plan_of(4, 3, 1));
        assert_ok(world, brz_structure_collapse_share(world, wall, (brz_collapse_kind)kind, 1));
        assert_int_equal(structure_state(world, wall).broken_count, 17);
        assert_int_equal(count_phase(world, wall, BRZ_SHARD_LOOSE), 8);
    }
}

/* Every shard is an anchor, so that only the collapse decides which have bonds. */
static brz_structure build_slab(brz_world *world, uint64_t seed) {
    Plan plan = plan_of(12, 1, 12);
    plan.structure.seed = seed;
    return build_standing(world, plan);
}

static void random_collapse_takes_that_share_of_the_shards_by_the_seed(void **state) {
    brz_world *world = *state;
    brz_structure slabs[3] = {build_slab(world, 1), build_slab(world, 1), build_slab(world, 2)};
    assert_ok(world, brz_structure_collapse(world, slabs[0], BRZ_COLLAPSE_RANDOM, 10));
    assert_ok(world, brz_structure_collapse(world, slabs[0], BRZ_COLLAPSE_RANDOM, 30));
    assert_ok(world, brz_structure_collapse_share(world, slabs[1], BRZ_COLLAPSE_RANDOM, 0.3F));
    assert_ok(world, brz_structure_collapse(world, slabs[2], BRZ_COLLAPSE_RANDOM, 30));
    uint32_t freed = 0, differences = 0;
    for (uint32_t i = 0; i < 144; i++) {
        uint32_t bonds = shard_state(world, slabs[0], i).bond_count;
        assert_int_equal(shard_state(world, slabs[1], i).bond_count, bonds);
        differences += (shard_state(world, slabs[2], i).bond_count == 0) != (bonds == 0);
        freed += bonds == 0;
    }
    assert_near(freed, 0.3 * 144, 15);
    assert_near(differences, 2 * 0.3 * 0.7 * 144, 18);
}

/* The tiles go at shares of 0, 0.125, 0.333 and 0.625; the rises are to 0.1, 0.3, 0.5 and 0.7. */
static void a_timed_collapse_rises_in_steps(void **state) {
    brz_world *world = *state;
    brz_collapse_def def = brz_collapse_def_default();
    def.start = 0.1F;
    def.end = 0.7F;
    def.steps = 3;
    def.duration = 1.5F;
    for (int hertz = 30; hertz <= 240; hertz *= 8) {
        brz_structure tiles = hang_tiles(world, BRZ_STRUCTURE_CONNECTIVITY);
        assert_ok(world, brz_structure_start_collapse(world, tiles, &def));
        for (uint32_t rise = 1; rise <= 3; rise++) {
            run_at(world, 0.5 - 1.0 / hertz, hertz);
            assert_smallest_are_loose(world, tiles, rise);
            assert_true(structure_state(world, tiles).is_collapsing);
            run_at(world, 1.0 / hertz, hertz);
            assert_smallest_are_loose(world, tiles, rise + 1);
        }
        assert_false(structure_state(world, tiles).is_collapsing);
        assert_ok(world, brz_structure_destroy(world, tiles));
    }
}

static void a_timed_collapse_has_its_kind_and_can_be_stopped(void **state) {
    brz_world *world = *state;
    brz_structure tiles = hang_tiles(world, BRZ_STRUCTURE_CONNECTIVITY);
    assert_ok(world, brz_structure_start_collapse(world, tiles, NULL));
    run_for(world, 3.1); /* two rises of 0.075 */
    assert_smallest_are_loose(world, tiles, 2);
    assert_ok(world, brz_structure_stop_collapse(world, tiles));
    run_for(world, 12);
    assert_smallest_are_loose(world, tiles, 2);
    brz_collapse_def def = brz_collapse_def_default();
    def.kind = BRZ_COLLAPSE_SIZE;
    def.end = 0.12F;
    def.duration = 0;
    assert_ok(world, brz_structure_start_collapse(world, tiles, &def));
    step(world);
    assert_smallest_are_loose(world, tiles, 4);
}

static void what_falls_starts_a_chain_reaction_by_offset(void **state) {
    brz_world *world = *state;
    for (int chains = 0; chains < 2; chains++) {
        brz_structure shelves;
        assert_ok(world, brz_structure_create(world, NULL, &shelves));
        brz_rigid_def def = shard_def();
        def.activation_offset = chains ? 0.05F : 0;
        for (int i = 0; i < 4; i++) {
            brz_rigid shelf = add_block(world, def, v3(1, -i, 5 * chains), v3(1, i ? 0.2 : 0.1, 1));
            assert_ok(world, brz_structure_add(world, shelves, shelf, NULL));
        }
        def.unyielding = 1;
        assert_ok(world, brz_structure_add(world, shelves,
                                           add_block(world, def, v3(0, 0, 5 * chains), v3(1, 8, 1)),
                                           NULL));
        assert_ok(world, brz_structure_collapse(world, shelves, BRZ_COLLAPSE_AREA, 0.15F));
        run_for(world, 2.5);
        assert_int_equal(count_phase(world, shelves, BRZ_SHARD_LOOSE), chains ? 4 : 1);
        assert_int_equal(take_events(world).last[BRZ_EVENT_ACTIVATION].cause,
                         chains ? BRZ_CAUSE_OFFSET : BRZ_CAUSE_CONNECTIVITY);
    }
}

static void bad_levels_are_refused_by_name(void **state) {
    brz_world *world = *state;
    brz_structure wall = build_standing(world, plan_of(2, 2, 1));
    assert_fails(world, brz_structure_collapse(world, wall, BRZ_COLLAPSE_RANDOM, 101),
                 BRZ_ERROR_ARGUMENT, "threshold");
    assert_fails(world, brz_structure_collapse(world, wall, BRZ_COLLAPSE_AREA, NAN),
                 BRZ_ERROR_ARGUMENT, "threshold");
    assert_fails(world, brz_structure_collapse_share(world, wall, BRZ_COLLAPSE_AREA, 50),
                 BRZ_ERROR_ARGUMENT, "share");
    assert_fails(world, brz_structure_break_bond(world, wall, 4), BRZ_ERROR_ARGUMENT, "index");
    brz_collapse_def def = brz_collapse_def_default();
    def.start = 0.9F;
    assert_fails(world, brz_structure_start_collapse(world, wall, &def), BRZ_ERROR_ARGUMENT,
                 "less than start");
    assert_int_equal(structure_state(world, wall).broken_count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_threshold_breaks_the_bonds_or_frees_the_shards_under_it),
        WORLD_TEST(a_share_is_of_the_range_from_smallest_to_largest),
        WORLD_TEST(all_of_the_range_breaks_every_bond_even_if_they_are_equal),
        WORLD_TEST(random_collapse_takes_that_share_of_the_shards_by_the_seed),
        WORLD_TEST(a_timed_collapse_rises_in_steps),
        WORLD_TEST(a_timed_collapse_has_its_kind_and_can_be_stopped),
        WORLD_TEST(what_falls_starts_a_chain_reaction_by_offset),
        WORLD_TEST(bad_levels_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
