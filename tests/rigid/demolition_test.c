/* Demolition types, the settings of pieces, and slicing. */
#include "support/rigids.h"
#include "support/shapes.h"

static brz_rigid demolished(brz_world *world, const brz_rigid_def *def) {
    brz_rigid rigid = new_rigid(world, def);
    assert_ok(world, brz_rigid_demolish(world, rigid, NULL));
    return rigid;
}

static void assert_same_pieces(brz_world *world, brz_rigid a, brz_rigid b) {
    assert_int_equal(rigid_state(world, a).child_count, rigid_state(world, b).child_count);
    for (uint32_t i = 0; i < rigid_state(world, a).child_count; i++) {
        assert_near(child_state(world, a, i).volume, child_state(world, b, i).volume, 0);
    }
}

static size_t allocations_to_demolish(brz_demolition demolition) {
    Ledger ledger = {0};
    brz_world_def world_def = world_def_with_ledger(&ledger);
    brz_world *world = new_bullet_world(&world_def);
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.amount = 100;
    brz_rigid_def def = cube_def(world, v3(0, 0, 0));
    def.demolition = demolition;
    def.fracture = &fracture;
    brz_rigid cube = new_rigid(world, &def);
    assert_int_equal(rigid_state(world, cube).is_prepared, demolition != BRZ_DEMOLITION_RUNTIME);
    assert_int_equal(brz_world_visual_count(world), 1);
    run_for(world, 0.5);
    double height = rigid_state(world, cube).centre.y;
    size_t before = ledger.calls;
    assert_ok(world, brz_rigid_demolish(world, cube, NULL));
    size_t calls = ledger.calls - before;
    assert_int_equal(brz_world_visual_count(world), 100);
    assert_near(box_centre(drawn_bounds_of_children(world, cube)).y, height, 1e-4);
    assert_near(totals_of(world, (brz_body){0}).momentum.y, -CONCRETE_DENSITY * TEST_GRAVITY / 2,
                1);
    brz_world_destroy(world);
    assert_int_equal(ledger.live_blocks, 0);
    return calls;
}

static void precache_and_prefragment_do_their_work_at_initialization(void **state) {
    (void)state;
    size_t runtime = allocations_to_demolish(BRZ_DEMOLITION_RUNTIME);
    size_t precache = allocations_to_demolish(BRZ_DEMOLITION_PRECACHE);
    size_t prefragment = allocations_to_demolish(BRZ_DEMOLITION_PREFRAGMENT);
    assert_true(precache + 100 <= runtime);
    assert_true(prefragment + 100 <= precache);
}

static void none_never_breaks(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid_def def = box_def(world, v3(0, 0, 0), v3(1, 1, 1));
    brz_rigid box = new_rigid(world, &def);
    add_ball(world, v3(-2, 0, 0), 0.3, 1000, v3(40, 0, 0));
    run_for(world, 0.2);
    assert_fails(world, brz_rigid_demolish(world, box, NULL), BRZ_ERROR_STATE,
                 "BRZ_DEMOLITION_NONE");
    brz_world_destroy(world);
}

static void the_amount_varies_by_seed_and_fades_by_generation(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.amount = 50;
    brz_limits_def limits = brz_limits_def_default();
    limits.pieces_per_step = 5000;
    assert_ok(world, brz_world_set_limits(world, &limits));
    brz_rigid_def def = cube_def(world, v3(0, 0, 0));
    def.fracture = &fracture;
    def.amount_variation = 0.1F;
    uint32_t seen = 0;
    for (fracture.seed = 0; fracture.seed < 40; fracture.seed++) {
        def.pose.position.x += 2;
        uint32_t count = rigid_state(world, demolished(world, &def)).child_count;
        assert_between(count, 50, 55);
        seen |= 1U << (count - 50);
    }
    assert_int_equal(seen, 63);

    fracture.amount = 100;
    def.pose.position.x = -5;
    def.amount_variation = 0;
    def.depth = 0;
    def.safe_time = 0;
    def.min_size = 0;
    def.user_data = &def;
    brz_rigid root = new_rigid(world, &def);
    brz_rigid rigid = root;
    for (uint32_t wanted = 100, generation = 1; wanted >= 25; wanted /= 2, generation++) {
        assert_ok(world, brz_rigid_demolish(world, rigid, NULL));
        assert_int_equal(rigid_state(world, rigid).child_count, wanted);
        brz_rigid_state piece = child_state(world, rigid, 0);
        assert_int_equal(piece.parent.bits, rigid.bits);
        assert_int_equal(piece.root.bits, root.bits);
        assert_int_equal(piece.generation, generation);
        assert_ptr_equal(piece.user_data, &def);
        rigid = child_at(world, rigid, 0);
    }
    brz_world_destroy(world);
}

