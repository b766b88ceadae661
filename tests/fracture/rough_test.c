/* Rough faces, chips and crumbs, each against the same fracture without them. */
#include "fracture/broken.h"

static brz_fracture_def rough_def(uint32_t amount) {
    brz_fracture_def def = pattern_def(BRZ_PATTERN_VORONOI, amount);
    def.roughness = 0.8F;
    return def;
}

static double total_cut_area(const Broken *broken) {
    double area = 0;
    for (uint32_t i = 0; i < broken->count; i++) {
        area += cut_area_of(broken, i);
    }
    return area;
}

/* Halves a cube of side 2 at x = 0.1. */
static Broken halve_cube(brz_world *world, float depth, float size, float grain) {
    static const brz_plane plane = {{0.1, 0, 0}, {1, 0, 0}};
    brz_fracture_def def = slices_def(&plane, 1);
    def.rough_depth = depth;
    def.rough_size = size;
    def.rough_grain = grain;
    def.axis = (brz_vec3){0, 1, 0};
    return break_mesh(world, shape_box(world, 1, 1, 1), &def);
}

static void a_face_strays_by_up_to_its_depth_and_the_crack_wanders(void **state) {
    Broken halves = halve_cube(*state, 0.05F, 0, 0);
    assert_sound(&halves, 8);
    double inside = 0, outside = 0;
    for (uint32_t i = 0; i < halves.views[0].vertex_count; i++) {
        Vec3 point = vertex_of(&halves, 0, i);
        double reach = larger(fabs(point.y), fabs(point.z));
        double *most = reach > 0.999 ? &outside : &inside;
        *most = point.x > -0.9 ? larger(*most, fabs(point.x - 0.1)) : *most;
        assert_true(reach <= 1 + 1e-6);
    }
    assert_between(inside, 0.03, 0.05 + 1e-6);
    assert_between(outside, 0.025, 0.05 + 1e-6);
    assert_near(cut_area_of(&halves, 0), cut_area_of(&halves, 1), 1e-5);
    free_broken(&halves);
}

static void smaller_bumps_take_more_triangles(void **state) {
    Broken coarse = halve_cube(*state, 0.02F, 0.6F, 0), fine = halve_cube(*state, 0.02F, 0.3F, 0);
    assert_between((double)triangles_in(&fine) / triangles_in(&coarse), 2.5, 5);
    free_broken(&coarse);
    free_broken(&fine);
}

static void bumps_run_along_the_grain(void **state) {
    Broken halves = halve_cube(*state, 0.03F, 0, 0.6F);
    double along = 0, across = 0;
    for (uint32_t i = 0; i < halves.views[0].vertex_count; i++) {
        brz_vec3 normal = halves.views[0].normals[i];
        along += normal.x > 0.1 ? fabsf(normal.y) : 0;
        across += normal.x > 0.1 ? fabsf(normal.z) : 0;
    }
    assert_true(across > 3 * along);
    free_broken(&halves);
}

static void the_outside_keeps_its_shape_and_its_texture(void **state) {
    brz_world *world = *state;
    brz_mesh box;
    assert_ok(world, brz_mesh_create_box(world, (brz_vec3){1, 1, 1}, 3, &box));
    brz_fracture_def def = rough_def(30);
    Broken broken = break_mesh(world, box, &def);
    brz_mesh_view whole = view_of(world, box);
    /* The face that looks along z is mapped linearly, so one of its corners and two slopes tell
     * all. */
    uint32_t t = 0;
    while (whole.normals[whole.indices[t]].z < 0.9) {
        t += 3;
    }
    Vec3 corners[3];
    for (int k = 0; k < 3; k++) {
        corners[k] = v3_widen(whole.positions[whole.indices[t + (uint32_t)k]]);
        corners[k].z = whole.uvs[2 * whole.indices[t + (uint32_t)k]];
    }
    Vec3 mapping =
        v3_normalize(v3_cross(v3_sub(corners[1], corners[0]), v3_sub(corners[2], corners[0])));
    double area = 0;
    for (uint32_t p = 0; p < broken.count; p++) {
        const brz_mesh_view *view = &broken.views[p];
        area += material_area(view, 3);
        for (uint32_t i = 0; !view->ranges[0].is_cut && i < view->ranges[0].index_count; i++) {
            Vec3 point = vertex_of(&broken, p, view->indices[i]);
            if (view->normals[view->indices[i]].z > 0.9) {
                assert_near(point.z, 1, 1e-6);
                point.z = view->uvs[2 * view->indices[i]];
                assert_near(v3_dot(mapping, v3_sub(point, corners[0])), 0, 1e-5);
            }
        }
    }
    assert_near(area, 24, 1e-4);
    free_broken(&broken);
}

