/* Faults of the surface: gaps, flips, repeats, T-junctions and fins. */
#include "fixtures.h"
#include "fracture/fracture.h"
#include "soup.h"
#include "support/check.h"
#include "support/shapes.h"
#include "support/solid_check.h"

static Soup cube_soup(brz_world *world) {
    Soup soup = {0};
    soup_add_mesh(&soup, world, shape_box(world, 1, 1, 1));
    return soup;
}

static void gaps_are_welded_up_to_the_limit(void **state) {
    brz_world *world = *state;
    Soup soup = cube_soup(world);
    soup.corners[0][1].x += 1e-4F;
    brz_mesh mesh = soup_mesh(&soup, world);
    brz_mesh_report report = checked_repair(world, mesh, NULL, NULL);
    assert_int_equal(report.open_edges, 4);
    assert_int_equal(report.welded_vertices, 1);
    assert_int_equal(report.added_triangles, 0);
    assert_near(report.volume, 8, 1e-3);
    brz_repair_def def = brz_repair_def_default();
    def.gap = 1e-5F;
    report = checked_repair(world, mesh, &def, NULL);
    assert_int_equal(report.welded_vertices, 0);
    assert_int_equal(report.capped_holes, 1);
    def.gap = 0.5F;
    assert_fails(world, brz_mesh_repair(world, mesh, &def, &mesh), BRZ_ERROR_ARGUMENT, "gap");
}

static void flipped_faces_and_shells_are_turned_back(void **state) {
    brz_world *world = *state;
    Soup soup = cube_soup(world);
    for (uint32_t flipped = 1; flipped <= 12; flipped++) {
        soup_flip(&soup, flipped * 5 % 12);
        brz_mesh_report report = checked_repair(world, soup_mesh(&soup, world), NULL, NULL);
        assert_int_equal(report.flipped_triangles, flipped);
        assert_near(report.volume, 8, 1e-12);
    }
}

static void an_inside_out_hollow_box_keeps_its_cavity(void **state) {
    brz_world *world = *state;
    Soup soup = {0};
    soup_add_mesh(&soup, world, shape_hollow_box(world, 1, 0.5F));
    for (uint32_t t = 0; t < soup.count; t++) {
        soup_flip(&soup, t);
    }
    brz_mesh_report report = checked_repair(world, soup_mesh(&soup, world), NULL, NULL);
    assert_int_equal(report.cavities, 1);
    assert_near(report.volume, 7, 1e-12);
}

static void an_inside_out_shell_that_crosses_another_is_no_cavity(void **state) {
    brz_world *world = *state;
    Soup soup = {0};
    soup_add_mesh(&soup, world, shape_voxels(world, "####.####", 3, 3, 1, 1));
    soup_add_mesh(&soup, world,
                  placed(world, shape_box(world, 1, 0.25F, 0.25F), pose_at(v3(1.5, 1.5, 0.5)), 1));
    for (uint32_t t = soup.count - 12; t < soup.count; t++) {
        soup_flip(&soup, t);
    }
    brz_mesh_report report = checked_repair(world, soup_mesh(&soup, world), NULL, NULL);
    assert_int_equal(report.cavities, 0);
    assert_near(report.volume, 8.25, 1e-6);
}

static void repeated_and_collapsed_faces_are_dropped(void **state) {
    brz_world *world = *state;
    Soup soup = cube_soup(world);
    soup_add(&soup, v3(1, 1, 1), v3(1, 1, 1), v3(1, -1, 1), 0);
    soup_add(&soup, v3(5, 0, 0), v3(6, 0, 0), v3(7, 0, 0), 0);
    soup_add(&soup, v3_widen(soup.corners[3][1]), v3_widen(soup.corners[3][2]),
             v3_widen(soup.corners[3][0]), 0);
    brz_mesh_view view;
    assert_int_equal(checked_repair(world, soup_mesh(&soup, world), NULL, &view).dropped_triangles,
                     3);
    assert_int_equal(view.index_count, 36);
    for (int two_sided = 0; two_sided < 2; two_sided++) {
        soup = cube_soup(world);
        soup_add_mesh(&soup, world, shape_box(world, 1, 1, 1));
        for (uint32_t t = 12; t < 24 && two_sided; t++) {
            soup_flip(&soup, t);
        }
        brz_mesh_report report = checked_repair(world, soup_mesh(&soup, world), NULL, NULL);
        assert_int_equal(report.dropped_triangles, 12);
        assert_near(report.volume, 8, 1e-12);
    }
}