static void contact_bias_puts_small_pieces_at_the_point(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.amount = 80;
    fracture.contact_bias = 0.9F;
    fracture.inner_material = 7;
    brz_rigid_def def = cube_def(world, v3(10, 0, 0));
    def.fracture = &fracture;
    def.pose.rotation = (brz_quat){0, 1, 0, 0};
    def.scale.x = 4;
    brz_rigid beam = new_rigid(world, &def);
    assert_ok(world, brz_rigid_demolish(world, beam, &(Vec3){12, 0, 0}));
    uint32_t near = 0;
    for (uint32_t i = 0; i < 80; i++) {
        near += child_state(world, beam, i).centre.x > 11;
    }
    assert_between(near, 45, 80);
    brz_visual_state visual;
    brz_mesh_view view;
    assert_ok(world, brz_visual_get_state(world, child_state(world, beam, 0).visual, &visual));
    assert_ok(world, brz_mesh_get_view(world, visual.mesh, &view));
    assert_int_equal(view.ranges[view.range_count - 1].material, 7);
    brz_world_destroy(world);
}

static void small_pieces_get_the_simpler_collider_and_all_the_layer(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid_def def = box_def(world, v3(0, 0, 0), v3(3, 1, 1));
    def.demolition = BRZ_DEMOLITION_RUNTIME;
    def.piece_collider_size = 2;
    def.piece_group = 128;
    def.piece_mask = 0xff;
    /* A ray near an edge of the small piece, a cube, finds a hull only; one near its middle finds
     * the box and the sphere too, at their own heights. */
    const double heights[] = {0.5, 0.4, 0.5, -5};
    for (def.piece_collider = 0; def.piece_collider <= BRZ_COLLIDER_NONE; def.piece_collider++) {
        double z = def.pose.position.z = 3.0 * (int)def.piece_collider;
        brz_rigid beam = new_rigid(world, &def);
        assert_ok(world, brz_rigid_slice(world, beam, &(brz_plane){{0.5, 0, z}, {1, 0, 0}}, 1));
        brz_bullet_ray_hit hit;
        assert_ok(world, brz_bullet_cast_ray(world, v3(1, 5, z), v3(1, -5, z), 128, &hit));
        assert_near(hit.body.bits ? hit.point.y : -5, heights[def.piece_collider], 0.01);
        assert_ok(world, brz_bullet_cast_ray(world, v3(1.45, 5, z + 0.45), v3(1.45, -5, z + 0.45),
                                             128, &hit));
        assert_int_equal(hit.body.bits != 0, def.piece_collider == BRZ_COLLIDER_MESH);
        assert_ok(world, brz_bullet_cast_ray(world, v3(-1.45, 5, z), v3(-1.45, -5, z), 128, &hit));
        assert_near(hit.point.y, 0.5, 0.01);
        assert_int_equal(body_state(world, hit.body).mask, 0xff);
    }
    def.piece_group = def.piece_mask = def.piece_collider = 0;
    def.group = 32;
    def.mask = 33;
    brz_body_state piece = body_state(world, child_state(world, demolished(world, &def), 0).body);
    assert_true(piece.group == 32 && piece.mask == 33);
    brz_world_destroy(world);
}

static uint32_t steps_to_break(brz_world *world, brz_rigid rigid) {
    uint32_t steps = 0;
    for (; !is_broken(world, rigid) && steps < 100; steps++) {
        assert_int_equal(rigid_state(world, rigid).phase, BRZ_RIGID_BREAKING);
        run_for(world, 1.0 / 60);
    }
    return steps;
}

