/* Each pattern, and each of its parameters. */
#include "fracture/broken.h"

static void a_thin_or_hollow_thing_gets_as_many_cells_as_asked(void **state) {
    brz_world *world = *state;
    brz_mesh meshes[] = {shape_box(world, 1, 1, 1), shape_cup(world, 0.5F, 1, 0.002F),
                         shape_hollow_box(world, 1, 0.99F), shape_torus(world, 1, 0.01F, 48, 6)};
    for (size_t n = 0; n < 4; n++) {
        brz_fracture_def def = pattern_def(BRZ_PATTERN_VORONOI, 50);
        def.decompose = 0;
        Broken broken = break_mesh(world, meshes[n], &def);
        assert_int_equal(broken.count, 50);
        assert_sound(&broken, volume_of(world, meshes[n]));
        free_broken(&broken);
    }
}

static uint32_t count_near(brz_world *world, brz_mesh mesh, const brz_fracture_def *def, Vec3 point,
                           double radius) {
    Broken broken = break_mesh(world, mesh, def);
    uint32_t count = 0;
    for (uint32_t i = 0; i < broken.count; i++) {
        count += v3_distance(broken.pieces[i].origin, point) < radius;
    }
    free_broken(&broken);
    return count;
}

static void bias_gathers_small_pieces_at_the_impact_or_the_centre(void **state) {
    brz_world *world = *state;
    brz_mesh meshes[] = {shape_box(world, 1, 1, 0.2F), shape_cup(world, 1, 1, 0.01F)};
    brz_fracture_def def = pattern_def(BRZ_PATTERN_VORONOI, 300);
    def.has_impact = 1;
    def.impact = v3(1, 0.5, 0);
    for (size_t n = 0; n < 2; n++) {
        uint32_t counts[3];
        for (int i = 0; i < 3; i++) {
            def.contact_bias = 0.5F * (float)i;
            counts[i] = count_near(world, meshes[n], &def, def.impact, 0.5);
        }
        assert_true(counts[1] > 1.2 * counts[0] && counts[2] > 3 * counts[0]);
    }
    def.has_impact = 0;
    assert_true(count_near(world, meshes[0], &def, def.impact, 0.5) < 45);
    assert_true(count_near(world, meshes[0], &def, v3(0, 0, 0), 0.4) < 55);
    def.centre_bias = 1;
    assert_true(count_near(world, meshes[0], &def, v3(0, 0, 0), 0.4) > 130);
}

static Vec3 mean_extent(brz_world *world, brz_mesh mesh, const brz_fracture_def *def) {
    Broken broken = break_mesh(world, mesh, def);
    assert_sound(&broken, volume_of(world, mesh));
    Vec3 mean = v3(0, 0, 0);
    for (uint32_t i = 0; i < broken.count; i++) {
        mean = v3_add_scaled(mean, box_extent(bounds_of(&broken, i)), 1.0 / broken.count);
    }
    free_broken(&broken);
    return mean;
}

static void splinters_are_long_and_slabs_are_flat_along_the_axis(void **state) {
    brz_world *world = *state;
    brz_mesh plank = shape_box(world, 0.5F, 0.4F, 1);
    brz_fracture_def def = pattern_def(BRZ_PATTERN_SPLINTERS, 200);
    Vec3 extent = mean_extent(world, plank, &def);
    assert_between(extent.z / extent.x, 4, 7);
    def.axis = (brz_vec3){2, 0, 0};
    extent = mean_extent(world, plank, &def);
    assert_between(extent.x / extent.z, 3, 7);
    def.stretch = 0;
    extent = mean_extent(world, plank, &def);
    assert_between(extent.x / extent.z, 0.8, 1.2);

    def = pattern_def(BRZ_PATTERN_SLABS, 200);
    extent = mean_extent(world, plank, &def);
    assert_between(smaller(extent.x, extent.z) / extent.y, 4, 7);
}