static void t_junctions_are_split_and_keep_their_uvs(void **state) {
    brz_world *world = *state;
    Soup soup = cube_soup(world);
    soup_split(&soup, 8);
    soup_split(&soup, 8);
    soup_split(&soup, 3);
    brz_mesh_view view;
    brz_mesh_report report = checked_repair(world, soup_mesh(&soup, world), NULL, &view);
    assert_int_equal(report.t_junctions, 3);
    assert_int_equal(report.capped_holes, 0);
    assert_near(material_area(&view, 0), 24, 1e-12);
    for (uint32_t i = 0; i < view.vertex_count; i++) {
        assert_near(view.uvs[2 * i], view.positions[i].x, 1e-6);
        assert_near(view.uvs[2 * i + 1], view.positions[i].y, 1e-6);
    }
}

static void a_fin_becomes_a_shell_of_its_own(void **state) {
    brz_world *world = *state;
    Soup soup = cube_soup(world);
    soup_add_quad(&soup, v3(1, 1, -1), v3(1, 1, 1), v3(2, 2, 1), v3(2, 2, -1), 1);
    brz_mesh_view view;
    brz_mesh_report report = checked_repair(world, soup_mesh(&soup, world), NULL, &view);
    assert_int_equal(report.non_manifold_edges, 1);
    assert_int_equal(report.thickened_shells, 1);
    assert_int_equal(report.shells, 2);
    assert_int_equal(report.islands, 1);
    assert_between(report.volume, 8.03, 8.08);
    assert_near(material_area(&view, 1), 2 * sqrt(2), 1e-6);
}

static void a_wall_across_the_inside_adds_no_volume(void **state) {
    brz_world *world = *state;
    Soup soup = {0};
    soup_add_mesh(&soup, world, shape_voxels(world, "##", 2, 1, 1, 1));
    soup_add_quad(&soup, v3(1, 0, 0), v3(1, 1, 0), v3(1, 1, 1), v3(1, 0, 1), 0);
    brz_mesh_report report = checked_repair(world, soup_mesh(&soup, world), NULL, NULL);
    assert_near(report.volume, 2, 1e-6);
    assert_int_equal(report.islands, 1);
}

static void a_mesh_with_no_area_is_refused(void **state) {
    brz_world *world = *state;
    Soup soup = {0};
    soup_add(&soup, v3(0, 0, 0), v3(1, 1, 1), v3(2, 2, 2), 0);
    brz_mesh_report report;
    assert_fails(world, brz_mesh_get_report(world, soup_mesh(&soup, world), &report),
                 BRZ_ERROR_MESH, "no triangles with any area");
}

static void damage(Soup *soup, Random *random, double jitter) {
    for (int i = 0; i < 24; i++) {
        uint32_t t = random_below(random, soup->count);
        const brz_vec3 *corners = soup->corners[t];
        if (i % 4 == 0) {
            soup_remove(soup, t);
        } else if (i % 4 == 1) {
            soup_flip(soup, t);
        } else if (i % 4 == 2) {
            soup_split(soup, t);
        } else {
            soup_add(soup, v3_widen(corners[0]), v3_widen(corners[1]), v3_widen(corners[2]), 0);
        }
    }
    for (uint32_t i = 0; i < 3 * soup->count; i++) {
        brz_vec3 *corner = &soup->corners[i / 3][i % 3];
        *corner = v3_narrow(v3_add_scaled(v3_widen(*corner), random_direction(random), jitter));
    }
}

/* From 1 mm to 1 km, and up to 100 sizes from the origin. */
static void damaged_meshes_get_their_volume_back(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < seed_count(120); seed++) {
        brz_world *world = new_bare_world(NULL);
        Random random = random_from(seed);
        const float sizes[] = {1, 5e-4F, 500};
        float size = sizes[seed % 3];
        brz_mesh whole =
            seed % 2 ? shape_blob(world, 1, 500, seed) : shape_torus(world, 1, 0.4F, 20, 12);
        whole = placed(world, whole, random_pose(&random, seed % 5 ? 0 : 200 * size), size);
        Soup soup = {0};
        soup_add_mesh(&soup, world, whole);
        damage(&soup, &random, seed % 7 < 3 ? 5e-5 * size : 0);
        brz_mesh_report report = checked_repair(world, soup_mesh(&soup, world), NULL, NULL);
        assert_near(report.volume / checked_report(world, whole).volume, 1, 0.01);
        assert_int_equal(report.islands, 1);
        brz_world_destroy(world);
    }
}

