#include "fixtures.h"
#include "fracture/fracture.h"
#include "support/check.h"
#include "support/shapes.h"

static const Collider *fit(brz_world *world, brz_mesh mesh) {
    Collider *collider = NULL;
    assert_ok(world, brz_fit_collider(context_of(world), mesh_of(world, mesh), &collider));
    for (uint32_t i = 0; i < collider->hull_count; i++) {
        assert_valid_hull(&collider->hulls[i]);
    }
    return collider;
}

static double collider_distance(const Collider *collider, Vec3 point) {
    double distance = INFINITY;
    for (uint32_t i = 0; i < collider->hull_count; i++) {
        distance = smaller(distance, hull_distance(&collider->hulls[i], point));
    }
    return distance;
}

static double collider_volume(const Collider *collider) {
    double volume = 0;
    for (uint32_t i = 0; i < collider->hull_count; i++) {
        volume += brz_mass_of_hull(&collider->hulls[i]).mass;
    }
    return volume;
}

static void a_convex_mesh_has_one_hull(void **state) {
    brz_world *world = *state;
    Random random = random_from(1);
    brz_mesh box = placed(world, shape_box(world, 1, 2, 3), random_pose(&random, 50), 1);
    const Collider *collider = fit(world, box);
    assert_int_equal(collider->hull_count, 1);
    assert_int_equal(collider->hulls->face_count, 6);
    assert_near(collider_volume(collider), 48, 1e-3);
    assert_ptr_equal(fit(world, box), collider);
    brz_mesh ball = {0};
    assert_ok(world, brz_mesh_create_sphere(world, 1, 0, &ball));
    assert_int_equal(fit(world, ball)->hull_count, 1);
}

static void an_l_is_cut_at_its_corner(void **state) {
    brz_world *world = *state;
    for (uint64_t seed = 0; seed < seed_count(20); seed++) {
        Random random = random_from(seed);
        brz_mesh mesh = shape_voxels(world, "####..#..", 3, 3, 1, 1);
        mesh = placed(world, mesh, random_pose(&random, 10), 1);
        mesh_of(world, mesh)->is_piece = seed % 2;
        const Collider *collider = fit(world, mesh);
        assert_int_equal(collider->hull_count, 2);
        assert_near(collider_volume(collider), 5, 0.01);
    }
}

static void a_cup_stays_hollow_and_whole(void **state) {
    brz_world *world = *state;
    const Collider *collider = fit(world, shape_cup(world, 0.04F, 0.1F, 0.004F));
    assert_in_range(collider->hull_count, 8, 32);
    for (int i = 0; i < 200; i++) {
        Vec3 around = v3(cos(i), 0, sin(i));
        Vec3 up = v3(0, 0.01 + 0.00045 * i, 0);
        assert_true(collider_distance(collider, v3_add_scaled(up, around, 0.03)) > 0);
        assert_true(collider_distance(collider, v3_add_scaled(up, around, 0.038)) < 5e-4);
        assert_true(collider_distance(collider, v3_scale(around, 0.0001 * i)) < 1e-4);
    }
    assert_near(brz_collider_bounds(collider).low.y, 0, 1e-4);
}

static void a_torus_keeps_its_hole(void **state) {
    brz_world *world = *state;
    brz_mesh mesh = shape_torus(world, 1, 0.3F, 48, 24);
    const Collider *collider = fit(world, mesh);
    assert_near(collider_volume(collider) / solid_of(world, mesh)->mass.mass, 1, 0.15);
    for (int i = 0; i < 50; i++) {
        assert_true(collider_distance(collider, v3(0.5 * cos(i), 0, 0.5 * sin(i))) > 0);
        assert_true(collider_distance(collider, v3(cos(i), 0, sin(i))) < 1e-3);
    }
}

static void a_compound_covers_the_solid_with_no_overlap(void **state) {
    brz_world *world = *state;
    for (uint64_t seed = 0; seed < seed_count(20); seed++) {
        Random random = random_from(seed);
        char cells[64] = "#";
        for (int i = 1; i < 64; i++) {
            cells[i] = random_below(&random, 10) < 7 ? '#' : '.';
        }
        brz_mesh mesh = shape_voxels(world, cells, 4, 4, 4, 1);
        const Collider *collider = fit(world, mesh);
        for (int i = 0; i < 200; i++) {
            Vec3 point = random_in_box(&random, (Box){{0, 0, 0}, {4, 4, 4}});
            uint32_t holders = 0;
            for (uint32_t h = 0; h < collider->hull_count; h++) {
                holders += hull_distance(&collider->hulls[h], point) < -0.01;
            }
            assert_true(holders <= 1);
            if (brz_solid_contains(solid_of(world, mesh), point)) {
                assert_between(collider_distance(collider, point), -2, 0.05);
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_convex_mesh_has_one_hull),
        cmocka_unit_test(an_l_is_cut_at_its_corner),
        cmocka_unit_test(a_cup_stays_hollow_and_whole),
        cmocka_unit_test(a_torus_keeps_its_hole),
        cmocka_unit_test(a_compound_covers_the_solid_with_no_overlap),
    };
    return cmocka_run_group_tests(tests, open_world, close_world);
}
