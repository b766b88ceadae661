/* Capping and thickening. */
#include "fixtures.h"
#include "soup.h"
#include "support/check.h"
#include "support/shapes.h"
#include "support/solid_check.h"

#include <string.h>

static brz_repair_def forcing(brz_open_shells open_shells, float thickness) {
    brz_repair_def def = brz_repair_def_default();
    def.open_shells = open_shells;
    def.thickness = thickness;
    return def;
}

static void a_box_with_no_lid_is_solid_unless_thickening_is_forced(void **state) {
    brz_world *world = *state;
    Soup soup = {0};
    soup_add_mesh(&soup, world, shape_box(world, 1, 1, 1));
    soup_remove_facing(&soup, v3(0, 1, 0));
    brz_mesh mesh = soup_mesh(&soup, world);
    brz_mesh_view view;
    brz_mesh_report report = checked_repair(world, mesh, NULL, &view);
    assert_near(report.volume, 8, 1e-12);
    assert_int_equal(report.capped_holes, 1);
    assert_int_equal(report.added_triangles, 2);
    assert_near(material_area(&view, 0), 20, 1e-12);
    assert_near(checked_report(world, mesh).volume, 8, 1e-12);

    brz_repair_def def = forcing(BRZ_OPEN_SHELLS_THICKEN, 0.1F);
    report = checked_repair(world, mesh, &def, &view);
    assert_near(report.volume, 8 - 1.8 * 1.8 * 1.9, 0.02);
    assert_int_equal(report.thickened_shells, 1);
    assert_near(material_area(&view, 0), 20, 1e-12);
    assert_near_vector(v3_widen(view.high), v3(1, 1, 1), 0);
}

static void a_bent_hole_gets_back_the_faces_that_are_gone(void **state) {
    brz_world *world = *state;
    for (uint64_t seed = 0; seed < 12; seed++) {
        Random random = random_from(seed);
        char cells[200];
        memset(cells, '#', sizeof cells);
        uint32_t length = seed % 2 ? 1 : 20;
        Soup soup = {0};
        soup_add_mesh(&soup, world, shape_voxels(world, cells, length, 3, 2, 1));
        soup_remove_facing(&soup, v3(0, -1, 0));
        soup_remove_facing(&soup, v3(0, 0, -1));
        Pose pose = seed < 2 ? pose_identity() : random_pose(&random, 10);
        brz_mesh mesh = placed(world, soup_mesh(&soup, world), pose, 1);
        brz_mesh_report report = checked_repair(world, mesh, NULL, NULL);
        assert_int_equal(report.capped_holes, 1);
        assert_between(report.volume / (6 * length), 0.6, 1.00001);
    }
}

static void a_long_wavy_hole_is_capped(void **state) {
    brz_world *world = *state;
    Soup soup = {0};
    Vec3 rim[401];
    for (int i = 0; i <= 400; i++) {
        double angle = 2 * PI * (i % 400) / 400;
        rim[i] = v3(cos(angle), sin(angle), 0.1 * sin(3 * angle));
    }
    for (int i = 0; i < 400; i++) {
        soup_add(&soup, rim[i], rim[i + 1], v3(0, 0, 3), 0);
    }
    brz_mesh_report report = checked_repair(world, soup_mesh(&soup, world), NULL, NULL);
    assert_int_equal(report.added_triangles, 398);
    assert_near(report.volume, PI, 0.1);
}

static void the_ends_of_a_pipe_get_rings(void **state) {
    brz_world *world = *state;
    for (int ends = 1; ends <= 2; ends++) {
        Soup soup = {0};
        soup_add_mesh(&soup, world, shape_voxels(world, "####.####", 3, 3, 1, 1));
        soup_remove_facing(&soup, v3(0, 0, 1));
        soup_remove_facing(&soup, v3(0, 0, 1 - ends));
        brz_mesh_report report = checked_repair(world, soup_mesh(&soup, world), NULL, NULL);
        assert_near(report.volume, 8, 1e-12);
        assert_int_equal(report.capped_holes, 2 * ends);
        assert_int_equal(report.shells, 1);
    }
}

static void bricks_with_no_bottoms_are_capped_one_by_one(void **state) {
    brz_world *world = *state;
    brz_vec3 lows[] = {{0, 0, 0}, {1, 0, 0}, {2, 0, 0.5F}};
    brz_vec3 highs[] = {{1, 1, 1}, {2, 1, 1}, {3, 2, 1.5F}};
    Soup soup = {0};
    soup_add_mesh(&soup, world, shape_boxes(world, lows, highs, 3));
    soup_remove_facing(&soup, v3(0, -1, 0));
    brz_mesh_report report = checked_repair(world, soup_mesh(&soup, world), NULL, NULL);
    assert_near(report.volume, 4, 1e-6);
    assert_int_equal(report.shells, 3);
    assert_int_equal(report.islands, 1);
}

