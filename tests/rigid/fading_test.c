/* Fading, and reset. */
#include "support/rigids.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

/* A slab on the floor, cut into a piece of size 1.02 m and one of 1.88 m. */
static brz_rigid sliced_slab(brz_world *world, brz_fade fade, float fade_size) {
    add_floor(world);
    brz_rigid_def def = box_def(world, v3(0, 0.25, 0), v3(2.5, 0.5, 0.5));
    def.demolition = BRZ_DEMOLITION_RUNTIME;
    def.fade = fade;
    def.lifetime = 1;
    def.lifetime_variation = 0;
    def.fade_time = 2;
    def.fade_size = fade_size;
    brz_rigid slab = new_rigid(world, &def);
    assert_ok(world, brz_rigid_slice(world, slab, &(brz_plane){{0.5, 0, 0}, {1, 0, 0}}, 1));
    return slab;
}

static void pieces_stay_by_default_and_large_ones_never_fade(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    brz_rigid slab = sliced_slab(world, BRZ_FADE_NONE, 0);
    run_for(world, 12);
    assert_int_equal(rigid_state(world, slab).child_count, 2);
    brz_world_destroy(world);

    world = new_bullet_world(NULL);
    slab = sliced_slab(world, BRZ_FADE_DESTROY, 1.5F);
    run_for(world, 0.95);
    assert_int_equal(rigid_state(world, slab).child_count, 2);
    run_for(world, 0.1);
    assert_int_equal(rigid_state(world, slab).child_count, 1);
    assert_near(child_state(world, slab, 0).volume, 1.75 / 4, 1e-6);
    assert_int_equal(drain_events(world, BRZ_EVENT_FADE, NULL), 1);
    brz_world_destroy(world);
}

static void excluded_pieces_are_drawn_and_not_simulated(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    brz_rigid slab = sliced_slab(world, BRZ_FADE_EXCLUDE, 0);
    run_for(world, 1.5);
    brz_body ball = add_ball(world, v3(0, 1, 0), 0.1, 1, v3(0, 0, 0));
    run_for(world, 5);
    assert_near(body_state(world, ball).pose.position.y, 0.1, 0.01);
    assert_int_equal(child_state(world, slab, 0).phase, BRZ_RIGID_EXCLUDED);
    assert_near(drawn_bounds_of_children(world, slab).high.y, 0.5, 0.01);
    brz_world_destroy(world);
}

static void pieces_sink_under_the_ground_and_then_go(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    brz_rigid slab = sliced_slab(world, BRZ_FADE_MOVE_DOWN, 0);
    run_for(world, 1.3);
    assert_between(drawn_bounds_of_children(world, slab).high.y, 0.1, 0.45);
    run_for(world, 1.6);
    assert_between(drawn_bounds_of_children(world, slab).high.y, -2, 0);
    run_for(world, 0.2);
    assert_int_equal(brz_world_visual_count(world), 0);
    brz_world_destroy(world);
}

static void pieces_shrink_on_the_ground_and_then_go(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    brz_rigid slab = sliced_slab(world, BRZ_FADE_SCALE_DOWN, 0);
    run_for(world, 2);
    Box bounds = drawn_bounds_of_children(world, slab);
    assert_near(box_extent(bounds).z, 0.25, 0.01);
    assert_near(bounds.low.y, 0, 0.03);
    run_for(world, 1.1);
    assert_int_equal(rigid_state(world, slab).child_count, 0);
    brz_world_destroy(world);
}

static void lives_are_spread_over_the_variation(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.amount = 100;
    brz_rigid_def def = cube_def(world, v3(0, 0, 0));
    def.fracture = &fracture;
    def.fade = BRZ_FADE_DESTROY;
    assert_ok(world, brz_rigid_demolish(world, new_rigid(world, &def), NULL));
    run_at(world, 6.9, 30);
    assert_int_equal(counters_of(world).live_pieces, 100);
    run_at(world, 1.6, 30);
    assert_between(counters_of(world).live_pieces, 35, 65);
    run_at(world, 1.6, 30);
    assert_int_equal(counters_of(world).live_pieces, 0);
    brz_world_destroy(world);
}

static void a_reset_undoes_motion_damage_activation_and_demolition(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    brz_rigid_def def = cube_def(world, v3(1, 2, 3));
    def.simulation = BRZ_SIMULATION_INACTIVE;
    def.use_damage = true;
    def.depth = 2;
    brz_rigid cube = new_rigid(world, &def);
    brz_body body = rigid_state(world, cube).body;
    for (uint32_t keep = 0; keep < 3; keep++) {
        assert_ok(world, brz_rigid_reset(world, cube, BRZ_RESET_ALL));
        assert_ok(world, brz_rigid_activate(world, cube));
        assert_ok(world, brz_rigid_apply_damage(world, cube, 40, v3(1, 2, 3), NULL));
        run_for(world, 1);
        assert_ok(world, brz_rigid_demolish(world, cube, NULL));
        run_for(world, 0.3);
        brz_rigid piece = child_at(world, cube, 2);
        assert_ok(world, brz_rigid_demolish(world, piece, NULL));
        assert_fails(world, brz_rigid_reset(world, piece, keep), BRZ_ERROR_STATE, "reset its root");
        drain_events(world, BRZ_EVENT_ANY, NULL);

        assert_ok(world, brz_rigid_reset(world, cube, keep));
        run_for(world, 0.5);
        brz_rigid_state now = rigid_state(world, cube);
        assert_near(now.pose.position.y, keep == BRZ_RESET_KEEP_POSE ? 2 - TEST_GRAVITY / 2 : 2,
                    0.1);
        assert_near(now.damage, keep == BRZ_RESET_KEEP_DAMAGE ? 40 : 0, 0);
        assert_int_equal(now.simulation, BRZ_SIMULATION_INACTIVE);
        assert_int_equal(now.body.bits, body.bits);
        assert_int_equal(brz_world_rigid_count(world), 1);
        assert_int_equal(brz_world_visual_count(world), 1);
        assert_int_equal(drain_events(world, BRZ_EVENT_RESET, NULL), 1);
    }
    brz_world_destroy(world);
}

