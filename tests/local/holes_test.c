/* What rounds, bombs, hitters, blades and calls take out of a local Rigid. */
#include "local/walls.h"

static void an_untouched_wall_is_the_users_own_mesh(void **state) {
    (void)state;
    Ledger ledger = {0};
    brz_world_def world_def = world_def_with_ledger(&ledger);
    brz_world *world = new_bullet_world(&world_def);
    brz_rigid_def def = wall_def(world, v3(0, 1.5, 0), v3(6, 3, 0.1), BRZ_PRESET_BRICK);
    brz_rigid wall = new_rigid(world, &def);
    brz_visual_state visual;
    assert_ok(world, brz_visual_get_state(world, rigid_state(world, wall).visual, &visual));
    assert_true(visual.mesh.bits == def.mesh.bits);
    assert_int_equal(brz_world_visual_count(world), 1);
    run_for(world, 0.1);
    size_t calls = ledger.calls;
    run_for(world, 0.5);
    assert_int_equal(ledger.calls, calls);
    brz_world_destroy(world);
}

static void a_round_leaves_a_hole_of_its_radius_and_keeps_the_volume(void **state) {
    (void)state;
    const brz_preset presets[] = {BRZ_PRESET_BRICK, BRZ_PRESET_WOOD, BRZ_PRESET_GLASS};
    for (size_t i = 0; i < sizeof presets / sizeof *presets; i++) {
        brz_world *world = new_level();
        double thickness = presets[i] == BRZ_PRESET_GLASS ? 0.006 : 0.1, whole = 18 * thickness;
        brz_rigid wall = add_wall(world, 0, thickness, presets[i]);
        brz_body body = rigid_state(world, wall).body;
        shoot(world, 0.4, 1.6);
        double crumbs = drain_crumbs(world), lost = whole - rigid_state(world, wall).volume;
        assert_between(lost / (PI * 0.01 * thickness), 1, 3.2);
        assert_true(crumbs < 0.5 * lost);
        run_for(world, 2);
        assert_near(volume_in(world) + crumbs + drain_crumbs(world), whole, 1e-5 * whole);
        assert_true(is_open(world, 0.4, 1.6, 0.09, 0.2));
        assert_near(depth_at(world, 0.4, 1.9, 0.2), 0, RAY_ERROR);
        assert_near(depth_at(world, 1.0, 1.6, 0.2), 0, RAY_ERROR);
        assert_int_equal(rigid_state(world, wall).phase, BRZ_RIGID_WHOLE);
        assert_true(rigid_state(world, wall).body.bits == body.bits);
        SolidCheck rest = check_drawing(world, wall);
        assert_int_equal(rest.open_edges, 0);
        assert_near(rest.volume, whole - lost, 0.03 * lost);
        /* Hidden cracks would add to the area. */
        assert_true(rest.area < 36 + 18 * thickness + 4 * thickness);
        brz_world_destroy(world);
    }
}

static void a_round_goes_on_with_what_it_has_left(void **state) {
    (void)state;
    brz_world *world = new_level();
    brz_rigid walls[6];
    for (int i = 0; i < 6; i++) {
        walls[i] = add_wall(world, i, 0.1, BRZ_PRESET_BRICK);
    }
    assert_true(shoot(world, 0, 1.5).rigid.bits == walls[0].bits);
    run_for(world, 2);
    assert_true(isinf(depth_at(world, 0, 1.5, 2.5)));
    assert_true(depth_at(world, 0, 1.5, 6) < 4.2);
    assert_near(rigid_state(world, walls[5]).volume, 1.8, 1e-6);
    brz_world_destroy(world);
}

static void rounds_deepen_a_crater_until_it_is_a_hole(void **state) {
    (void)state;
    brz_world *world = new_level();
    add_wall(world, 0, 1, BRZ_PRESET_CONCRETE);
    double depth = 0;
    int rounds = 0;
    for (; isfinite(depth) && rounds < 12; rounds++) {
        shoot(world, 0, 1.5);
        run_for(world, 1.6);
        double before = depth;
        depth = depth_at(world, 0, 1.5, 1.1);
        assert_true(depth > before + 0.05);
    }
    assert_between(rounds, 4, 10);
    brz_world_destroy(world);
}

