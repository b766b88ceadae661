/* Pieces as bodies: where they are, their mass, hulls and bonds, and what hangs together. */
#include "base/random.h"
#include "fracture/broken.h"

#include <stdlib.h>

static void pieces_fill_the_solid_and_do_not_overlap(void **state) {
    brz_world *world = *state;
    brz_mesh meshes[] = {shape_blob(world, 1, 600, 2), shape_torus(world, 1, 0.4F, 16, 8),
                         shape_hollow_box(world, 1, 0.6F), shape_cup(world, 0.5F, 1, 0.1F)};
    for (size_t n = 0; n < 4; n++) {
        brz_fracture_def def = pattern_def(BRZ_PATTERN_VORONOI, 40);
        Broken broken = break_mesh(world, meshes[n], &def);
        assert_sound(&broken, volume_of(world, meshes[n]));
        assert_fills(&broken, meshes[n], 300);
        for (uint32_t i = 0; i < broken.count; i++) {
            SolidCheck check = check_solid(&broken.views[i]);
            assert_near(broken.pieces[i].volume / check.volume, 1, 1e-9);
            assert_near_vector(broken.pieces[i].centre, check.centre, 1e-9);
            assert_near_vector(check.centre, v3(0, 0, 0), 1e-6);
        }
        free_broken(&broken);
    }
}

static void each_vertex_is_nearest_to_the_site_of_its_piece(void **state) {
    brz_world *world = *state;
    enum { COUNT = 300 };
    Vec3 sites[COUNT];
    Random random = random_from(5);
    for (int i = 0; i < COUNT; i++) {
        double u = random_unit(&random);
        sites[i] = v3_scale(random_direction(&random), 0.01 + 0.49 * u * u);
    }
    brz_fracture_def def = points_def(sites, COUNT);
    Broken broken = break_mesh(world, shape_box(world, 0.5F, 0.5F, 0.5F), &def);
    assert_int_equal(broken.count, COUNT);
    assert_sound(&broken, 1);
    for (uint32_t i = 0; i < COUNT; i++) {
        for (uint32_t v = 0; v < broken.views[i].vertex_count; v++) {
            Vec3 vertex = vertex_of(&broken, i, v);
            double nearest = INFINITY;
            for (int k = 0; k < COUNT; k++) {
                nearest = smaller(nearest, v3_distance(vertex, sites[k]));
            }
            assert_near(v3_distance(vertex, sites[i]), nearest, 1e-6);
        }
    }
    free_broken(&broken);
}

static void a_slice_of_a_box_has_the_inertia_and_the_bond_of_a_box(void **state) {
    brz_world *world = *state;
    brz_plane plane = {{0.5, 0, 0}, {1, 0, 0}};
    brz_fracture_def def = slices_def(&plane, 1);
    Broken broken = break_mesh(world, shape_box(world, 1.5F, 1.5F, 2), &def);
    const brz_piece *piece = &broken.pieces[0];
    assert_near(piece->volume, 24, 1e-6);
    assert_near_vector(piece->origin, v3(-0.5, 0, 0), 1e-6);
    assert_near_vector(piece->inertia[0], v3(2 * (9 + 16), 0, 0), 1e-5);
    assert_near_vector(piece->inertia[1], v3(0, 2 * (4 + 16), 0), 1e-5);
    assert_near_vector(piece->inertia[2], v3(0, 0, 2 * (4 + 9)), 1e-5);
    assert_int_equal(broken.bond_count, 1);
    assert_int_equal(broken.bonds[0].first, 0);
    assert_int_equal(broken.bonds[0].second, 1);
    assert_near(broken.bonds[0].area, 12, 1e-6);
    assert_near_vector(broken.bonds[0].centre, v3(0.5, 0, 0), 1e-6);
    assert_near_vector(v3_widen(broken.bonds[0].normal), v3(1, 0, 0), 1e-6);
    free_broken(&broken);
}