static Vec3 flat_offset(const Broken *broken, uint32_t piece, Vec3 from) {
    return v3_mul(v3_sub(broken->pieces[piece].origin, from), v3(1, 1, 0));
}

static void radial_cracks_are_rings_and_rays_about_the_impact(void **state) {
    brz_world *world = *state;
    brz_mesh pane = shape_box(world, 1, 1, 0.01F);
    brz_fracture_def def = pattern_def(BRZ_PATTERN_RADIAL, 1);
    def.has_impact = 1;
    def.impact = v3(0.2, -0.1, 0.01);
    def.rings = 3;
    def.rays = 8;
    def.radius = 0.5F;
    def.jitter = 0;
    Broken web = break_mesh(world, pane, &def);
    assert_int_equal(web.count, 32);
    assert_int_equal(web.bond_count, 32 + 24);
    assert_sound(&web, 0.08);
    double inner = 0;
    for (uint32_t i = 0; i < 24; i++) {
        assert_near(box_extent(bounds_of(&web, i)).z, 0.02, 1e-7);
        assert_near(v3_length(flat_offset(&web, i, def.impact)),
                    v3_length(flat_offset(&web, i - i % 8, def.impact)), 1e-6);
        inner += web.pieces[i].volume;
    }
    /* An octagon about a circle of the radius. */
    assert_near(inner, 8 * tan(PI / 8) * 0.25 * 0.02, 1e-7);

    def.twist = 0.3F;
    Broken twisted = break_mesh(world, pane, &def);
    double turn = v3_length(v3_cross(v3_normalize(flat_offset(&twisted, 0, def.impact)),
                                     v3_normalize(flat_offset(&twisted, 16, def.impact))));
    assert_between(turn, 0.12, 0.28);
    def.twist = 0;
    def.jitter = 1;
    Broken rough = break_mesh(world, pane, &def);
    assert_sound(&rough, 0.08);
    assert_true(fabs(rough.pieces[16].volume / rough.pieces[17].volume - 1) > 0.01);
    free_broken(&web);
    free_broken(&twisted);
    free_broken(&rough);
}

static void radial_finds_the_centre_and_the_thin_axis_of_a_tilted_pane(void **state) {
    brz_world *world = *state;
    brz_mesh pane = shape_box(world, 1, 1, 0.01F), tilted;
    Pose pose = {{5, 0, 0}, quat_normalize((Quat){0.3, 0.2, 0, 1})};
    brz_pose narrow = pose_narrow(pose);
    assert_ok(world, brz_mesh_merge(world, &pane, &narrow, NULL, 1, &tilted));
    brz_fracture_def def = pattern_def(BRZ_PATTERN_RADIAL, 60);
    Broken broken = break_mesh(world, tilted, &def);
    Vec3 thin = quat_rotate(pose.rotation, v3(0, 0, 1));
    for (uint32_t i = 0; i < broken.bond_count; i++) {
        assert_near(v3_dot(v3_widen(broken.bonds[i].normal), thin), 0, 1e-3);
    }
    assert_near_vector(broken.pieces[0].origin, pose.position, 0.1);
    free_broken(&broken);
}