static void a_burst_is_not_stopped_by_its_own_chips(void **state) {
    (void)state;
    brz_world *world = new_level();
    add_wall(world, 0, 0.6, BRZ_PRESET_CONCRETE);
    brz_gun_def def = brz_gun_def_default();
    def.rounds = 7;
    brz_gun gun;
    assert_ok(world, brz_gun_create(world, &def, &gun));
    assert_ok(world, brz_gun_fire(world, gun, v3(0, 1.5, -5), v3(0, 0, 1), NULL));
    run_for(world, 3);
    assert_true(isinf(depth_at(world, 0, 1.5, 0.7)));
    brz_world_destroy(world);
}

static void a_round_at_a_seam_holes_both_walls(void **state) {
    (void)state;
    brz_world *world = new_level();
    add_block_at(world, v3(-1, 1.5, 0.05), v3(2, 3, 0.1), BRZ_PRESET_BRICK);
    add_block_at(world, v3(1, 1.5, 0.05), v3(2, 3, 0.1), BRZ_PRESET_BRICK);
    shoot(world, 0.02, 1.5);
    run_for(world, 2);
    assert_true(is_open(world, 0.02, 1.5, 0.08, 0.2));
    brz_world_destroy(world);
}

static void a_small_bomb_opens_a_metre_of_concrete(void **state) {
    (void)state;
    for (int i = 0; i < 3; i++) {
        brz_world *world = new_level();
        brz_rigid wall = add_wall(world, 0, 0.3, BRZ_PRESET_CONCRETE);
        blow_up(world, v3(0, 1.6, 0.15 - 0.2 * i), 1.2);
        run_for(world, 2);
        assert_true(is_open(world, 0, 1.6, 0.5, 0.35));
        assert_near(depth_at(world, 1.35, 1.6, 0.35), 0, RAY_ERROR);
        assert_near(volume_in(world) + drain_crumbs(world), 5.4, 1e-4);
        assert_int_equal(check_drawing(world, wall).open_edges, 0);
        brz_world_destroy(world);
    }
}

static void a_bomb_on_a_thin_ledge_craters_the_block_behind(void **state) {
    (void)state;
    brz_world *world = new_level();
    brz_rigid_def def = wall_def(world, v3(0, 2, 2), v3(4, 4, 4), BRZ_PRESET_CONCRETE);
    const brz_mesh meshes[] = {def.mesh, shape_box(world, 0.5F, 0.02F, 0.1F)};
    const brz_pose poses[] = {pose_narrow(pose_identity()), pose_narrow(pose_at(v3(0, 0, -2.1)))};
    assert_ok(world, brz_mesh_merge(world, meshes, poses, NULL, 2, &def.mesh));
    new_rigid(world, &def);
    blow_up(world, v3(0, 2.03, -0.15), 1.2);
    run_for(world, 2);
    assert_between(depth_at(world, 0, 2, 4), 0.5, 1.2);
    assert_near(depth_at(world, 0, 3.5, 4), 0, RAY_ERROR);
    brz_world_destroy(world);
}

static void a_ball_leaves_its_own_hole_and_carries_on(void **state) {
    (void)state;
    const double rates[] = {30, 60, 240};
    for (int i = 0; i < 3; i++) {
        brz_world *world = new_weightless_world();
        brz_rigid wall = add_wall(world, 0, 0.1, BRZ_PRESET_BRICK);
        brz_body ball = add_ball(world, v3(1, 1.5, -2), 0.25, 500, v3(0, 0, 20));
        run_at(world, 1.5, rates[i]);
        brz_body_state after = body_state(world, ball);
        assert_true(after.pose.position.z > 10);
        assert_between(after.velocity.z, 15, 19.9);
        assert_between((1.8 - rigid_state(world, wall).volume) / (PI * 0.0625 * 0.1), 1, 2.5);
        assert_true(is_open(world, 1, 1.5, 0.24, 0.15));
        brz_world_destroy(world);
    }
}

