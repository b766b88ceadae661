/* The contact routines and the convex cast, against trying every axis in double precision. */
#include "support/shards.h"

#include "collision/collide.h"
#include "geometry/convex_cast.h"

#define REACH 0.005F
#define TOLERANCE 2e-5

typedef struct Placed {
    Polytope *polytope;
    Pose pose;
} Placed;

static Vec3 vertex_of(const Placed *placed, uint32_t index) {
    return pose_apply(placed->pose, v3_widen(polytope_vertex(placed->polytope, index)));
}

static Vec3 normal_of(const Placed *placed, uint32_t face) {
    return quat_rotate(placed->pose.rotation,
                       v3_widen(polytope_face(placed->polytope, face).normal));
}

static Vec3 support_of(const void *core, Vec3 direction) {
    const Placed *placed = core;
    Vec3 best = vertex_of(placed, 0);
    for (uint32_t i = 1; i < placed->polytope->vertex_count; i++) {
        Vec3 vertex = vertex_of(placed, i);
        best = v3_dot(vertex, direction) > v3_dot(best, direction) ? vertex : best;
    }
    return best;
}

static double gap_along(const Placed *a, const Placed *b, Vec3 axis) {
    return v3_dot(axis, v3_sub(support_of(b, v3_scale(axis, -1)), support_of(a, axis)));
}

static Vec3 edge_of(const Placed *placed, uint32_t index) {
    PolytopeEdge edge = placed->polytope->edges[index];
    return v3_sub(vertex_of(placed, edge.to), vertex_of(placed, edge.from));
}

static double slow_gap(const Placed *a, const Placed *b) {
    double gap = -INFINITY;
    for (uint32_t i = 0; i < a->polytope->face_count; i++) {
        gap = larger(gap, gap_along(a, b, normal_of(a, i)));
    }
    for (uint32_t i = 0; i < b->polytope->face_count; i++) {
        gap = larger(gap, gap_along(b, a, normal_of(b, i)));
    }
    for (uint32_t i = 0; i < a->polytope->edge_count; i++) {
        for (uint32_t j = 0; j < b->polytope->edge_count; j++) {
            Vec3 axis = v3_cross(edge_of(a, i), edge_of(b, j));
            if (v3_length(axis) > 1e-9) {
                axis = v3_normalize(axis);
                gap = larger(gap, larger(gap_along(a, b, axis), gap_along(b, a, axis)));
            }
        }
    }
    return gap;
}

/* Negative inside. */
static double height_above(const Placed *placed, Vec3 point) {
    double height = -INFINITY;
    for (uint32_t i = 0; i < placed->polytope->face_count; i++) {
        HullFace face = polytope_face(placed->polytope, i);
        height = larger(height, v3_dot(v3_widen(face.normal), pose_unapply(placed->pose, point)) -
                                    face.offset);
    }
    return height;
}

static Polytope *polytope_from(brz_world *world, Collider *collider, Vec3 scale, Pose pose) {
    void *memory = brz_allocate(&world->context, 1, brz_polytope_size(collider->hulls));
    Polytope *polytope = brz_make_polytope(
        collider->hulls, scale, pose, 0.04 * brz_hull_thickness(collider->hulls, scale), memory);
    brz_release_collider(&world->context, collider);
    return polytope;
}

/* Chunks, slabs, splinters and boxes, some of them mirrored. */
static Polytope *random_polytope(brz_world *world, Random *random) {
    Vec3 half = random_in_box(random, (Box){{0.02, 0.05, 0.1}, {0.3, 0.3, 0.3}});
    uint32_t points = 3 + random_below(random, 16);
    points = points == 18 ? HULL_MAX_VERTICES : points;
    Collider *collider =
        points < 6 ? box_collider(world, half) : random_collider(world, random, half, points);
    Vec3 scale = v3(random_below(random, 4) ? 1 : -1.3, 1, 1);
    return polytope_from(world, collider, scale, (Pose){{0, 0, 0}, random_rotation(random)});
}

static Frame frame_of(Pose pose) {
    Mat3 turn = mat3_from_quat(pose.rotation);
    Frame frame = {{v3_narrow(turn.rows[0]), v3_narrow(turn.rows[1]), v3_narrow(turn.rows[2])},
                   v3_narrow(pose.position)};
    return frame;
}