static void bricks_are_boxes_in_shifted_rows(void **state) {
    brz_world *world = *state;
    brz_mesh wall = shape_box(world, 1, 0.4F, 0.1F);
    brz_fracture_def def = pattern_def(BRZ_PATTERN_BRICKS, 1);
    def.brick_size = (brz_vec3){0.4F, 0.2F, 0.2F};
    def.row_offset = 0.25F;
    Broken broken = break_mesh(world, wall, &def);
    assert_int_equal(broken.count, 5 + 6 + 5 + 6);
    assert_int_equal(broken.bond_count, 4 + 5 + 4 + 5 + 3 * 10);
    assert_sound(&broken, 0.32);
    for (uint32_t i = 0; i < 11; i++) {
        Box box = bounds_of(&broken, i);
        double start = i < 5 ? -1 + 0.4 * i : -1.1 + 0.4 * (i - 5), level = i < 5 ? -0.4 : -0.2;
        assert_near_vector(box.low, v3(larger(start, -1), level, -0.1), 1e-6);
        assert_near_vector(box.high, v3(smaller(start + 0.4, 1), level + 0.2, 0.1), 1e-6);
        Vec3 extent = box_extent(box);
        assert_near(broken.pieces[i].volume / (extent.x * extent.y * extent.z), 1, 1e-5);
    }
    free_broken(&broken);

    def.row_offset = 0;
    def.axis = (brz_vec3){1, 0, 0};
    assert_near_vector(mean_extent(world, wall, &def), v3(0.2, 0.4, 0.2), 1e-6);
}

static void voxels_are_cubes_of_the_size(void **state) {
    brz_world *world = *state;
    brz_fracture_def def = pattern_def(BRZ_PATTERN_VOXELS, 1);
    def.cell_size = 0.1F;
    Broken broken = break_mesh(world, shape_ladder(world, 3), &def);
    assert_int_equal(broken.count, 2 * 7 + 3 * 3);
    assert_int_equal(broken.bond_count, 2 * 6 + 3 * 4);
    for (uint32_t i = 0; i < broken.count; i++) {
        assert_near_vector(box_extent(bounds_of(&broken, i)), v3(0.1, 0.1, 0.1), 1e-6);
        assert_near(check_solid(&broken.views[i]).area, 0.06, 1e-6);
    }
    free_broken(&broken);
}

static void a_large_lattice_leaves_out_only_empty_cells(void **state) {
    brz_world *world = *state;
    brz_fracture_def def = pattern_def(BRZ_PATTERN_VOXELS, 1);
    def.cell_size = 0.125F;
    Broken broken = break_mesh(world, shape_hollow_box(world, 0.875F, 0.5F), &def);
    assert_int_equal(broken.count, 14 * 14 * 14 - 8 * 8 * 8);
    for (uint32_t i = 0; i < broken.count; i++) {
        assert_near(broken.pieces[i].volume * 512, 1, 1e-6);
    }
    free_broken(&broken);
}

static void hexagons_are_regular_columns_along_the_axis(void **state) {
    brz_world *world = *state;
    brz_mesh slab = shape_box(world, 1, 0.1F, 1);
    brz_fracture_def def = pattern_def(BRZ_PATTERN_HEXAGONS, 1);
    def.cell_size = 0.3F;
    Broken broken = break_mesh(world, slab, &def);
    assert_sound(&broken, 0.8);
    uint32_t whole = 0;
    for (uint32_t i = 0; i < broken.count; i++) {
        double ratio = broken.pieces[i].volume / (sqrt(0.75) * 0.09 * 0.2);
        assert_between(ratio, 0, 1.00001);
        whole += ratio > 0.99999 && fabs(cut_area_of(&broken, i) - 6 * 0.3 / sqrt(3) * 0.2) < 1e-6;
    }
    assert_between(whole, 30, 51);
    free_broken(&broken);
    def.axis = (brz_vec3){1, 0, 0};
    assert_near(mean_extent(world, slab, &def).x, 2, 1e-6);
}

