/* Batched visuals, beside the same world without them. */
#include "support/drawn.h"
#include "support/snapshots.h"
#include "support/walls.h"

#include <stdlib.h>
#include <string.h>

static const Vec3 WALL = {6, 3, 0.3};
static const Box AROUND = {{-3, 0, -1}, {3, 3, 1}};

static brz_world *new_world_with_wall(Vec3 size, uint32_t amount, bool batches,
                                      brz_structure *wall) {
    brz_world *world = new_bullet_world(NULL);
    add_floor(world);
    brz_structure_def def = brz_structure_def_default();
    def.batch_visuals = batches;
    *wall = add_shard_wall(world, size, amount, def);
    return world;
}

static uint64_t hash_of_edge(Vec3 from, Vec3 to) {
    uint64_t bits[6], hash = 0;
    memcpy(bits, (Vec3[]){from, to}, sizeof bits);
    for (int i = 0; i < 6; i++) {
        hash = (hash ^ hash >> 31 ^ bits[i]) * 0x9e3779b97f4a7c15U;
    }
    return hash ^ hash >> 29;
}

/* Each edge is met by one that runs the other way between the same bits. */
static bool has_no_seams(const Drawn *drawn) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < 3 * drawn->triangle_count; i++) {
        Vec3 from = drawn->corners[i], to = drawn->corners[i % 3 == 2 ? i - 2 : i + 1];
        sum += hash_of_edge(from, to) - hash_of_edge(to, from);
    }
    return sum == 0;
}

static void a_wall_of_5000_is_a_few_ranges_of_its_surface_alone(void **state) {
    (void)state;
    brz_structure wall;
    brz_world *world = new_world_with_wall(v3(20, 8, 0.5), 5000, true, &wall);
    Drawn drawn = gather_drawn(world);
    assert_in_range(drawn.range_count, 2, 25);
    assert_near(drawn.area, 2 * (20 * 8 + 20 * 0.5 + 8 * 0.5), 1e-2);
    assert_true(has_no_seams(&drawn));
    assert_int_equal(drain_events(world, BRZ_EVENT_APPEAR, NULL), drawn.batch_count);
    free(drawn.corners);

    Mirror mirror = {0};
    assert_int_equal(update_mirror(world, &mirror), drawn.batch_count);
    set_off_rocket(world, v3(-7, 4, 0.3), 0.2);
    uint32_t freed = 5000 - wall_state(world, wall).standing_count;
    assert_true(freed > 0);
    assert_in_range(update_mirror(world, &mirror) - freed, 1, 4);
    free_mirror(&mirror);
    brz_world_destroy(world);
}

static void run_both(brz_world *worlds[2], Mirror *mirror, int steps) {
    for (int i = 0; i < steps; i++) {
        run_for(worlds[0], 1.0 / 60);
        run_for(worlds[1], 1.0 / 60);
        (void)update_mirror(worlds[1], mirror);
    }
    assert_look_alike(worlds[0], worlds[1], AROUND);
}

static void it_looks_the_same_as_it_breaks_falls_and_comes_back(void **state) {
    (void)state;
    brz_structure walls[2];
    brz_world *worlds[2] = {new_world_with_wall(WALL, 700, false, &walls[0]),
                            new_world_with_wall(WALL, 700, true, &walls[1])};
    Mirror mirror = {0};
    for (int i = 0; i < 2 * 7; i++) {
        set_off_rocket(worlds[i % 2], v3(floor(i / 2.0) - 3, 0.8, 0.2), 0.6);
    }
    run_both(worlds, &mirror, 0);
    run_both(worlds, &mirror, 15);
    brz_structure_state fallen = wall_state(worlds[1], walls[1]);
    assert_true(fallen.clustered_count > 200);
    assert_true(brz_world_visual_count(worlds[1]) <
                700 - fallen.clustered_count - fallen.standing_count + 20);
    for (int i = 0; i < 2; i++) {
        assert_ok(worlds[i], brz_structure_demolish(worlds[i], walls[i], v3(0, 2, 0)));
    }
    run_both(worlds, &mirror, 5);
    Saved saved = save_world(worlds[1]);
    load_world(worlds[1], saved);
    assert_saves_as(worlds[1], saved);
    free(saved.bytes);
    (void)update_mirror(worlds[1], &mirror);
    assert_true(brz_world_visual_count(worlds[1]) < 500);
    run_both(worlds, &mirror, 0);

    assert_ok(worlds[1], brz_structure_reset(worlds[1], walls[1], BRZ_RESET_ALL));
    (void)update_mirror(worlds[1], &mirror);
    Drawn drawn = gather_drawn(worlds[1]);
    assert_near(drawn.area, 2 * (6 * 3 + 6 * 0.3 + 3 * 0.3), 1e-3);
    assert_true(has_no_seams(&drawn));
    free(drawn.corners);
    assert_ok(worlds[1], brz_structure_clear(worlds[1], walls[1]));
    assert_int_equal(brz_world_visual_count(worlds[1]), 700);
    free_mirror(&mirror);
    brz_world_destroy(worlds[0]);
    brz_world_destroy(worlds[1]);
}