/* Brings the second up to the first from some side, and checks the cast that does it. */
static void bring_together(const Placed *a, Placed *b, Random *random, double overlap) {
    Vec3 way = random_direction(random);
    Vec3 offset = v3_sub(v3_widen(a->polytope->centre),
                         quat_rotate(b->pose.rotation, v3_widen(b->polytope->centre)));
    b->pose.position = v3_add_scaled(offset, way, -2);
    Convex mover = {support_of, b, 0};
    Convex obstacle = {support_of, a, 0};
    CastHit hit;
    assert_false(brz_cast_convex(&mover, v3_scale(way, -2), &obstacle, &hit));
    assert_true(brz_cast_convex(&mover, v3_scale(way, 2), &obstacle, &hit));
    b->pose.position = v3_add_scaled(b->pose.position, way, 2 * hit.fraction);
    assert_near(gap_along(a, b, hit.normal), 0, TOLERANCE);
    assert_near(height_above(a, hit.point), 0, TOLERANCE);
    assert_near(height_above(b, hit.point), 0, TOLERANCE);
    b->pose.position = v3_add_scaled(b->pose.position, hit.normal, -overlap);
}

static void check_patch(const Placed *a, const Placed *b, const Patch *patch) {
    double gap = slow_gap(a, b);
    Vec3 normal = v3_widen(patch->normal);
    assert_near(patch->separation, gap_along(a, b, normal), TOLERANCE);
    if (gap > REACH + TOLERANCE) {
        assert_int_equal(patch->count, 0);
    }
    if (gap < 0) {
        assert_between(patch->separation, gap - 0.05 * REACH - TOLERANCE, gap + TOLERANCE);
    }
    if (gap < -REACH) {
        assert_true(patch->count > 0);
        assert_between(patch->distances[0], gap - REACH, gap + REACH);
    }
    for (uint32_t i = 0; i < patch->count && gap > -REACH; i++) {
        Vec3 point = v3_widen(patch->points[i]);
        assert_between(patch->distances[i], patch->separation - TOLERANCE, REACH);
        assert_near(height_above(b, point), 0, 3e-4);
        assert_near(height_above(a, v3_add_scaled(point, normal, -patch->distances[i])), 0, 3e-4);
    }
}

static void random_pairs_agree_with_trying_every_axis(void **state) {
    (void)state;
    brz_world *world = new_bare_world(NULL);
    uint32_t shallow = 0;
    uint32_t found = 0;
    for (uint32_t seed = 0; seed < 400 * seed_factor(); seed++) {
        Random random = random_from(seed);
        Placed a = {random_polytope(world, &random), pose_identity()};
        Placed b = {random_polytope(world, &random), pose_identity()};
        b.pose.rotation = random_rotation(&random);
        const double overlaps[] = {0.001, 0.003, -0.002, 0.02, -0.02, 0.1};
        bring_together(&a, &b, &random, overlaps[seed % 6]);
        Frame frame = frame_of(b.pose);
        Patch patch;
        brz_collide_polytopes(a.polytope, b.polytope, &frame, &(Nearness){.reach = REACH}, &patch);
        check_patch(&a, &b, &patch);
        shallow += seed % 6 < 3;
        found += seed % 6 < 3 && patch.count > 0;
        brz_free(&world->context, a.polytope);
        brz_free(&world->context, b.polytope);
    }
    /* A corner that is just past the rim of a face may wait until it is a little deeper. */
    assert_between(found, 0.97 * shallow, shallow);
    brz_world_destroy(world);
}

static void faces_that_lie_flat_give_the_corners_of_their_overlap(void **state) {
    (void)state;
    brz_world *world = new_bare_world(NULL);
    _Alignas(16) BoxTables tables;
    Polytope box;
    brz_make_box_polytope((brz_vec3){1, 1, 1}, &tables, &box);
    Polytope *hull =
        polytope_from(world, box_collider(world, v3(0.5, 0.5, 0.5)), v3(1, 1, 1), pose_identity());
    Frame frame = frame_of(pose_at(v3(0.75, 1.499, 1)));
    Patch patch;
    brz_collide_polytopes(&box, hull, &frame, &(Nearness){.reach = REACH}, &patch);
    assert_int_equal(patch.count, 4);
    assert_near_vector(v3_widen(patch.normal), v3(0, 1, 0), 1e-6);
    for (int i = 0; i < 4; i++) {
        assert_near(patch.distances[i], -0.001, 1e-6);
        assert_near(fabs(patch.points[i].x - 0.625), 0.375, 1e-6);
        assert_near(fabs(patch.points[i].z - 0.75), 0.25, 1e-6);
    }
    brz_free(&world->context, hull);
    brz_world_destroy(world);
}