static void a_truck_goes_through_a_wall(void **state) {
    (void)state;
    brz_world *world = new_level();
    brz_rigid wall = add_wall(world, 0, 0.25, BRZ_PRESET_BRICK);
    brz_bullet_body_def def =
        body_def_at(box_shape(world, v3(1.1, 1, 3)), v3(0, 1.01, -3.5), 12000);
    def.velocity.z = 15;
    brz_body truck = add_body(world, &def);
    run_for(world, 1);
    assert_true(body_state(world, truck).pose.position.z > 4);
    assert_between((4.5 - rigid_state(world, wall).volume) / (2.2 * 2 * 0.25), 1, 1.7);
    assert_near(depth_at(world, 0, 2.8, 0.3), 0, RAY_ERROR);
    brz_world_destroy(world);
}

static void a_light_ball_chips_a_thick_wall_and_a_slow_one_does_nothing(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid wall = add_wall(world, 0, 1, BRZ_PRESET_CONCRETE);
    add_ball(world, v3(-1, 1.5, -1), 0.25, 5000, v3(0, 0, 4));
    run_for(world, 0.5);
    assert_near(rigid_state(world, wall).volume, 18, 1e-5);
    brz_body ball = add_ball(world, v3(1, 1.5, -1), 0.1, 30, v3(0, 0, 14));
    run_for(world, 0.5);
    assert_between(18 - rigid_state(world, wall).volume, 1e-4, 0.03);
    assert_true(body_state(world, ball).pose.position.z < 0.3);
    brz_world_destroy(world);
}

static void a_call_and_damage_break_a_region(void **state) {
    (void)state;
    brz_world *world = new_level();
    brz_rigid wall = add_wall(world, 0, 0.1, BRZ_PRESET_CONCRETE);
    assert_ok(world, brz_rigid_demolish_region(world, wall, v3(-1, 1.5, 0), 0.5F));
    brz_bool has_broken = false;
    assert_ok(world, brz_rigid_apply_damage(world, wall, 400, v3(1.5, 1.5, -0.3), &has_broken));
    assert_true(has_broken);
    run_for(world, 2);
    assert_true(is_open(world, -1, 1.5, 0.45, 0.15));
    assert_true(is_open(world, 1.5, 1.5, 0.15, 0.15));
    assert_near(depth_at(world, -1, 2.3, 0.15), 0, RAY_ERROR);
    assert_near(depth_at(world, 1.5, 1.9, 0.15), 0, RAY_ERROR);
    brz_world_destroy(world);
}

static void a_blade_cuts_a_post_and_only_slots_a_wall(void **state) {
    (void)state;
    brz_world *world = new_level();
    brz_rigid post = add_block_at(world, v3(5, 1.5, 0.1), v3(0.2, 3, 0.2), BRZ_PRESET_WOOD);
    brz_rigid wall = add_wall(world, 0, 0.1, BRZ_PRESET_WOOD);
    for (int i = 0; i < 2; i++) {
        brz_blade_def def = brz_blade_def_default();
        def.pose.position = v3(5 * i, 1, -1);
        brz_blade blade;
        assert_ok(world, brz_blade_create(world, &def, &blade));
        run_for(world, 0.05);
        def.pose.position.z = 0;
        assert_ok(world, brz_blade_set_pose(world, blade, def.pose));
        run_for(world, 0.05);
    }
    assert_near(rigid_state(world, post).volume, 0.04, 1e-3);
    assert_near(child_state(world, post, 0).volume, 0.08, 1e-3);
    assert_between(1.8 - rigid_state(world, wall).volume, 1e-4, 0.003);
    assert_int_equal(rigid_state(world, wall).child_count, 0);
    brz_world_destroy(world);
}

static void hits_add_up_without_end_and_holes_join(void **state) {
    (void)state;
    brz_world *world = new_level();
    brz_rigid_def def = wall_def(world, v3(0, 1.5, 0.05), v3(6, 3, 0.1), BRZ_PRESET_CONCRETE);
    def.min_size = 100;
    def.safe_time = 100;
    def.fade = BRZ_FADE_DESTROY;
    def.lifetime = 0.3F;
    def.lifetime_variation = 0;
    brz_rigid wall = new_rigid(world, &def);
    for (int i = 0; i < 75; i++) {
        shoot(world, -2 + 0.05 * i, 1.5);
    }
    run_for(world, 1);
    assert_int_equal(rigid_state(world, wall).child_count, 0);
    for (int i = 0; i < 75; i++) {
        assert_true(isinf(depth_at(world, -2 + 0.05 * i, 1.5, 0.15)));
    }
    assert_between(count_visuals(world, wall), 2, 20);
    assert_int_equal(check_drawing(world, wall).open_edges, 0);
    brz_world_destroy(world);
}