static void assert_bonds_cover_the_cut_faces(const Broken *broken, double tolerance) {
    double *areas = calloc(broken->count, sizeof *areas);
    for (uint32_t i = 0; i < broken->bond_count; i++) {
        const brz_piece_bond *bond = &broken->bonds[i];
        assert_true(bond->first < bond->second);
        assert_true(i == 0 || bond[-1].first < bond->first || bond[-1].second < bond->second);
        areas[bond->first] += bond->area;
        areas[bond->second] += bond->area;
        Vec3 normal = v3_widen(bond->normal);
        assert_true(v3_dot(normal, v3_sub(bond->centre, broken->pieces[bond->first].origin)) > 0);
        assert_true(v3_dot(normal, v3_sub(bond->centre, broken->pieces[bond->second].origin)) < 0);
    }
    for (uint32_t i = 0; i < broken->count; i++) {
        assert_near(areas[i] / cut_area_of(broken, i), 1, tolerance);
    }
    free(areas);
}

static void bonds_cover_the_cut_faces_at_every_depth(void **state) {
    brz_world *world = *state;
    brz_fracture_def def = pattern_def(BRZ_PATTERN_VORONOI, 8);
    Broken broken = break_mesh(world, shape_torus(world, 1, 0.4F, 16, 8), &def);
    assert_bonds_cover_the_cut_faces(&broken, 1e-5);
    for (int level = 0; level < 2; level++) {
        Broken finer = break_again(&broken, &def);
        assert_bonds_cover_the_cut_faces(&finer, 1e-3);
        for (uint32_t i = 0; i < finer.count; i++) {
            broken.pieces[finer.pieces[i].parent].volume -= finer.pieces[i].volume;
        }
        for (uint32_t i = 0; i < broken.count; i++) {
            assert_near(broken.pieces[i].volume, 0, 1e-6);
        }
        free_broken(&broken);
        broken = finer;
    }
    free_broken(&broken);
}

static void decompose_makes_a_piece_of_each_loose_part(void **state) {
    brz_world *world = *state;
    brz_mesh fork = shape_voxels(world, "######.#.#", 5, 2, 1, 1);
    brz_plane plane = {{0, 1.5, 0}, {0, 1, 0}};
    brz_fracture_def def = slices_def(&plane, 1);
    for (def.decompose = 0; def.decompose <= 1; def.decompose++) {
        Broken broken = break_mesh(world, fork, &def);
        assert_int_equal(broken.count, def.decompose ? 4 : 2);
        assert_int_equal(broken.bond_count, def.decompose ? 3 : 1);
        assert_sound(&broken, 8);
        free_broken(&broken);
    }
}

static void a_sealed_cavity_stays_in_the_piece_round_it(void **state) {
    brz_world *world = *state;
    /* Two towers on a base. The smaller one is hollow. */
    static const char cells[] = "########"
                                "###.####"
                                "###.####"
                                "###.####"
                                "########"
                                "###.####"
                                "#.#.####"
                                "###.####"
                                "########"
                                "###.####"
                                "###.####"
                                "###.####";
    brz_plane plane = {{0, 1.5, 0}, {0, 1, 0}};
    brz_fracture_def def = slices_def(&plane, 1);
    Broken broken = break_mesh(world, shape_voxels(world, cells, 8, 4, 3, 1), &def);
    assert_int_equal(broken.count, 3);
    for (uint32_t i = 1; i < 3; i++) {
        assert_near(broken.pieces[i].volume, broken.pieces[i].origin.x < 3 ? 21.5 : 30, 1e-5);
    }
    free_broken(&broken);
}

static void shells_that_touch_or_cross_stay_together_and_weigh_once(void **state) {
    brz_world *world = *state;
    /* The second crosses the first, the third touches the second, and the fourth is apart. */
    static const brz_vec3 lows[] = {{0, 0, 0}, {1, 0, 0.25F}, {3, 0, 0}, {5, 0, 0}};
    static const brz_vec3 highs[] = {{2, 2, 1}, {3, 2, 0.75F}, {4, 2, 1}, {6, 2, 1}};
    brz_plane plane = {{0, 1, 0}, {0, 1, 0}};
    brz_fracture_def def = slices_def(&plane, 1);
    Broken broken = break_mesh(world, shape_boxes(world, lows, highs, 4), &def);
    assert_int_equal(broken.count, 4);
    assert_sound(&broken, 10);
    assert_near(broken.pieces[0].volume, 3.5, 1e-4);
    assert_near(broken.volume, 9, 1e-4);
    def = pattern_def(BRZ_PATTERN_VORONOI, 10);
    for (int level = 0; level < 2; level++) {
        Broken finer = break_again(&broken, &def);
        assert_sound(&finer, 10);
        assert_near(finer.volume, 9, 1e-3);
        free_broken(&broken);
        broken = finer;
    }
    free_broken(&broken);
}