static void a_box_has_the_tables_of_its_hull(void **state) {
    (void)state;
    brz_world *world = new_bare_world(NULL);
    _Alignas(16) BoxTables tables;
    Polytope box;
    brz_make_box_polytope((brz_vec3){0.1F, 0.2F, 0.3F}, &tables, &box);
    for (uint32_t seed = 0; seed < 100; seed++) {
        Random random = random_from(seed);
        Placed a = {&box, pose_identity()};
        Placed b = {random_polytope(world, &random), pose_identity()};
        bring_together(&a, &b, &random, seed % 2 ? 0.002 : 0.02);
        Frame frame = frame_of(b.pose);
        Patch patch;
        brz_collide_polytopes(&box, b.polytope, &frame, &(Nearness){.reach = REACH}, &patch);
        check_patch(&a, &b, &patch);
        brz_free(&world->context, b.polytope);
    }
    brz_world_destroy(world);
}

static Vec3 point_itself(const void *core, Vec3 direction) {
    (void)direction;
    return *(const Vec3 *)core;
}

static void a_ball_and_a_plane_are_as_deep_as_they_were_put(void **state) {
    (void)state;
    brz_world *world = new_bare_world(NULL);
    for (uint32_t seed = 0; seed < 300 * seed_factor(); seed++) {
        Random random = random_from(seed);
        Placed a = {random_polytope(world, &random), pose_identity()};
        Vec3 way = random_direction(&random);
        Vec3 centre = v3_add_scaled(v3_widen(a.polytope->centre), way, -2);
        CastHit hit;
        assert_true(brz_cast_convex(&(Convex){point_itself, &centre, 0.2}, v3_scale(way, 2),
                                    &(Convex){support_of, &a, 0}, &hit));
        centre = v3_add_scaled(v3_add_scaled(centre, way, 2 * hit.fraction), hit.normal, -0.003);
        Patch patch;
        brz_collide_ball(a.polytope, v3_narrow(centre), 0.2F, &(Nearness){.reach = REACH}, &patch);
        assert_int_equal(patch.count, 1);
        assert_near(patch.distances[0], -0.003, TOLERANCE);
        assert_near_vector(v3_widen(patch.normal), hit.normal, 5e-3);

        HullFace plane = {v3_narrow(way),
                          (float)(v3_dot(way, support_of(&a, v3_scale(way, -1))) + 0.002)};
        brz_collide_plane(a.polytope, plane, REACH, &patch);
        assert_true(patch.count > 0);
        assert_near(patch.distances[0], -0.002, TOLERANCE);
        brz_free(&world->context, a.polytope);
    }
    brz_world_destroy(world);
}

static void the_margin_lies_inside_every_face(void **state) {
    (void)state;
    brz_world *world = new_bare_world(NULL);
    for (uint32_t seed = 0; seed < 300 * seed_factor(); seed++) {
        Random random = random_from(seed);
        Vec3 half = random_in_box(&random, (Box){{0.005, 0.05, 0.1}, {0.3, 0.3, 0.3}});
        Collider *collider = random_collider(world, &random, half, 4 + seed % 29);
        double margin = 0.04 * brz_hull_thickness(collider->hulls, v3(1, 1, 1));
        Placed a = {polytope_from(world, collider, v3(1, 1, 1), pose_identity()), pose_identity()};
        for (uint32_t i = 0; i < a.polytope->vertex_count; i++) {
            assert_between(height_above(&a, v3_widen(a.polytope->cores[i])), -4 * margin,
                           -margin + 1e-6);
        }
        brz_free(&world->context, a.polytope);
    }
    brz_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_pairs_agree_with_trying_every_axis),
        cmocka_unit_test(faces_that_lie_flat_give_the_corners_of_their_overlap),
        cmocka_unit_test(a_box_has_the_tables_of_its_hull),
        cmocka_unit_test(a_ball_and_a_plane_are_as_deep_as_they_were_put),
        cmocka_unit_test(the_margin_lies_inside_every_face),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
