#include "base/random.h"
#include "fixtures.h"
#include "support/check.h"
#include "support/shapes.h"
#include "support/solid_check.h"

static void a_clean_mesh_is_its_own_surface(void **state) {
    brz_world *world = *state;
    brz_mesh mesh = shape_box(world, 0.5F, 1, 1.5F);
    brz_mesh_report report = checked_report(world, mesh);
    assert_false(report.changed);
    assert_near(report.volume, 6, 1e-12);
    assert_near_vector(report.centre, v3(0, 0, 0), 1e-12);
    assert_near_vector(report.inertia[0], v3(6 * (4 + 9) / 12.0, 0, 0), 1e-12);
    assert_near_vector(report.inertia[2], v3(0, 0, 6 * (1 + 4) / 12.0), 1e-12);
    assert_int_equal(report.joined_vertices, 16);
    assert_int_equal(solid_of(world, mesh)->point_count, 8);
    assert_ptr_equal(solid_of(world, mesh)->surface, mesh_of(world, mesh));
}

static void a_sealed_cavity_belongs_to_its_shell(void **state) {
    brz_world *world = *state;
    brz_mesh meshes[] = {shape_hollow_box(world, 1, 0.5F), shape_box(world, 0.25F, 0.25F, 0.25F)};
    brz_mesh rattle = {0};
    assert_ok(world, brz_mesh_merge(world, meshes, NULL, NULL, 2, &rattle));
    brz_mesh_report report = checked_report(world, rattle);
    assert_near(report.volume, 7.125, 1e-12);
    assert_int_equal(report.shells, 3);
    assert_int_equal(report.cavities, 1);
    assert_int_equal(report.islands, 2);
    const Solid *solid = solid_of(world, rattle);
    assert_int_equal(solid->part_count, 2);
    assert_true(brz_solid_contains(solid, v3(0, 0, 0)));
    assert_false(brz_solid_contains(solid, v3(0.4, 0.4, 0)));
    assert_true(brz_solid_contains(solid, v3(0.5, 0.5, -0.75)));
}

static void containment_agrees_with_solid_angles(void **state) {
    brz_world *world = *state;
    brz_mesh mesh = shape_blob(world, 1, 600, 3);
    brz_mesh_view view = view_of(world, mesh);
    const Solid *solid = solid_of(world, mesh);
    Random random = random_from(1);
    for (uint32_t i = 0; i < 1000; i++) {
        Vec3 point = random_in_box(&random, box_expand(solid->bounds, 0.1));
        if (i % 2) { /* straight below or above a vertex */
            point.x = solid->points[i % solid->point_count].x;
            point.y = solid->points[i % solid->point_count].y;
        }
        assert_int_equal(brz_solid_contains(solid, point), winding_number(&view, point));
    }
}

static void shells_that_touch_cross_or_nest_are_one_island(void **state) {
    brz_world *world = *state;
    const struct {
        brz_vec3 low, high;
        uint32_t islands;
        double volume;
    } cases[] = {
        {{2.01F, 0, 0}, {3.01F, 1, 1}, 2, 9},
        {{2, 0, 0}, {4, 2, 2}, 1, 16},
        {{2, 2, 0}, {4, 4, 2}, 1, 16},
        {{2, 2, 2}, {3, 3, 3}, 1, 9},
        {{2, 0.5F, 0.25F}, {3, 1.5F, 1.25F}, 1, 9},
        {{1, 1, 1}, {3, 3, 3}, 1, 15},
        {{0.5F, 0.5F, 0.5F}, {1, 1, 1}, 1, 8},
        {{1, 0, 0}, {3, 2, 2}, 1, 12},
        {{0, 0, 0}, {1, 3, 2}, 1, 10},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        brz_vec3 lows[] = {{0, 0, 0}, cases[i].low};
        brz_vec3 highs[] = {{2, 2, 2}, cases[i].high};
        brz_mesh_report report = checked_report(world, shape_boxes(world, lows, highs, 2));
        assert_int_equal(report.shells, 2);
        assert_int_equal(report.islands, cases[i].islands);
        assert_near(report.volume, cases[i].volume, 1e-6);
        assert_false(report.changed);
    }
}