/* Triangles on a small lattice, so that they share edges and planes in every way. */
static void any_heap_of_triangles_becomes_a_solid(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < seed_count(120); seed++) {
        brz_world *world = new_bare_world(NULL);
        Random random = random_from(seed);
        Soup soup = {0};
        soup_add(&soup, v3(0, 0, 0), v3(1, 0, 0), v3(0, 1, 0), 0);
        for (uint64_t t = 0; t < seed / 3 % 60; t++) {
            Vec3 p[3];
            for (int k = 0; k < 3; k++) {
                p[k] = random_in_box(&random, (Box){{0, 0, 0}, {2 + (int)(seed % 2), 2, 2}});
                p[k] = v3(floor(p[k].x), floor(p[k].y), floor(p[k].z));
            }
            soup_add(&soup, p[0], p[1], p[2], (uint32_t)t % 3);
        }
        brz_repair_def def = brz_repair_def_default();
        def.open_shells = (brz_open_shells)(seed % 3);
        brz_mesh repaired = {0};
        assert_ok(world, brz_mesh_repair(world, soup_mesh(&soup, world), &def, &repaired));
        assert_true(checked_report(world, repaired).volume > 0);
        brz_mesh_view view = view_of(world, repaired);
        assert_int_equal(check_solid(&view).open_edges, 0);
        brz_world_destroy(world);
    }
}

static brz_status repair_and_fit(brz_world *world, const Soup *soup) {
    brz_mesh_def def = brz_mesh_def_default();
    def.positions = soup->corners;
    def.vertex_count = 3 * soup->count;
    brz_mesh meshes[2];
    Collider *collider = NULL;
    TRY(brz_mesh_create(world, &def, &meshes[0]));
    TRY(brz_mesh_create_sphere(world, 1, 0, &meshes[1]));
    TRY(brz_mesh_merge(world, meshes, NULL, NULL, 2, &meshes[0]));
    TRY(brz_mesh_repair(world, meshes[0], NULL, &meshes[1]));
    return brz_fit_collider(context_of(world), mesh_of(world, meshes[0]), &collider);
}

static void any_allocation_may_fail(void **state) {
    Soup soup = cube_soup(*state);
    soup_remove(&soup, 0);
    soup_add(&soup, v3(0, 0, 0), v3(4, 0, 0), v3(0, 4, 0), 0);
    brz_status status = BRZ_ERROR_MEMORY;
    for (size_t failing = 1; status != BRZ_OK; failing++) {
        Ledger ledger = {0};
        brz_world_def def = world_def_with_ledger(&ledger);
        brz_world *world = new_bare_world(&def);
        ledger.failing_call = ledger.calls + failing;
        status = repair_and_fit(world, &soup);
        assert_int_equal(status, ledger.calls < ledger.failing_call ? BRZ_OK : BRZ_ERROR_MEMORY);
        brz_world_destroy(world);
        assert_int_equal(ledger.live_blocks, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gaps_are_welded_up_to_the_limit),
        cmocka_unit_test(flipped_faces_and_shells_are_turned_back),
        cmocka_unit_test(an_inside_out_hollow_box_keeps_its_cavity),
        cmocka_unit_test(an_inside_out_shell_that_crosses_another_is_no_cavity),
        cmocka_unit_test(repeated_and_collapsed_faces_are_dropped),
        cmocka_unit_test(t_junctions_are_split_and_keep_their_uvs),
        cmocka_unit_test(a_fin_becomes_a_shell_of_its_own),
        cmocka_unit_test(a_wall_across_the_inside_adds_no_volume),
        cmocka_unit_test(a_mesh_with_no_area_is_refused),
        cmocka_unit_test(damaged_meshes_get_their_volume_back),
        cmocka_unit_test(any_heap_of_triangles_becomes_a_solid),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, open_world, close_world);
}