static void pieces_that_are_kept_are_used_again_wherever_the_next_hit_is(void **state) {
    (void)state;
    for (brz_bool reuse = 0; reuse < 2; reuse++) {
        brz_world *world = new_weightless_world();
        brz_fracture_def fracture = brz_fracture_def_default();
        fracture.contact_bias = 1;
        brz_rigid_def def = cube_def(world, v3(0, 0, 0));
        def.fracture = &fracture;
        def.reuse_pieces = reuse;
        brz_rigid cube = new_rigid(world, &def);
        assert_ok(world, brz_rigid_demolish(world, cube, &(Vec3){0.5, 0, 0}));
        double volume = child_state(world, cube, 0).volume;
        assert_ok(world, brz_rigid_reset(world, cube, BRZ_RESET_ALL));
        assert_ok(world, brz_rigid_demolish(world, cube, &(Vec3){-0.5, 0.4, 0}));
        assert_int_equal(child_state(world, cube, 0).volume == volume, reuse);
        brz_world_destroy(world);
    }
}

/* With what Bullet has allocated, where the C library can tell. */
static double bytes_of_process(void) {
#if defined(__GLIBC__) && __GLIBC_MINOR__ >= 33
    return (double)(mallinfo2().uordblks + mallinfo2().hblkhd);
#else
    return 0;
#endif
}

static void a_thousand_cycles_of_break_fade_and_reset_grow_nothing(void **state) {
    (void)state;
    Ledger ledger = {0};
    brz_world_def world_def = world_def_with_ledger(&ledger);
    brz_world *world = new_bullet_world(&world_def);
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.amount = 4;
    brz_rigid_def def = cube_def(world, v3(0, 0, 0));
    def.fracture = &fracture;
    def.lifetime = 0.01F;
    def.lifetime_variation = 0.05F;
    def.fade_time = 0.02F;
    brz_model halves = new_model(world);
    add_box_node(world, halves, "low", BRZ_NODE_NONE, v3(0, -0.25, 0), v3(1, 0.5, 1));
    add_box_node(world, halves, "high", BRZ_NODE_NONE, v3(0, 0.25, 0), v3(1, 0.5, 1));
    def.references = &halves;
    brz_rigid cubes[4];
    for (uint32_t i = 0; i < 4; i++) {
        def.demolition = BRZ_DEMOLITION_RUNTIME + i;
        def.reference_count = def.demolition == BRZ_DEMOLITION_REFERENCE;
        def.fade = BRZ_FADE_DESTROY - i;
        def.pose.position.x = 3 * i;
        cubes[i] = new_rigid(world, &def);
    }
    size_t settled = 0;
    double settled_process = 0;
    for (int cycle = 0; cycle < 1000; cycle++) {
        for (int i = 0; i < 4; i++) {
            assert_ok(world, brz_rigid_demolish(world, cubes[i], NULL));
        }
        run_for(world, 4.0 / 60);
        for (int i = 0; i < 4; i++) {
            assert_ok(world, brz_rigid_reset(world, cubes[i], BRZ_RESET_ALL));
        }
        assert_between(drain_events(world, BRZ_EVENT_FADE, NULL), 1, 14);
        settled = cycle == 10 ? ledger.live_bytes : settled;
        settled_process = cycle == 100 ? bytes_of_process() : settled_process;
    }
    assert_int_equal(ledger.live_bytes, settled);
    /* Less than the smallest block for each cycle: the C library keeps a few that were freed. */
    assert_between(bytes_of_process(), 0, settled_process + 900 * 16);
    brz_world_destroy(world);
    assert_int_equal(ledger.live_blocks, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pieces_stay_by_default_and_large_ones_never_fade),
        cmocka_unit_test(excluded_pieces_are_drawn_and_not_simulated),
        cmocka_unit_test(pieces_sink_under_the_ground_and_then_go),
        cmocka_unit_test(pieces_shrink_on_the_ground_and_then_go),
        cmocka_unit_test(lives_are_spread_over_the_variation),
        cmocka_unit_test(a_reset_undoes_motion_damage_activation_and_demolition),
        cmocka_unit_test(pieces_that_are_kept_are_used_again_wherever_the_next_hit_is),
        cmocka_unit_test(a_thousand_cycles_of_break_fade_and_reset_grow_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