static void what_does_not_break_takes_no_hole(void **state) {
    (void)state;
    brz_world *world = new_level();
    brz_rigid plate = add_wall(world, 0, 0.01, BRZ_PRESET_HEAVY_METAL);
    shoot(world, 0, 1);
    blow_up(world, v3(0, 1, -0.1), 2);
    assert_near(rigid_state(world, plate).volume, 0.18, 1e-6);
    brz_world_destroy(world);
}

static void a_bad_radius_and_a_contradiction_are_refused_by_name(void **state) {
    (void)state;
    brz_world *world = new_level();
    brz_rigid_def def = wall_def(world, v3(0, 1.5, 0), v3(6, 3, 0.1), BRZ_PRESET_BRICK);
    brz_rigid wall = new_rigid(world, &def);
    const float radii[] = {0, -1, NAN, INFINITY};
    for (int i = 0; i < 4; i++) {
        assert_fails(world, brz_rigid_demolish_region(world, wall, v3(0, 1, 0), radii[i]),
                     BRZ_ERROR_ARGUMENT, "radius");
    }
    brz_rigid_def bad = def;
    bad.caching = BRZ_CACHING_BY_STEPS;
    assert_fails(world, brz_rigid_create(world, &bad, NULL), BRZ_ERROR_ARGUMENT, "caching");
    bad = def;
    bad.reuse_pieces = true;
    assert_fails(world, brz_rigid_create(world, &bad, NULL), BRZ_ERROR_ARGUMENT, "reuse_pieces");
    bad = def;
    bad.max_damage = 50;
    assert_fails(world, brz_rigid_create(world, &bad, NULL), BRZ_ERROR_ARGUMENT, "max_damage");
    def.demolition = BRZ_DEMOLITION_RUNTIME;
    assert_fails(world, brz_rigid_demolish_region(world, new_rigid(world, &def), v3(0, 1, 0), 1),
                 BRZ_ERROR_STATE, "BRZ_DEMOLITION_LOCAL");
    brz_world_destroy(world);
}

static void a_damaged_wall_can_still_be_demolished_whole(void **state) {
    (void)state;
    brz_world *world = new_level();
    brz_rigid wall = add_wall(world, 0, 0.1, BRZ_PRESET_CONCRETE);
    for (int i = 0; i < 12; i++) {
        shoot(world, -2.5 + 0.45 * i, 1 + 0.1 * i);
    }
    assert_ok(world, brz_rigid_demolish(world, wall, NULL));
    assert_int_equal(rigid_state(world, wall).phase, BRZ_RIGID_BROKEN);
    assert_int_equal(count_visuals(world, wall), 0);
    assert_near(volume_in(world) + drain_crumbs(world), 1.8, 0.01);
    brz_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_untouched_wall_is_the_users_own_mesh),
        cmocka_unit_test(a_round_leaves_a_hole_of_its_radius_and_keeps_the_volume),
        cmocka_unit_test(a_round_goes_on_with_what_it_has_left),
        cmocka_unit_test(rounds_deepen_a_crater_until_it_is_a_hole),
        cmocka_unit_test(a_burst_is_not_stopped_by_its_own_chips),
        cmocka_unit_test(a_round_at_a_seam_holes_both_walls),
        cmocka_unit_test(a_small_bomb_opens_a_metre_of_concrete),
        cmocka_unit_test(a_bomb_on_a_thin_ledge_craters_the_block_behind),
        cmocka_unit_test(a_ball_leaves_its_own_hole_and_carries_on),
        cmocka_unit_test(a_truck_goes_through_a_wall),
        cmocka_unit_test(a_light_ball_chips_a_thick_wall_and_a_slow_one_does_nothing),
        cmocka_unit_test(a_call_and_damage_break_a_region),
        cmocka_unit_test(a_blade_cuts_a_post_and_only_slots_a_wall),
        cmocka_unit_test(hits_add_up_without_end_and_holes_join),
        cmocka_unit_test(what_does_not_break_takes_no_hole),
        cmocka_unit_test(a_bad_radius_and_a_contradiction_are_refused_by_name),
        cmocka_unit_test(a_damaged_wall_can_still_be_demolished_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
