/* Inputs on which mesh cutters commonly fail. */
#include "base/random.h"
#include "fracture/broken.h"

static void game_props_break_inside_their_outline_and_keep_their_materials(void **state) {
    brz_world *world = *state;
    static const char *const names[] = {"single/wall.glb", "single/crate.obj", "single/house.glb",
                                        "single/mug.obj"};
    enum { INNER = 1000 };
    for (size_t n = 0; n < 4; n++) {
        brz_mesh mesh = load_model(world, names[n]), repaired;
        brz_mesh_report report;
        assert_ok(world, brz_mesh_get_report(world, mesh, &report));
        assert_true(report.open_edges > 0 && report.changed);
        assert_ok(world, brz_mesh_repair(world, mesh, NULL, &repaired));
        brz_mesh_view source = view_of(world, mesh), solid = view_of(world, repaired);
        Box outline = {v3_widen(source.low), v3_widen(source.high)};
        outline = box_expand(outline, 0.01 * v3_length(box_extent(outline)));

        brz_fracture_def def = pattern_def(BRZ_PATTERN_VORONOI, 20);
        def.inner_material = INNER;
        Broken broken = break_mesh(world, mesh, &def);
        assert_true(broken.count >= 20);
        assert_sound(&broken, volume_of(world, repaired));
        assert_near(broken.volume / report.volume, 1, 1e-3);
        for (uint32_t i = 0; i < broken.count; i++) {
            Box both = box_union(outline, bounds_of(&broken, i));
            assert_memory_equal(&both, &outline, sizeof both);
        }
        for (uint32_t r = 0; r < source.range_count; r++) {
            uint32_t material = source.ranges[r].material;
            double area = 0;
            for (uint32_t i = 0; i < broken.count; i++) {
                area += material_area(&broken.views[i], material);
            }
            assert_near(area / material_area(&solid, material), 1, 1e-4);
            assert_true(area > 0.99 * material_area(&source, material));
        }
        free_broken(&broken);
    }
}

/* Every cut triangle faces along the plane's normal, and they add up to `area`. */
static void assert_flat_cut(const Broken *broken, Vec3 normal, double area, double tolerance) {
    assert_int_equal(broken->count, 2);
    assert_near(cut_area_of(broken, 0) / area, 1, tolerance);
    assert_near(cut_area_of(broken, 1) / area, 1, tolerance);
    double bonded = 0;
    for (uint32_t i = 0; i < broken->bond_count; i++) {
        bonded += broken->bonds[i].area;
        assert_near(fabs(v3_dot(v3_widen(broken->bonds[i].normal), normal)), 1, 1e-6);
    }
    assert_near(bonded / cut_area_of(broken, 0), 1, 1e-5);
}

/* The area of a closed mesh's section, from the shadow of what lies below the plane. */
static double section_area(const Broken *broken, Vec3 normal) {
    const brz_mesh_view *view = &broken->views[0];
    double area = 0;
    for (uint32_t r = 0; r < view->range_count; r++) {
        brz_mesh_range range = view->ranges[r];
        for (uint32_t i = 0; !range.is_cut && i < range.index_count; i += 3) {
            const uint32_t *corners = &view->indices[range.first_index + i];
            Vec3 a = vertex_of(broken, 0, corners[0]);
            area += v3_dot(normal, v3_cross(v3_sub(vertex_of(broken, 0, corners[1]), a),
                                            v3_sub(vertex_of(broken, 0, corners[2]), a)));
        }
    }
    return fabs(area) / 2;
}

static void cuts_through_real_models_keep_their_holes(void **state) {
    brz_world *world = *state;
    static const char *const names[] = {"single/plate_holes.stl", "single/torus.obj"};
    static const brz_plane planes[] = {{{0, 0, 6.35}, {0, 0, 1}}, {{0, 0, 0}, {0, 1, 0}}};
    for (size_t n = 0; n < 2; n++) {
        brz_mesh mesh = load_model(world, names[n]);
        brz_fracture_def def = slices_def(&planes[n], 1);
        Broken broken = break_mesh(world, mesh, &def);
        assert_sound(&broken, volume_of(world, mesh));
        assert_flat_cut(&broken, planes[n].normal, section_area(&broken, planes[n].normal), 1e-5);
        assert_fills(&broken, mesh, 100);
        free_broken(&broken);
    }
}