static void rough_pieces_fill_the_solid_and_keep_flat_hulls_and_bonds(void **state) {
    brz_world *world = *state;
    brz_mesh blob = shape_blob(world, 1, 800, 2);
    brz_fracture_def def = rough_def(40);
    def.colliders = 1;
    Broken rough = break_mesh(world, blob, &def);
    def.roughness = 0;
    Broken flat = break_mesh(world, blob, &def);
    assert_sound(&rough, volume_of(world, blob));
    assert_fills(&rough, blob, 1000);
    assert_near(rough.volume, flat.volume, 1e-6);
    assert_between(total_cut_area(&rough) / total_cut_area(&flat), 1.03, 1.5);
    assert_true(hash_of_hulls(&rough) == hash_of_hulls(&flat));
    assert_int_equal(rough.bond_count, flat.bond_count);
    free_broken(&rough);
    free_broken(&flat);
}

static void children_of_rough_neighbours_are_bonded(void **state) {
    Broken halves = halve_cube(*state, 0.05F, 0, 0);
    brz_fracture_def def = rough_def(4);
    Broken finer = break_again(&halves, &def);
    double area = 0;
    for (uint32_t i = 0; i < finer.bond_count; i++) {
        const brz_piece_bond *bond = &finer.bonds[i];
        area +=
            finer.pieces[bond->first].parent != finer.pieces[bond->second].parent ? bond->area : 0;
    }
    assert_near(area, cut_area_of(&halves, 0), 0.02 * area);
    free_broken(&finer);
    free_broken(&halves);
}

static void chips_are_small_and_at_the_surface(void **state) {
    brz_world *world = *state;
    brz_mesh box = shape_box(world, 1, 1, 1);
    brz_fracture_def def = pattern_def(BRZ_PATTERN_VORONOI, 30);
    def.chips = 0.5F;
    Broken broken = break_mesh(world, box, &def);
    assert_sound(&broken, 8);
    assert_int_equal(broken.count, 45);
    for (uint32_t i = 30; i < broken.count; i++) {
        assert_true(broken.pieces[i].volume < 0.25 * 8 / 30);
        assert_false(broken.views[i].ranges[0].is_cut);
    }
    free_broken(&broken);
}

static uint32_t count_under(const Broken *broken, double volume) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < broken->count; i++) {
        count += broken->pieces[i].volume < volume;
    }
    return count;
}

static void crumbs_join_a_neighbour(void **state) {
    brz_world *world = *state;
    brz_mesh ladder = shape_ladder(world, 6);
    brz_fracture_def def = pattern_def(BRZ_PATTERN_VORONOI, 60);
    def.colliders = 1;
    Broken plain = break_mesh(world, ladder, &def);
    uint32_t crumbs = count_under(&plain, 0.04 * 0.04 * 0.04);
    assert_true(crumbs >= 3);
    def.crumb_size = 0.04F;
    Broken joined = break_mesh(world, ladder, &def);
    assert_sound(&joined, plain.volume);
    assert_int_equal(count_under(&joined, 0.04 * 0.04 * 0.04), 0);
    assert_in_range(joined.count, plain.count - crumbs, plain.count - crumbs / 2);
    for (uint32_t i = 0; i < joined.count; i++) {
        assert_true(joined.pieces[i].hull_count > 0);
    }
    def.crumb_size = 0;
    def.crumb_share = 0.2F;
    Broken by_share = break_mesh(world, ladder, &def);
    assert_int_equal(count_under(&by_share, 0.2 * plain.volume / 60), 0);
    free_broken(&plain);
    free_broken(&joined);
    free_broken(&by_share);
}

static void real_models_stay_sound(void **state) {
    brz_world *world = *state;
    static const char *const names[] = {"fidelity/chair.glb",      "fidelity/fence.glb",
                                        "single/box_large.glb",    "single/pillar.glb",
                                        "single/spot.obj",         "fidelity/wine_bottle.glb",
                                        "fidelity/building_H.gltf"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        brz_mesh mesh = load_model(world, names[i]);
        brz_fracture_def def = rough_def(40);
        def.chips = 0.3F;
        def.crumb_share = 0.01F;
        Broken broken = break_mesh(world, mesh, &def);
        double volume = 0;
        for (uint32_t k = 0; k < broken.count; k++) {
            SolidCheck check = check_solid(&broken.views[k]);
            assert_int_equal(check.open_edges, 0);
            volume += check.volume;
        }
        assert_near(volume / repaired_volume_of(world, mesh), 1, 1e-5);
        assert_int_equal(count_under(&broken, 1e-4 * broken.volume), 0);
        def.roughness = 0;
        Broken flat = break_mesh(world, mesh, &def);
        /* Some have shells that cross. */
        assert_true(count_self_crossings(&flat, 1e-5) > 0 ||
                    count_self_crossings(&broken, 1e-5) == 0);
        free_broken(&flat);
        free_broken(&broken);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(a_face_strays_by_up_to_its_depth_and_the_crack_wanders),
        world_test(smaller_bumps_take_more_triangles),
        world_test(bumps_run_along_the_grain),
        world_test(the_outside_keeps_its_shape_and_its_texture),
        world_test(rough_pieces_fill_the_solid_and_keep_flat_hulls_and_bonds),
        world_test(children_of_rough_neighbours_are_bonded),
        world_test(chips_are_small_and_at_the_surface),
        world_test(crumbs_join_a_neighbour),
        world_test(real_models_stay_sound)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
