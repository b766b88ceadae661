#include "fixtures.h"
#include "geometry/triangles.h"
#include "support/check.h"
#include "support/shapes.h"
#include "support/solid_check.h"

static const brz_vec3 tetrahedron[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
static const uint16_t tetrahedron_indices[] = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};

static brz_mesh_def tetrahedron_def(void) {
    brz_mesh_def def = brz_mesh_def_default();
    def.positions = tetrahedron;
    def.vertex_count = 4;
    def.indices = tetrahedron_indices;
    def.index_count = 12;
    def.index_size = 2;
    return def;
}

/* Closed, with every normal on the outer side of its triangles, within `cosine`. */
static SolidCheck assert_outward(brz_world *world, brz_mesh mesh, double cosine) {
    brz_mesh_view view = view_of(world, mesh);
    SolidCheck check = check_solid(&view);
    assert_true(is_sound_solid(&check));
    for (uint32_t i = 0; i < view.index_count; i++) {
        Vec3 face = v3_normalize(indexed_normal(view.positions, &view.indices[i / 3 * 3]));
        assert_between(v3_dot(face, v3_widen(view.normals[view.indices[i]])), cosine, 1.00001);
    }
    return check;
}

static void interleaved_and_unaligned_arrays_are_read(void **state) {
    brz_world *world = *state;
    enum { STRIDE = 37 };
    char bytes[4 * STRIDE + 1];
    for (int i = 0; i < 4; i++) {
        float rest[] = {0, 0, 2, (float)i, 0.5F};
        uint8_t color[] = {1, 2, 3, (uint8_t)i};
        memcpy(&bytes[1 + STRIDE * i], &tetrahedron[i], 12);
        memcpy(&bytes[13 + STRIDE * i], rest, sizeof rest);
        memcpy(&bytes[33 + STRIDE * i], color, sizeof color);
    }
    const uint32_t materials[] = {7, 0xffffffffU, 2, 7};
    brz_mesh_def def = tetrahedron_def();
    def.positions = bytes + 1;
    def.normals = bytes + 13;
    def.uvs = bytes + 25;
    def.colors = bytes + 33;
    def.materials = materials;
    def.position_stride = def.normal_stride = def.uv_stride = def.color_stride = STRIDE;
    brz_mesh mesh = {0};
    assert_ok(world, brz_mesh_create(world, &def, &mesh));
    brz_mesh_view view = view_of(world, mesh);
    assert_int_equal(view.vertex_count, 4);
    assert_memory_equal(view.positions, tetrahedron, sizeof tetrahedron);
    assert_near_vector(v3_widen(view.normals[3]), v3(0, 0, 1), 0);
    assert_near(view.uvs[6], 3, 0);
    assert_int_equal(view.colors[15], 3);
    assert_int_equal(view.range_count, 3);
    assert_near(material_area(&view, 7), 0.5 + sqrt(0.75), 1e-12);
    assert_near(material_area(&view, 0xffffffffU), 0.5, 1e-12);
    assert_near(check_solid(&view).volume, 1.0 / 6, 1e-12);
}

static void missing_normals_are_flat_at_creases_and_smooth_elsewhere(void **state) {
    brz_world *world = *state;
    brz_mesh_def def = tetrahedron_def();
    def.material = 5;
    brz_mesh mesh = {0};
    assert_ok(world, brz_mesh_create(world, &def, &mesh));
    assert_outward(world, mesh, 0.99999);
    brz_mesh_view view = view_of(world, mesh);
    assert_memory_equal(view.positions, tetrahedron, sizeof tetrahedron);
    assert_true(!view.uvs && !view.colors && view.ranges->material == 5);

    brz_mesh_view torus = view_of(world, shape_torus(world, 1, 0.4F, 40, 24));
    view = view_of(world, shape_from_arrays(world, torus.positions, torus.vertex_count,
                                            torus.indices, torus.index_count));
    assert_int_equal(view.vertex_count, torus.vertex_count);
    assert_near_vector(v3_widen(view.normals[100]), v3_widen(torus.normals[100]), 0.02);
}