/* Boxes on a lattice of 4 x 4 x 4 cells, which are then counted one by one. */
static void shared_space_counts_once(void **state) {
    brz_world *world = *state;
    for (uint64_t seed = 0; seed < seed_count(200); seed++) {
        Random random = random_from(seed);
        brz_vec3 lows[5];
        brz_vec3 highs[5];
        for (int i = 0; i < 5; i++) {
            Vec3 low = random_in_box(&random, (Box){{0, 0, 0}, {3, 3, 3}});
            Vec3 high = random_in_box(&random, (Box){low, {4, 4, 4}});
            lows[i] = v3_narrow(v3(floor(low.x), floor(low.y), floor(low.z)));
            highs[i] = v3_narrow(v3(ceil(high.x), ceil(high.y), ceil(high.z)));
        }
        MassProperties wanted = {0};
        for (int cell = 0; cell < 64; cell++) {
            MassProperties cube = brz_mass_of_box(v3(0.5, 0.5, 0.5));
            cube.centre = v3((cell & 3) + 0.5, ((cell >> 2) & 3) + 0.5, (cell >> 4) + 0.5);
            bool filled = false;
            for (int i = 0; i < 5; i++) {
                filled |= box_overlaps((Box){v3_widen(lows[i]), v3_widen(highs[i])},
                                       (Box){cube.centre, cube.centre});
            }
            wanted = filled ? brz_mass_add(&wanted, &cube) : wanted;
        }
        Pose pose = seed % 2 ? random_pose(&random, 5) : pose_identity();
        pose = pose_widen(pose_narrow(pose));
        wanted = brz_mass_transform(&wanted, pose, v3(1, 1, 1));
        brz_mesh mesh = placed(world, shape_boxes(world, lows, highs, 5), pose, 1);
        brz_mesh_report report = checked_report(world, mesh);
        assert_near(report.volume, wanted.mass, 1e-4);
        assert_near_vector(report.centre, wanted.centre, 1e-4);
        assert_near_vector(report.inertia[1], wanted.inertia.rows[1], 1e-3);
    }
}

static void two_balls_share_a_lens(void **state) {
    brz_world *world = *state;
    brz_mesh ball = {0};
    assert_ok(world, brz_mesh_create_sphere(world, 1, 0, &ball));
    double volume = checked_report(world, ball).volume;
    brz_mesh meshes[] = {ball, placed(world, ball, pose_at(v3(0.6, 0.8, 0)), 1)};
    brz_mesh both = {0};
    assert_ok(world, brz_mesh_merge(world, meshes, NULL, NULL, 2, &both));
    brz_mesh_report report = checked_report(world, both);
    assert_near(report.shared_volume / volume, 5.0 / 16, 0.004);
    assert_near(report.volume + report.shared_volume, 2 * volume, 1e-5);

    /* A slab takes exactly half, and its two triangles a side are cut many times. */
    meshes[1] = placed(world, shape_box(world, 2, 2, 1), pose_at(v3(0, 0, 1)), 1);
    assert_ok(world, brz_mesh_merge(world, meshes, NULL, NULL, 2, &both));
    assert_near(checked_report(world, both).shared_volume, volume / 2, 1e-6);
}

static void an_edge_used_four_times_is_parted(void **state) {
    brz_world *world = *state;
    for (uint64_t seed = 0; seed < seed_count(100); seed++) {
        Random random = random_from(seed);
        char cells[64] = "#";
        double volume = 1;
        for (int i = 1; i < 64; i++) {
            cells[i] = random_below(&random, 10) < 3 + seed % 7 ? '#' : '.';
            volume += cells[i] == '#';
        }
        brz_mesh mesh = shape_voxels(world, cells, 4, 4, 4, 1);
        mesh_of(world, mesh)->is_piece = seed % 2;
        brz_mesh_report report = checked_report(world, mesh);
        assert_false(report.changed);
        assert_near(report.volume, volume, 1e-6);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clean_mesh_is_its_own_surface),
        cmocka_unit_test(a_sealed_cavity_belongs_to_its_shell),
        cmocka_unit_test(containment_agrees_with_solid_angles),
        cmocka_unit_test(shells_that_touch_cross_or_nest_are_one_island),
        cmocka_unit_test(shared_space_counts_once),
        cmocka_unit_test(two_balls_share_a_lens),
        cmocka_unit_test(an_edge_used_four_times_is_parted),
    };
    return cmocka_run_group_tests(tests, open_world, close_world);
}