static void caching_spreads_the_work_and_gives_the_same_pieces(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid_def def = cube_def(world, v3(0, 0, 0));
    brz_rigid direct = demolished(world, &def);
    def.caching = BRZ_CACHING_BY_STEPS;
    def.caching_count = 6;
    def.pose.position.x = 3;
    brz_rigid by_steps = demolished(world, &def);
    assert_int_equal(steps_to_break(world, by_steps), 6);
    def.caching = BRZ_CACHING_BY_PIECES;
    def.caching_count = 4;
    def.pose.position.x = 6;
    brz_rigid by_pieces = demolished(world, &def);
    assert_int_equal(steps_to_break(world, by_pieces), 4);
    assert_same_pieces(world, direct, by_steps);
    assert_same_pieces(world, direct, by_pieces);
    brz_world_destroy(world);
}

static void skipping_the_first_demolition_takes_two_hits(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid_def def = cube_def(world, v3(0, 0, 0));
    def.simulation = BRZ_SIMULATION_STATIC;
    def.caching = BRZ_CACHING_BY_STEPS;
    def.skip_first_demolition = true;
    brz_rigid cube = new_rigid(world, &def);
    add_ball(world, v3(-1, 0, 0), 0.2, 100, v3(20, 0, 0));
    run_for(world, 0.5);
    assert_int_equal(rigid_state(world, cube).phase, BRZ_RIGID_WHOLE);
    assert_true(rigid_state(world, cube).is_prepared);
    add_ball(world, v3(1, 0, 0), 0.2, 100, v3(-20, 0, 0));
    run_for(world, 0.1);
    assert_true(is_broken(world, cube));
    brz_world_destroy(world);
}

static void a_scaled_or_mirrored_cube_is_cut_in_the_given_world_plane(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    const brz_vec3 scales[] = {{0.5F, 1, 3}, {-1, 1, 1}};
    for (int i = 0; i < 2; i++) {
        brz_rigid_def def = cube_def(world, v3(10 * i, 2, 3));
        def.scale = scales[i];
        def.pose.rotation = (brz_quat){0.1F, 0.5F, 0.5F, 0.7F};
        brz_rigid cube = new_rigid(world, &def);
        brz_plane plane = {def.pose.position, v3_normalize(v3(1, 1, 1))};
        assert_ok(world, brz_rigid_slice(world, cube, &plane, 1));
        assert_int_equal(drain_events(world, BRZ_EVENT_SLICE, NULL), 1);
        brz_visual_state visual;
        brz_mesh_view view;
        assert_ok(world, brz_visual_get_state(world, child_state(world, cube, 0).visual, &visual));
        assert_ok(world, brz_mesh_get_view(world, visual.mesh, &view));
        const brz_mesh_range *cut = &view.ranges[view.range_count - 1];
        assert_true(cut->is_cut);
        for (uint32_t k = cut->first_index; k < cut->first_index + cut->index_count; k++) {
            Vec3 point =
                pose_apply(pose_widen(visual.pose), v3_widen(view.positions[view.indices[k]]));
            assert_near(v3_dot(v3_sub(point, plane.position), plane.normal), 0, 1e-5);
        }
    }
    brz_world_destroy(world);
}

static void a_ladder_without_rails_is_a_body_for_each_rung(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid_def def = brz_rigid_def_default();
    def.mesh = shape_ladder(world, 5);
    def.demolition = BRZ_DEMOLITION_RUNTIME;
    brz_rigid ladder = new_rigid(world, &def);
    assert_fails(world, brz_rigid_slice(world, ladder, &(brz_plane){{9, 0, 0}, {1, 0, 0}}, 1),
                 BRZ_ERROR_ARGUMENT, "no plane passes");
    const brz_plane planes[] = {{{0.11, 0, 0}, {1, 0, 0}}, {{0.39, 0, 0}, {1, 0, 0}}};
    assert_ok(world, brz_rigid_slice(world, ladder, planes, 2));
    assert_int_equal(rigid_state(world, ladder).child_count, 7);
    uint32_t rungs = 0;
    for (uint32_t i = 0; i < 7; i++) {
        Vec3 centre = body_state(world, child_state(world, ladder, i).body).pose.position;
        if (fabs(centre.x - 0.25) < 1e-5) {
            long rung = lround((centre.y - 0.15) / 0.2);
            assert_near(centre.y, 0.15 + 0.2 * (double)rung, 1e-5);
            rungs |= 1U << rung;
        }
    }
    assert_int_equal(rungs, 31);
    brz_world_destroy(world);
}