static void bad_arrays_are_refused_with_the_cause(void **state) {
    brz_world *world = *state;
    brz_mesh mesh = {0};
    brz_mesh_def def = brz_mesh_def_default();
    assert_fails(world, brz_mesh_create(world, &def, &mesh), BRZ_ERROR_MESH, "no triangles");
    def = tetrahedron_def();
    def.vertex_count = 3;
    assert_fails(world, brz_mesh_create(world, &def, &mesh), BRZ_ERROR_MESH, "index 5 is out of");
    def.index_count = 11;
    assert_fails(world, brz_mesh_create(world, &def, &mesh), BRZ_ERROR_MESH, "multiple of 3");
    def.index_count = 15000003;
    assert_fails(world, brz_mesh_create(world, &def, &mesh), BRZ_ERROR_LIMIT, "5 million");
    def.index_size = 3;
    assert_fails(world, brz_mesh_create(world, &def, &mesh), BRZ_ERROR_ARGUMENT, "index_size");
    def = tetrahedron_def();
    def.position_stride = 8;
    assert_fails(world, brz_mesh_create(world, &def, &mesh), BRZ_ERROR_ARGUMENT, "stride is 8");
    brz_vec3 bad[4] = {{0, 0, 0}, {1, 0, 0}, {0, NAN, 0}, {0, 0, 1}};
    def = tetrahedron_def();
    def.normals = bad;
    assert_fails(world, brz_mesh_create(world, &def, &mesh), BRZ_ERROR_MESH, "normal of vertex 2");
    def.positions = bad;
    assert_fails(world, brz_mesh_create(world, &def, &mesh), BRZ_ERROR_MESH, "vertex 2 is NaN");
    bad[0].x = INFINITY;
    assert_fails(world, brz_mesh_create(world, &def, &mesh), BRZ_ERROR_MESH, "0 is infinite");
    assert_fails(world, brz_mesh_create_hull(world, bad, 4, 0, &mesh), BRZ_ERROR_MESH,
                 "points[0].x is infinite");
    def.positions = NULL;
    assert_fails(world, brz_mesh_create(world, &def, &mesh), BRZ_ERROR_ARGUMENT, "positions is");
    assert_fails(world, brz_mesh_create_sphere(world, 0, 0, &mesh), BRZ_ERROR_ARGUMENT, "radius");
    assert_fails(world, brz_mesh_create_cone(world, 1, 1, (brz_axis)3, 0, &mesh),
                 BRZ_ERROR_ARGUMENT, "axis");
    assert_fails(world, brz_mesh_create_box(world, (brz_vec3){1, -1, 1}, 0, &mesh),
                 BRZ_ERROR_ARGUMENT, "half_extents.y");
    assert_int_equal(mesh.bits, 0);
}

static void primitives_have_their_volumes(void **state) {
    brz_world *world = *state;
    double disc = 16 * sin(PI / 16) * 4; /* 32 sides, radius 2 */
    brz_mesh mesh = {0};
    assert_ok(world, brz_mesh_create_sphere(world, 2, 0, &mesh));
    double ball = assert_outward(world, mesh, 0.98).volume;
    assert_between(ball / (32 * PI / 3), 0.98, 1);
    for (int axis = 0; axis < 3; axis++) {
        assert_ok(world, brz_mesh_create_cylinder(world, 2, 6, (brz_axis)axis, 0, &mesh));
        assert_near(assert_outward(world, mesh, 0.99).volume, 6 * disc, 1e-4);
        assert_near(v3_at(v3_widen(view_of(world, mesh).high), axis), 3, 0);
        assert_ok(world, brz_mesh_create_cone(world, 2, 6, (brz_axis)axis, 0, &mesh));
        SolidCheck cone = assert_outward(world, mesh, 0.99);
        assert_near(cone.volume, 2 * disc, 1e-4);
        assert_near_vector(cone.centre, v3_scale(v3_axis(axis), -1.5), 1e-6);
        assert_ok(world, brz_mesh_create_capsule(world, 2, 6, (brz_axis)axis, 9, &mesh));
        assert_near(assert_outward(world, mesh, 0.98).volume, ball + 6 * disc, 1e-4);
        assert_near(v3_at(v3_widen(view_of(world, mesh).high), axis), 5, 0);
    }
    brz_mesh_view capsule = view_of(world, mesh);
    assert_int_equal(capsule.ranges->material, 9);
    for (uint32_t i = 0; i < capsule.vertex_count; i++) {
        assert_near(capsule.uvs[2 * i + 1], 0.5 + capsule.positions[i].z / 10, 1e-6);
    }
    assert_near(assert_outward(world, shape_box(world, 1, 2, 3), 1).volume, 48, 0);
}