static void a_torus_cut_through_its_rings_of_vertices_has_a_ring_for_a_face(void **state) {
    brz_world *world = *state;
    brz_mesh mesh = shape_torus(world, 1, 0.25F, 64, 16);
    brz_plane plane = {{0, 0, 0}, {0, 1, 0}};
    brz_fracture_def def = slices_def(&plane, 1);
    Broken broken = break_mesh(world, mesh, &def);
    assert_sound(&broken, volume_of(world, mesh));
    double polygon = 32 * sin(2 * PI / 64);
    assert_flat_cut(&broken, plane.normal, polygon * (1.25 * 1.25 - 0.75 * 0.75), 1e-5);
    free_broken(&broken);
}

static void a_cube_is_cut_through_vertices_along_edges_and_in_faces(void **state) {
    brz_world *world = *state;
    brz_mesh cube = shape_box(world, 0.5F, 0.5F, 0.5F);
    static const struct {
        brz_plane plane;
        uint32_t pieces, triangles;
        double cut_area;
    } cases[] = {{{{0.5, 0.5, -0.5}, {1, 1, 1}}, 2, 0, 0.8660254},
                 {{{0, 0, 0}, {1, 1, 0}}, 2, 0, 1.4142136},
                 {{{0, 0, 0}, {1, 0, -1}}, 2, 0, 1.4142136},
                 {{{0.5, 0, 0}, {1, 0, 0}}, 1, 12, 0},
                 {{{0, -0.5, 0}, {0, 1, 0}}, 1, 12, 0},
                 {{{0.5, 0.5, 0}, {1, 1, 0}}, 1, 12, 0},
                 {{{0.5, 0.5, 0.5}, {-1, -1, -1}}, 1, 12, 0}};
    for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
        brz_fracture_def def = slices_def(&cases[n].plane, 1);
        Broken broken = break_mesh(world, cube, &def);
        assert_int_equal(broken.count, cases[n].pieces);
        assert_sound(&broken, 1);
        assert_near(cut_area_of(&broken, 0), cases[n].cut_area, 1e-6);
        assert_true(cases[n].triangles == 0 || triangles_in(&broken) == cases[n].triangles);
        free_broken(&broken);
    }
}

static void a_cut_in_the_plane_of_a_step_leaves_no_fin(void **state) {
    brz_world *world = *state;
    brz_mesh step = shape_voxels(world, "###.", 2, 2, 1, 0.3F);
    for (int sign = -1; sign <= 1; sign += 2) {
        /* 0.3 is not the float 0.3. */
        brz_plane plane = {{0, 0.3, 0}, {0, sign, 0}};
        brz_fracture_def def = slices_def(&plane, 1);
        Broken broken = break_mesh(world, step, &def);
        assert_sound(&broken, 3 * 0.027);
        assert_flat_cut(&broken, plane.normal, 0.09, 1e-5);
        assert_near(check_solid(&broken.views[0]).area + check_solid(&broken.views[1]).area,
                    16 * 0.09, 1e-5);
        free_broken(&broken);
    }
}

static void sites_may_be_on_a_lattice_repeated_or_on_the_surface(void **state) {
    brz_world *world = *state;
    brz_mesh cube = shape_box(world, 0.5F, 0.5F, 0.5F);
    Vec3 sites[54];
    for (int i = 0; i < 54; i++) {
        int x = i % 3, y = i / 3 % 3, z = i / 9 % 3;
        sites[i] = v3_scale(v3(x - 1, y - 1, z - 1), 0.5);
    }
    for (uint32_t count = 27; count <= 54; count += 27) {
        brz_fracture_def def = points_def(sites, count);
        Broken broken = break_mesh(world, cube, &def);
        assert_int_equal(broken.count, 27);
        assert_int_equal(broken.bond_count, 54);
        assert_sound(&broken, 1);
        assert_near(broken.pieces[0].volume, 1.0 / 64, 1e-8);
        assert_near(broken.pieces[13].volume, 1.0 / 8, 1e-8);
        assert_int_equal(broken.views[13].index_count, 36);
        free_broken(&broken);
    }
}