static void damage_adds_up_to_a_demolition(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid_def def = cube_def(world, v3(0, 0, 0));
    brz_bool is_demolished = true;
    assert_fails(world,
                 brz_rigid_apply_damage(world, new_rigid(world, &def), 500, v3(0, 0, 0), NULL),
                 BRZ_ERROR_STATE, "use_damage");
    def.use_damage = true;
    def.max_damage = 50;
    def.pose.position.x = 5;
    brz_rigid cube = new_rigid(world, &def);
    assert_ok(world, brz_rigid_apply_damage(world, cube, 49, v3(5, 0, 0), &is_demolished));
    assert_false(is_demolished);
    assert_near(rigid_state(world, cube).damage, 49, 0);
    assert_ok(world, brz_rigid_apply_damage(world, cube, 1, v3(5.5, 0, 0.5), &is_demolished));
    assert_true(is_demolished);
    brz_event event;
    assert_int_equal(drain_events(world, BRZ_EVENT_DEMOLITION, &event), 1);
    assert_int_equal(event.cause, BRZ_CAUSE_DAMAGE);
    assert_near_vector(event.point, v3(5.5, 0, 0.5), 1e-6);
    brz_world_destroy(world);
}

static void collected_damage_counts_each_impact_once(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        brz_world *world = new_weightless_world();
        brz_rigid_def def = cube_def(world, v3(0, 0, 0));
        def.simulation = BRZ_SIMULATION_STATIC;
        def.use_damage = def.collect_damage = true;
        def.damage_multiplier = 12;
        brz_rigid cube = new_rigid(world, &def);
        brz_bullet_body_def ball = body_def_at(ball_shape(world, 0.05), v3(-1, 0, 0), 50);
        ball.velocity.x = 5;
        ball.ccd_radius = i % 2 ? 0.04F : 0;
        add_body(world, &ball);
        run_at(world, 0.5, i / 2 ? 240 : 30);
        assert_near(rigid_state(world, cube).damage, 60, 0.1);
        add_ball(world, v3(1, 0, 0), 0.1, 50, v3(-4, 0, 0));
        run_for(world, 0.5);
        assert_true(is_broken(world, cube));
        brz_world_destroy(world);
    }
}

static void depth_fade_scales_the_amount_to_no_less_than_two(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    const float fades[] = {1, 0.2F, 0};
    const uint32_t amounts[] = {15, 3, 2};
    for (int i = 0; i < 3; i++) {
        brz_rigid_def def = cube_def(world, v3(3 * i, 0, 0));
        def.depth = 2;
        def.safe_time = 0;
        def.depth_fade = fades[i];
        brz_rigid piece = child_at(world, demolished(world, &def), 0);
        assert_ok(world, brz_rigid_demolish(world, piece, NULL));
        assert_int_equal(rigid_state(world, piece).child_count, amounts[i]);
    }
    brz_world_destroy(world);
}

static void assert_same_mesh(brz_world *world, brz_mesh first, brz_mesh second) {
    brz_mesh_view a = {0};
    brz_mesh_view b = {0};
    assert_ok(world, brz_mesh_get_view(world, first, &a));
    assert_ok(world, brz_mesh_get_view(world, second, &b));
    assert_true(a.vertex_count == b.vertex_count && a.range_count == b.range_count);
    assert_memory_equal(a.positions, b.positions, a.vertex_count * sizeof *a.positions);
    assert_memory_equal(a.uvs, b.uvs, a.vertex_count * sizeof(float[2]));
    assert_memory_equal(a.ranges, b.ranges, a.range_count * sizeof *a.ranges);
}