static void a_hull_holds_all_its_points(void **state) {
    brz_world *world = *state;
    brz_mesh_view torus = view_of(world, shape_torus(world, 1, 0.4F, 40, 24));
    brz_mesh mesh = {0};
    assert_ok(world, brz_mesh_create_hull(world, torus.positions, torus.vertex_count, 0, &mesh));
    double exact = PI * (2 * 0.4 + PI * 0.16 + 4 * 0.064 / 3);
    assert_between(assert_outward(world, mesh, 0.99).volume / exact, 0.985, 1);
    brz_mesh_view hull = view_of(world, mesh);
    for (uint32_t i = 0; i < torus.vertex_count; i += 7) {
        assert_int_equal(winding_number(&hull, v3_scale(v3_widen(torus.positions[i]), 0.9999)), 1);
    }
    assert_fails(world, brz_mesh_create_hull(world, torus.positions, 40, 0, &mesh), BRZ_ERROR_MESH,
                 "one plane");
}

static void merging_poses_scales_and_mirrors(void **state) {
    brz_world *world = *state;
    brz_mesh_def def = tetrahedron_def();
    brz_mesh meshes[2] = {{0}, shape_box(world, 1, 1, 1)};
    assert_ok(world, brz_mesh_create(world, &def, &meshes[0]));
    brz_pose poses[] = {{{0, 0, 0}, {0, 0, 0, 1}}, {{10, 0, 0}, {0, 0, 0.70710678F, 0.70710678F}}};
    brz_vec3 scales[] = {{-1, 2, 3}, {0.5F, 1, 3}};
    brz_mesh merged = {0};
    assert_ok(world, brz_mesh_merge(world, meshes, poses, scales, 2, &merged));
    assert_near(assert_outward(world, merged, 0.99999).volume, 13, 1e-5);
    brz_mesh_view view = view_of(world, merged);
    assert_near_vector(v3_widen(view.low), v3(-1, -0.5, -3), 1e-6);
    assert_near_vector(v3_widen(view.high), v3(11, 2, 3), 1e-6);
    assert_true(view.uvs && view.range_count == 1);

    Mesh *moved = NULL;
    assert_ok(world, brz_transform_mesh(context_of(world), mesh_of(world, meshes[0]),
                                        pose_widen(poses[1]), v3(-1, 2, 3), &moved));
    assert_ok(world, brz_give_mesh(context_of(world), moved, &merged));
    assert_near_vector(assert_outward(world, merged, 0.99999).centre, v3(9.5, -0.25, 0.75), 1e-6);

    scales[1].y = 0;
    assert_fails(world, brz_mesh_merge(world, meshes, poses, scales, 2, &merged),
                 BRZ_ERROR_ARGUMENT, "scales[1] is zero");
}

static void a_mesh_lasts_while_it_is_used(void **state) {
    brz_world *world = *state;
    brz_mesh mesh = shape_box(world, 1, 1, 1);
    Mesh *held = retain_mesh(mesh_of(world, mesh));
    assert_ok(world, brz_mesh_destroy(world, mesh));
    assert_int_equal(view_of(world, mesh).index_count, 36);
    assert_fails(world, brz_mesh_destroy(world, mesh), BRZ_ERROR_STATE, "destroyed already");
    brz_release_mesh(context_of(world), held);
    assert_fails(world, brz_mesh_destroy(world, mesh), BRZ_ERROR_HANDLE, "stale");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(interleaved_and_unaligned_arrays_are_read),
        cmocka_unit_test(missing_normals_are_flat_at_creases_and_smooth_elsewhere),
        cmocka_unit_test(bad_arrays_are_refused_with_the_cause),
        cmocka_unit_test(primitives_have_their_volumes),
        cmocka_unit_test(a_hull_holds_all_its_points),
        cmocka_unit_test(merging_poses_scales_and_mirrors),
        cmocka_unit_test(a_mesh_lasts_while_it_is_used),
    };
    return cmocka_run_group_tests(tests, open_world, close_world);
}
