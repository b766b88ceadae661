#include "base/random.h"
#include "fixtures.h"
#include "geometry/hull.h"
#include "geometry/triangles.h"
#include "support/check.h"

static Collider *hull_of(brz_world *world, const brz_vec3 *points, uint32_t count) {
    Collider *collider = NULL;
    assert_ok(world, brz_collider_from_points(context_of(world), points, count, &collider));
    assert_int_equal(collider->hull_count, 1);
    assert_valid_hull(&collider->hulls[0]);
    return collider;
}

static void a_turned_lattice_gives_a_box_of_six_faces(void **state) {
    brz_world *world = *state;
    for (uint64_t seed = 0; seed < 300; seed++) {
        Random random = random_from(seed);
        Pose pose = random_pose(&random, 3);
        brz_vec3 points[64];
        for (uint32_t i = 0; i < 64; i++) {
            uint32_t at = (i * 37 + (uint32_t)seed) % 64;
            points[i] = v3_narrow(pose_apply(pose, v3(at & 3, (at >> 2) & 3, (at >> 4) * 0.5)));
        }
        Collider *collider = hull_of(world, points, 64);
        assert_int_equal(collider->hulls->vertex_count, 8);
        assert_int_equal(collider->hulls->face_count, 6);
        assert_near(brz_mass_of_hull(collider->hulls).mass, 13.5, 1e-4);
        brz_release_collider(context_of(world), collider);
    }
}

static void few_points_are_all_inside_their_hull(void **state) {
    brz_world *world = *state;
    for (uint64_t seed = 0; seed < 3000; seed++) {
        Random random = random_from(seed);
        Pose pose = random_pose(&random, seed % 3 == 0 ? 100 : 0);
        /* From round to flat, to a needle, and to a point. */
        static const double sizes[] = {1, 1, 1e-2, 1e-4, 1e-5, 1e-6, 0};
        Vec3 extent = v3(seed % 50 == 0 ? 0 : 1, sizes[seed % 7], sizes[seed / 7 % 7]);
        brz_vec3 points[16];
        uint32_t count = 1 + random_below(&random, 16);
        for (uint32_t i = 0; i < count; i++) {
            points[i] =
                v3_narrow(pose_apply(pose, random_in_box(&random, (Box){{0, 0, 0}, extent})));
        }
        Collider *collider = hull_of(world, points, count);
        for (uint32_t i = 0; i < count; i++) {
            assert_between(hull_distance(collider->hulls, v3_widen(points[i])), -1, 2e-3);
        }
        brz_release_collider(context_of(world), collider);
    }
}

static void a_ball_is_simplified_evenly(void **state) {
    brz_world *world = *state;
    Random random = random_from(1);
    brz_vec3 points[5000];
    for (uint32_t i = 0; i < COUNT_OF(points); i++) {
        points[i] = v3_narrow(random_direction(&random));
    }
    Collider *collider = hull_of(world, points, COUNT_OF(points));
    assert_int_equal(collider->hulls->vertex_count, HULL_MAX_VERTICES);
    for (uint32_t f = 0; f < collider->hulls->face_count; f++) {
        assert_between(collider->hulls->faces[f].offset, 0.85, 1);
    }
    brz_release_collider(context_of(world), collider);
}

static void a_mirrored_collider_still_faces_outward(void **state) {
    brz_world *world = *state;
    Random random = random_from(2);
    brz_vec3 points[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    Collider *collider = hull_of(world, points, 4);
    Collider *moved = NULL;
    assert_ok(world, brz_transform_collider(context_of(world), collider, random_pose(&random, 2),
                                            v3(-2, 1, 3), &moved));
    assert_valid_hull(moved->hulls);
    assert_near(brz_mass_of_hull(moved->hulls).mass, 1, 1e-5);
    assert_near_vector(brz_collider_bounds(collider).high, v3(1, 1, 1), 0);
    brz_release_collider(context_of(world), collider);
    brz_release_collider(context_of(world), moved);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_turned_lattice_gives_a_box_of_six_faces),
        cmocka_unit_test(few_points_are_all_inside_their_hull),
        cmocka_unit_test(a_ball_is_simplified_evenly),
        cmocka_unit_test(a_mirrored_collider_still_faces_outward),
    };
    return cmocka_run_group_tests(tests, open_world, close_world);
}