/* The tests of fracture check what each of these settings does. */
static void every_pattern_and_fracture_setting_reaches_the_pieces_of_a_damage(void **state) {
    (void)state;
    const brz_pattern patterns[] = {BRZ_PATTERN_VORONOI, BRZ_PATTERN_SPLINTERS, BRZ_PATTERN_SLABS,
                                    BRZ_PATTERN_RADIAL,  BRZ_PATTERN_BRICKS,    BRZ_PATTERN_VOXELS,
                                    BRZ_PATTERN_HEXAGONS};
    for (uint32_t i = 0; i < sizeof patterns / sizeof *patterns; i++) {
        brz_world *world = new_weightless_world();
        brz_fracture_def fracture = brz_fracture_def_default();
        fracture.pattern = patterns[i];
        fracture.seed = 5 + i;
        fracture.contact_bias = i == 0 ? 0.8F : 0;
        fracture.inner_material = 3;
        fracture.outer_material = 4;
        fracture.mapping_scale = 0.3F;
        fracture.decompose = i % 2;
        fracture.remove_collinear = i / 2 % 2;
        brz_rigid_def def = brz_rigid_def_default();
        def.mesh = shape_ladder(world, 3);
        def.demolition = BRZ_DEMOLITION_RUNTIME;
        def.fracture = &fracture;
        def.use_damage = true;
        brz_rigid ladder = new_rigid(world, &def);
        fracture.has_impact = true;
        fracture.impact = v3(0.0625, 0.25, 0);
        assert_ok(world, brz_rigid_apply_damage(world, ladder, 100, fracture.impact, NULL));

        brz_pieces pieces = {0};
        brz_pieces_state wanted = {0};
        assert_ok(world, brz_mesh_fracture(world, def.mesh, &fracture, &pieces));
        assert_ok(world, brz_pieces_get_state(world, pieces, &wanted));
        assert_int_equal(rigid_state(world, ladder).child_count, wanted.piece_count);
        for (uint32_t k = 0; k < wanted.piece_count; k++) {
            brz_piece piece = {0};
            brz_visual_state visual = {0};
            assert_ok(world, brz_pieces_get_piece(world, pieces, k, &piece));
            assert_ok(world,
                      brz_visual_get_state(world, child_state(world, ladder, k).visual, &visual));
            assert_same_mesh(world, visual.mesh, piece.mesh);
        }
        brz_world_destroy(world);
    }
}

static void pieces_inherit_the_want_of_gravity_and_the_material(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    brz_rigid_def def = cube_def(world, v3(0, 0, 0));
    def.use_gravity = false;
    def.material = brz_material_preset(world, BRZ_PRESET_WOOD);
    demolished(world, &def);
    run_for(world, 0.5);
    assert_between(totals_of(world, (brz_body){0}).top_speed, 0, 1e-3);
    assert_near(totals_of(world, (brz_body){0}).mass, 600, 0.01);
    brz_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(precache_and_prefragment_do_their_work_at_initialization),
        cmocka_unit_test(none_never_breaks),
        cmocka_unit_test(the_amount_varies_by_seed_and_fades_by_generation),
        cmocka_unit_test(contact_bias_puts_small_pieces_at_the_point),
        cmocka_unit_test(small_pieces_get_the_simpler_collider_and_all_the_layer),
        cmocka_unit_test(caching_spreads_the_work_and_gives_the_same_pieces),
        cmocka_unit_test(skipping_the_first_demolition_takes_two_hits),
        cmocka_unit_test(a_scaled_or_mirrored_cube_is_cut_in_the_given_world_plane),
        cmocka_unit_test(a_ladder_without_rails_is_a_body_for_each_rung),
        cmocka_unit_test(damage_adds_up_to_a_demolition),
        cmocka_unit_test(collected_damage_counts_each_impact_once),
        cmocka_unit_test(depth_fade_scales_the_amount_to_no_less_than_two),
        cmocka_unit_test(every_pattern_and_fracture_setting_reaches_the_pieces_of_a_damage),
        cmocka_unit_test(pieces_inherit_the_want_of_gravity_and_the_material),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
