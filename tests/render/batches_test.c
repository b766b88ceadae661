/* A picture of batched visuals, beside one of the same moment without them. */
#include "render/pixels.h"

#include <brisance/brisance.h>
#include <brisance/bullet.h>

static Picture pictures[2];

static void add_wall(Studio *studio, uint32_t material, bool batches) {
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.amount = 700;
    brz_rigid_def shards = rigid_box(studio, v3(0, 1.5, 0), v3(4, 3, 0.2), material);
    shards.fracture = &fracture;
    shards.activate_by_impact = 1;
    brz_structure_def def = brz_structure_def_default();
    def.shards = &shards;
    def.batch_visuals = batches;
    brz_structure wall;
    brz_zone_def foot = brz_zone_def_default();
    foot.half_extents = (brz_vec3){5, 0.05F, 5};
    assert_ok(studio->world, brz_structure_create(studio->world, &def, &wall));
    assert_ok(studio->world, brz_structure_add_zone(studio->world, wall, &foot));
}

static void a_breached_wall_looks_the_same(void **state) {
    Studio *studio = *state;
    set_flag(studio, "--camera", "2,2.5,4,0,1.5,0,60");
    for (int batches = 0; batches < 2; batches++) {
        give_physics(studio);
        add_wall(studio, RED, batches);
        brz_bomb_def def = brz_bomb_def_default();
        def.position = v3(0, 1.5, 0.4);
        def.range = 0.9F;
        brz_bomb rocket;
        assert_ok(studio->world, brz_bomb_create(studio->world, &def, &rocket));
        assert_ok(studio->world, brz_bomb_explode(studio->world, rocket));
        for (int step = 0; step < 15; step++) {
            assert_ok(studio->world, brz_bullet_step(studio->world, STEP_TIME));
        }
        assert_int_equal(brz_world_visual_count(studio->world) < 350, batches);
        take_portrait(studio, &pictures[batches]);
    }
    assert_true(count_hue(&pictures[0], RED, 0, SIDE) > SIDE * SIDE / 8);
    assert_in_range(count_differences(&pictures[0], &pictures[1], 12), 0, SIDE * SIDE / 500);
}

static void an_intact_window_looks_like_one_pane(void **state) {
    Studio *studio = *state;
    set_flag(studio, "--camera", "2,2.5,4,0,1.5,0,60");
    give_physics(studio);
    brz_rigid_def pane = rigid_box(studio, v3(0, 1.5, 0), v3(4, 3, 0.2), GLASS);
    assert_ok(studio->world, brz_rigid_create(studio->world, &pane, &(brz_rigid){0}));
    take_portrait(studio, &pictures[0]);
    int differences[2];
    for (int batches = 0; batches < 2; batches++) {
        give_physics(studio);
        add_wall(studio, GLASS, batches);
        take_portrait(studio, &pictures[1]);
        differences[batches] = count_differences(&pictures[0], &pictures[1], 12);
    }
    assert_true(differences[0] > SIDE * SIDE / 50);
    assert_in_range(differences[1], 0, SIDE * SIDE / 500);
}

int main(void) {
    const struct CMUnitTest tests[] = {studio_test(a_breached_wall_looks_the_same),
                                       studio_test(an_intact_window_looks_like_one_pane)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