static void a_heap_is_batched_while_it_rests(void **state) {
    (void)state;
    brz_world *worlds[2];
    Mirror mirror = {0};
    for (int i = 0; i < 2; i++) {
        worlds[i] = new_bullet_world(NULL);
        add_floor(worlds[i]);
        brz_rigid_def def = cube_def(worlds[i], v3(0, 0.6, 0));
        def.scale = (brz_vec3){3, 1, 1};
        assert_ok(worlds[i], brz_rigid_demolish(worlds[i], new_rigid(worlds[i], &def), NULL));
    }
    assert_ok(worlds[1], brz_world_batch_heaps(worlds[1], true));
    run_both(worlds, &mirror, 300);
    assert_in_range(brz_world_visual_count(worlds[1]), 1, 4);
    run_for(worlds[0], 1.0 / 60);
    run_for(worlds[1], 1.0 / 60);
    assert_int_equal(update_mirror(worlds[1], &mirror), 0);
    for (int i = 0; i < 2; i++) {
        set_off_rocket(worlds[i], v3(1.5, 0.2, 0), 1);
    }
    run_both(worlds, &mirror, 3);
    assert_true(brz_world_visual_count(worlds[1]) > 2);
    assert_ok(worlds[1], brz_world_batch_heaps(worlds[1], false));
    assert_int_equal(brz_world_visual_count(worlds[1]), 15);
    free_mirror(&mirror);
    brz_world_destroy(worlds[0]);
    brz_world_destroy(worlds[1]);
}

static void a_shard_with_a_hole_is_drawn_with_it(void **state) {
    (void)state;
    brz_world *worlds[2];
    brz_structure walls[2];
    for (int i = 0; i < 2; i++) {
        add_floor(worlds[i] = new_bullet_world(NULL));
        brz_fracture_def fracture = brz_fracture_def_default();
        brz_rigid_def shards = box_def(worlds[i], v3(0, 1.5, 0), WALL);
        shards.fracture = &fracture;
        shards.demolition = BRZ_DEMOLITION_LOCAL;
        brz_structure_def def = brz_structure_def_default();
        def.shards = &shards;
        def.batch_visuals = i == 1;
        assert_ok(worlds[i], brz_structure_create(worlds[i], &def, &walls[i]));
        brz_zone_def foot = brz_zone_def_default();
        foot.half_extents = (brz_vec3){4, 0.02F, 1};
        assert_ok(worlds[i], brz_structure_add_zone(worlds[i], walls[i], &foot));
    }
    Mirror mirror = {0};
    run_both(worlds, &mirror, 1);
    for (int i = 0; i < 2 * 3; i++) {
        set_off_rocket(worlds[i % 2], v3(2 * floor(i / 2.0) - 2, 1.5, 0.2), 0.5);
    }
    run_both(worlds, &mirror, 2);
    for (int i = 0; i < 2; i++) {
        assert_ok(worlds[i], brz_structure_reset(worlds[i], walls[i], BRZ_RESET_ALL));
    }
    run_both(worlds, &mirror, 1);
    assert_int_equal(brz_world_visual_count(worlds[1]), 1);
    free_mirror(&mirror);
    brz_world_destroy(worlds[0]);
    brz_world_destroy(worlds[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wall_of_5000_is_a_few_ranges_of_its_surface_alone),
        cmocka_unit_test(it_looks_the_same_as_it_breaks_falls_and_comes_back),
        cmocka_unit_test(a_shard_with_a_hole_is_drawn_with_it),
        cmocka_unit_test(a_heap_is_batched_while_it_rests),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