static void sites_may_be_on_a_sphere_a_line_or_far_away(void **state) {
    brz_world *world = *state;
    brz_mesh cube = shape_box(world, 0.5F, 0.5F, 0.5F);
    enum { COUNT = 200 };
    Vec3 sites[COUNT];
    Random random = random_from(3);
    for (int kind = 0; kind < 3; kind++) {
        for (int i = 0; i < COUNT; i++) {
            sites[i] = kind == 1 ? v3_scale(v3(1, 1, 1), 0.004 * i - 0.4)
                                 : v3_scale(random_direction(&random), kind == 0 ? 0.3 : 1e9);
        }
        sites[100] = v3(0, 0, 0);
        brz_fracture_def def = points_def(sites, COUNT);
        Broken broken = break_mesh(world, cube, &def);
        assert_int_equal(broken.count, kind == 2 ? 1 : COUNT);
        assert_sound(&broken, 1);
        free_broken(&broken);
    }
}

static void pieces_break_five_levels_deep_with_one_inner_material(void **state) {
    brz_world *world = *state;
    brz_mesh mesh = shape_torus(world, 1, 0.4F, 16, 8);
    brz_fracture_def def = pattern_def(BRZ_PATTERN_VORONOI, 4);
    def.inner_material = 7;
    Broken broken = break_mesh(world, mesh, &def);
    def.inner_material = BRZ_MATERIAL_KEEP;
    for (int level = 2; level <= 5; level++) {
        Broken finer = break_again(&broken, &def);
        free_broken(&broken);
        broken = finer;
    }
    assert_true(broken.count >= 1024);
    assert_sound(&broken, volume_of(world, mesh));
    for (uint32_t i = 0; i < broken.count; i++) {
        assert_between(broken.views[i].range_count, 1, 2);
        for (uint32_t r = 0; r < broken.views[i].range_count; r++) {
            brz_mesh_range range = broken.views[i].ranges[r];
            assert_int_equal(range.material, range.is_cut ? 7 : 0);
        }
    }
    free_broken(&broken);
}

static void assert_rungs_are_free(brz_world *world, brz_mesh ladder, double rail) {
    brz_plane planes[2] = {{{rail, 0, 0}, {1, 0, 0}}, {{0.5 - rail, 0, 0}, {1, 0, 0}}};
    brz_fracture_def def = slices_def(planes, 2);
    Broken broken = break_mesh(world, ladder, &def);
    assert_int_equal(broken.count, 6);
    assert_int_equal(broken.bond_count, 8);
    unsigned found = 0;
    for (uint32_t i = 0; i < broken.count; i++) {
        Vec3 centre = broken.pieces[i].origin;
        if (fabs(centre.x - 0.25) < 0.01) {
            int rung = (int)(centre.y / 0.2);
            assert_near_vector(centre, v3(0.25, 0.15 + 0.2 * rung, 0.05), 1e-6);
            found |= 1U << rung;
        }
    }
    assert_int_equal(found, 15);
    free_broken(&broken);
}

static void a_ladder_without_its_rails_is_a_piece_for_each_rung(void **state) {
    brz_world *world = *state;
    assert_rungs_are_free(world, shape_ladder(world, 4), 0.1);
    assert_rungs_are_free(world, shape_ladder(world, 4), 0.12);
    /* As an artist would build it: the rungs are shells that run into the rails. */
    brz_vec3 lows[6] = {{0, 0, 0}, {0.4F, 0, 0}},
             highs[6] = {{0.1F, 0.9F, 0.1F}, {0.5F, 0.9F, 0.1F}};
    for (int i = 0; i < 4; i++) {
        lows[2 + i] = (brz_vec3){0.05F, 0.1F + 0.2F * (float)i, 0.02F};
        highs[2 + i] = (brz_vec3){0.45F, 0.2F + 0.2F * (float)i, 0.08F};
    }
    assert_rungs_are_free(world, shape_boxes(world, lows, highs, 6), 0.12);
}