static void slices_make_every_cell_between_the_planes(void **state) {
    brz_world *world = *state;
    brz_mesh cube = shape_box(world, 0.5F, 0.5F, 0.5F);
    brz_plane planes[200] = {{{0, 0, 0}, {1, 0, 0}},    {{0, 0, 0}, {0, 3, 0}},
                             {{0, 0, 0}, {1, 1, 0}},    {{0, 0, 0.25}, {0, 0, -1}},
                             {{0, 0, 0.25}, {0, 0, 1}}, {{9, 0, 0}, {1, 0, 0}}};
    brz_fracture_def def = slices_def(planes, 6);
    Broken broken = break_mesh(world, cube, &def);
    assert_int_equal(broken.count, 12);
    assert_int_equal(broken.bond_count, 18);
    assert_sound(&broken, 1);
    free_broken(&broken);

    for (int i = 0; i < 200; i++) {
        planes[i] = (brz_plane){{0, (i + 1) / 201.0 - 0.5, 0}, {0, 1, 0}};
    }
    def.plane_count = 200;
    broken = break_mesh(world, cube, &def);
    assert_int_equal(broken.count, 201);
    for (uint32_t i = 0; i < broken.count; i++) {
        assert_near(broken.pieces[i].volume * 201, 1, 1e-5);
    }
    free_broken(&broken);
}

static void default_sizes_give_about_the_amount(void **state) {
    brz_world *world = *state;
    brz_mesh meshes[] = {shape_box(world, 1, 1, 1), shape_box(world, 2, 1, 0.1F),
                         shape_blob(world, 1, 400, 1), shape_cup(world, 0.5F, 1, 0.03F)};
    for (size_t n = 0; n < 4; n++) {
        for (int pattern = BRZ_PATTERN_SPLINTERS; pattern <= BRZ_PATTERN_HEXAGONS; pattern++) {
            for (uint32_t amount = 15; amount <= 120; amount *= 8) {
                brz_fracture_def def = pattern_def((brz_pattern)pattern, amount);
                def.decompose = 0;
                Broken broken = break_mesh(world, meshes[n], &def);
                if (!(broken.count * 1.9 > amount && broken.count < 1.9 * amount)) {
                    fail_msg("shape %zu, pattern %d: %u pieces for %u", n, pattern, broken.count,
                             amount);
                }
                free_broken(&broken);
            }
        }
    }
}

static void any_pattern_is_glued_into_connected_chunks(void **state) {
    brz_world *world = *state;
    brz_mesh torus = shape_torus(world, 1, 0.4F, 16, 8);
    for (int pattern = 0; pattern <= BRZ_PATTERN_HEXAGONS; pattern++) {
        brz_fracture_def def = pattern_def((brz_pattern)pattern, 80);
        def.chunks = 6;
        Broken broken = break_mesh(world, torus, &def);
        assert_int_equal(broken.count, 6);
        assert_sound(&broken, volume_of(world, torus));
        assert_fills(&broken, torus, 40);
        double bonded = 0, cut = 0;
        for (uint32_t i = 0; i < broken.bond_count; i++) {
            bonded += broken.bonds[i].area;
        }
        for (uint32_t i = 0; i < 6; i++) {
            cut += cut_area_of(&broken, i);
            assert_between(broken.pieces[i].volume / broken.volume, 0.04, 0.35);
        }
        /* No face is left inside a chunk, and none falls apart. */
        assert_near(2 * bonded / cut, 1, 1e-5);
        def = pattern_def(BRZ_PATTERN_VORONOI, 1);
        Broken again = break_again(&broken, &def);
        assert_int_equal(again.count, 6);
        free_broken(&again);
        free_broken(&broken);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(a_thin_or_hollow_thing_gets_as_many_cells_as_asked),
        world_test(bias_gathers_small_pieces_at_the_impact_or_the_centre),
        world_test(splinters_are_long_and_slabs_are_flat_along_the_axis),
        world_test(radial_cracks_are_rings_and_rays_about_the_impact),
        world_test(radial_finds_the_centre_and_the_thin_axis_of_a_tilted_pane),
        world_test(bricks_are_boxes_in_shifted_rows),
        world_test(voxels_are_cubes_of_the_size),
        world_test(a_large_lattice_leaves_out_only_empty_cells),
        world_test(hexagons_are_regular_columns_along_the_axis),
        world_test(slices_make_every_cell_between_the_planes),
        world_test(default_sizes_give_about_the_amount),
        world_test(any_pattern_is_glued_into_connected_chunks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