static void a_flat_sheet_is_thickened_behind_whatever_is_asked(void **state) {
    brz_world *world = *state;
    Soup soup = {0};
    soup_add_quad(&soup, v3(0, 0, 0), v3(4, 0, 0), v3(4, 3, 0), v3(0, 3, 0), 3);
    brz_mesh mesh = soup_mesh(&soup, world);
    brz_mesh_view view;
    assert_near(checked_repair(world, mesh, NULL, &view).volume, 12 * 0.05, 1e-6);
    assert_near(view.high.z, 0, 0);
    assert_near(material_area(&view, 3), 12, 0);
    brz_repair_def def = forcing(BRZ_OPEN_SHELLS_CAP, 0.25F);
    assert_near(checked_repair(world, mesh, &def, NULL).volume, 3, 1e-6);

    /* Two-sided, with the other diagonal. */
    soup_add_quad(&soup, v3(4, 0, 0), v3(0, 0, 0), v3(0, 3, 0), v3(4, 3, 0), 3);
    assert_between(checked_repair(world, soup_mesh(&soup, world), NULL, NULL).volume, 0.6, 1.21);
}

static void a_sheet_on_the_outline_grows_inward(void **state) {
    brz_world *world = *state;
    Soup soup = {0};
    soup_add_mesh(&soup, world, shape_box(world, 1, 1, 1));
    soup_add_quad(&soup, v3(-3, -1, 3), v3(3, -1, 3), v3(3, -1, -3), v3(-3, -1, -3), 1);
    brz_mesh_view view;
    assert_int_equal(checked_repair(world, soup_mesh(&soup, world), NULL, &view).islands, 1);
    assert_near(view.low.y, -1, 0);
}

static brz_mesh curved_pane(brz_world *world, double rise, double twist) {
    Soup soup = {0};
    for (int cell = 0; cell < 100; cell++) {
        Vec3 p[4];
        for (int k = 0; k < 4; k++) {
            int column = cell % 10 + (k == 1 || k == 2);
            int row = cell / 10 + (k >= 2);
            double x = column / 5.0 - 1;
            double y = row / 5.0 - 1;
            p[k] = v3(x, y, rise * (1 - x * x) + twist * sin(3 * x) * (1 - y * y));
        }
        soup_add_quad(&soup, p[0], p[1], p[2], p[3], 0);
    }
    return soup_mesh(&soup, world);
}

static void a_pane_is_thickened_unless_capping_is_forced(void **state) {
    brz_world *world = *state;
    brz_mesh pane = curved_pane(world, 0.03, 0);
    brz_mesh_report report = checked_repair(world, pane, NULL, NULL);
    assert_int_equal(report.thickened_shells, 1);
    assert_near(report.volume, 4 * 0.01 * sqrt(8), 0.03);
    brz_repair_def def = forcing(BRZ_OPEN_SHELLS_CAP, 0);
    brz_mesh capped = {0};
    assert_ok(world, brz_mesh_repair(world, pane, &def, &capped));
    assert_int_equal(checked_report(world, capped).capped_holes, 1);
}

static void a_cap_that_would_cross_its_shell_is_not_made(void **state) {
    brz_world *world = *state;
    brz_mesh_report report = checked_repair(world, curved_pane(world, 0.3, 1), NULL, NULL);
    assert_int_equal(report.capped_holes, 0);
    assert_int_equal(report.thickened_shells, 1);
}

static void a_back_never_comes_through_the_far_side(void **state) {
    brz_world *world = *state;
    Soup soup = {0};
    soup_add_mesh(&soup, world, shape_torus(world, 1, 0.1F, 24, 12));
    soup_remove(&soup, 0);
    brz_mesh mesh = soup_mesh(&soup, world);
    brz_repair_def def = forcing(BRZ_OPEN_SHELLS_THICKEN, 0.5F);
    double full = checked_report(world, mesh).volume;
    assert_between(checked_repair(world, mesh, &def, NULL).volume / full, 0.8, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_with_no_lid_is_solid_unless_thickening_is_forced),
        cmocka_unit_test(a_bent_hole_gets_back_the_faces_that_are_gone),
        cmocka_unit_test(a_long_wavy_hole_is_capped),
        cmocka_unit_test(the_ends_of_a_pipe_get_rings),
        cmocka_unit_test(bricks_with_no_bottoms_are_capped_one_by_one),
        cmocka_unit_test(a_flat_sheet_is_thickened_behind_whatever_is_asked),
        cmocka_unit_test(a_sheet_on_the_outline_grows_inward),
        cmocka_unit_test(a_pane_is_thickened_unless_capping_is_forced),
        cmocka_unit_test(a_cap_that_would_cross_its_shell_is_not_made),
        cmocka_unit_test(a_back_never_comes_through_the_far_side),
    };
    return cmocka_run_group_tests(tests, open_world, close_world);
}