static void the_cut_through_a_scaled_or_mirrored_cube_lies_in_the_plane(void **state) {
    brz_world *world = *state;
    brz_mesh cube = shape_box(world, 0.5F, 0.5F, 0.5F);
    static const brz_vec3 scales[] = {{0.5F, 1, 3}, {-1, 1, 1}, {-0.5F, -1, -3}};
    brz_plane plane = {{0.05, 0, 0.1}, v3_normalize(v3(1, 1, 1))};
    for (size_t n = 0; n < 3; n++) {
        brz_fracture_def def = slices_def(&plane, 1);
        def.scale = scales[n];
        Broken broken = break_mesh(world, cube, &def);
        assert_int_equal(broken.count, 2);
        assert_sound(&broken, fabsf(def.scale.x * def.scale.y * def.scale.z));
        for (uint32_t i = 0; i < 2; i++) {
            const brz_mesh_view *view = &broken.views[i];
            brz_mesh_range cut = view->ranges[view->range_count - 1];
            assert_true(cut.is_cut);
            for (uint32_t k = 0; k < view->index_count; k++) {
                uint32_t vertex = view->indices[k];
                Vec3 offset = v3_sub(vertex_of(&broken, i, vertex), plane.position);
                assert_true(k < cut.first_index || fabs(v3_dot(offset, plane.normal)) < 2e-7);
                /* The piece is convex, so every normal points away from its centre. */
                assert_true(
                    v3_dot(v3_widen(view->normals[vertex]), v3_widen(view->positions[vertex])) > 0);
            }
        }
        free_broken(&broken);
    }
}

static void any_size_and_place_break_alike(void **state) {
    brz_world *world = *state;
    brz_mesh blob = shape_blob(world, 0.5F, 500, 1);
    static const float sizes[] = {0.001F, 1000, 1};
    for (size_t n = 0; n < 3; n++) {
        brz_pose pose = pose_narrow(pose_at(v3(n == 2 ? 3000 : 0, n == 2 ? -500 : 0, 0)));
        brz_vec3 scale = {sizes[n], sizes[n], sizes[n]};
        brz_mesh mesh;
        assert_ok(world, brz_mesh_merge(world, &blob, &pose, &scale, 1, &mesh));
        Broken broken = break_mesh(world, mesh, NULL);
        assert_between(broken.count, 15, 20);
        assert_sound(&broken, volume_of(world, mesh));
        assert_fills(&broken, mesh, 50);
        free_broken(&broken);
    }
}

static void a_surface_that_crosses_itself_still_gives_closed_pieces(void **state) {
    brz_world *world = *state;
    /* The tube is wider than the hole. */
    brz_mesh mesh = shape_torus(world, 1, 1.05F, 24, 24);
    for (uint64_t seed = 0; seed < 10; seed++) {
        brz_fracture_def def = pattern_def(BRZ_PATTERN_VORONOI, 40);
        def.seed = seed;
        def.centre_bias = 0.8F;
        Broken broken = break_mesh(world, mesh, &def);
        for (uint32_t i = 0; i < broken.count; i++) {
            assert_int_equal(check_solid(&broken.views[i]).open_edges, 0);
        }
        assert_near(broken.volume / volume_of(world, mesh), 1, 1e-3);
        free_broken(&broken);
    }
}

/* Flat caps would pass through a ring of its vertices, or lie on each other. */
static void part_of_a_torus_keeps_its_volume(void **state) {
    brz_world *world = *state;
    brz_mesh torus = shape_torus(world, 1, 0.3F, 12, 8);
    static const uint32_t kept[] = {90, 123, 128, 168};
    for (size_t n = 0; n < COUNT_OF(kept); n++) {
        brz_mesh mesh = first_triangles(world, torus, kept[n]);
        Broken broken = break_mesh(world, mesh, NULL);
        assert_sound(&broken, repaired_volume_of(world, mesh));
        free_broken(&broken);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(game_props_break_inside_their_outline_and_keep_their_materials),
        world_test(cuts_through_real_models_keep_their_holes),
        world_test(a_torus_cut_through_its_rings_of_vertices_has_a_ring_for_a_face),
        world_test(a_cube_is_cut_through_vertices_along_edges_and_in_faces),
        world_test(a_cut_in_the_plane_of_a_step_leaves_no_fin),
        world_test(sites_may_be_on_a_lattice_repeated_or_on_the_surface),
        world_test(sites_may_be_on_a_sphere_a_line_or_far_away),
        world_test(pieces_break_five_levels_deep_with_one_inner_material),
        world_test(a_ladder_without_its_rails_is_a_piece_for_each_rung),
        world_test(the_cut_through_a_scaled_or_mirrored_cube_lies_in_the_plane),
        world_test(any_size_and_place_break_alike),
        world_test(part_of_a_torus_keeps_its_volume),
        world_test(a_surface_that_crosses_itself_still_gives_closed_pieces)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