static double volume_of_hull(const brz_piece_hull *hull) {
    double volume = 0;
    for (uint32_t f = 0; f < hull->face_count; f++) {
        const uint8_t *corners = &hull->corners[hull->face_starts[f]];
        for (int k = 2; k < hull->face_starts[f + 1] - hull->face_starts[f]; k++) {
            volume += v3_dot(v3_widen(hull->vertices[corners[0]]),
                             v3_cross(v3_widen(hull->vertices[corners[k - 1]]),
                                      v3_widen(hull->vertices[corners[k]])));
        }
    }
    return volume / 6;
}

static void hulls_cover_convex_pieces_and_chunks(void **state) {
    brz_world *world = *state;
    brz_fracture_def def = brz_fracture_def_default();
    for (def.chunks = 0; def.chunks <= 3; def.chunks += 3) {
        Broken broken = break_mesh(world, shape_box(world, 1, 1, 1), &def);
        uint32_t hulls = 0;
        for (uint32_t i = 0; i < broken.count; i++) {
            double volume = 0;
            for (uint32_t k = 0; k < broken.pieces[i].hull_count; k++, hulls++) {
                brz_piece_hull hull;
                assert_ok(world, brz_pieces_get_hull(world, broken.handle, i, k, &hull));
                volume += volume_of_hull(&hull);
            }
            assert_between(volume / broken.pieces[i].volume, 0.99, 1.0001);
        }
        assert_int_equal(hulls, 15);
        free_broken(&broken);
    }
    def.colliders = 0;
    Broken bare = break_mesh(world, shape_box(world, 1, 1, 1), &def);
    assert_int_equal(bare.pieces[0].hull_count, 0);
    free_broken(&bare);
}

static double reach_of(const brz_vec3 *points, uint32_t count, Vec3 direction) {
    double reach = -INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        reach = larger(reach, v3_dot(v3_widen(points[i]), direction));
    }
    return reach;
}

/* Lying any way up, a piece is drawn no further than that into the ground. */
static void hulls_follow_a_round_piece(void **state) {
    brz_world *world = *state;
    brz_mesh ball;
    assert_ok(world, brz_mesh_create_sphere(world, 1, 0, &ball));
    brz_fracture_def def = brz_fracture_def_default();
    def.amount = 3;
    Broken broken = break_mesh(world, ball, &def);
    Random random = random_from(1);
    for (uint32_t trial = 0; trial < 500 * broken.count; trial++) {
        uint32_t i = trial % broken.count;
        Vec3 down = random_direction(&random);
        double held = -INFINITY;
        for (uint32_t k = 0; k < broken.pieces[i].hull_count; k++) {
            brz_piece_hull hull;
            assert_ok(world, brz_pieces_get_hull(world, broken.handle, i, k, &hull));
            held = larger(held, reach_of(hull.vertices, hull.vertex_count, down));
        }
        double drawn = reach_of(broken.views[i].positions, broken.views[i].vertex_count, down);
        assert_between(drawn - held, -1e-5, 0.025 * 2);
    }
    free_broken(&broken);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(pieces_fill_the_solid_and_do_not_overlap),
        world_test(each_vertex_is_nearest_to_the_site_of_its_piece),
        world_test(a_slice_of_a_box_has_the_inertia_and_the_bond_of_a_box),
        world_test(bonds_cover_the_cut_faces_at_every_depth),
        world_test(decompose_makes_a_piece_of_each_loose_part),
        world_test(a_sealed_cavity_stays_in_the_piece_round_it),
        world_test(shells_that_touch_or_cross_stay_together_and_weigh_once),
        world_test(hulls_cover_convex_pieces_and_chunks),
        world_test(hulls_follow_a_round_piece)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
