/* Tangents, second UVs and user floats, through all that makes one mesh of another. */
#include "fracture/broken.h"

#include <math.h>
#include <string.h>

enum { BOX_VERTICES = 24 };

/* A box whose user floats are its positions, and whose second UV is (x + y, z). `dropped` indices
 * are left off its end, which opens it. */
static brz_mesh marked_box(brz_world *world, uint32_t dropped) {
    brz_mesh box, marked;
    assert_ok(world, brz_mesh_create_box(world, (brz_vec3){1, 1, 1}, 0, &box));
    brz_mesh_view view = view_of(world, box);
    float tangents[BOX_VERTICES][4] = {{0}}, second_uvs[BOX_VERTICES][2];
    uint8_t colors[BOX_VERTICES][4];
    for (int i = 0; i < BOX_VERTICES; i++) {
        brz_vec3 at = view.positions[i];
        second_uvs[i][0] = at.x + at.y;
        second_uvs[i][1] = at.z;
        memcpy(colors[i], (uint8_t[]){at.x > 0 ? 200 : 0, 7, 8, 9}, 4);
    }
    brz_mesh_def def = brz_mesh_def_default();
    def.positions = def.user_floats = view.positions;
    def.user_float_count = 3;
    def.normals = view.normals;
    def.uvs = view.uvs;
    def.colors = colors;
    def.color_cut_faces = 1;
    def.tangents = tangents;
    def.second_uvs = second_uvs;
    def.indices = view.indices;
    def.vertex_count = BOX_VERTICES;
    def.index_count = view.index_count - dropped;
    assert_ok(world, brz_mesh_create(world, &def, &marked));
    return marked;
}

/* Along any edge, u grows with the tangent and v falls with the bitangent. */
static void assert_tangents_follow_uvs(const brz_mesh_view *view) {
    for (uint32_t i = 0; i < view->index_count; i++) {
        size_t a = view->indices[i], b = view->indices[i - i % 3 + (i + 1) % 3];
        const float *t = &view->tangents[4 * a];
        Vec3 tangent = v3(t[0], t[1], t[2]), normal = v3_widen(view->normals[a]);
        assert_near(v3_length(tangent), 1, 1e-5);
        assert_near(v3_dot(tangent, normal), 0, 1e-5);
        assert_near(fabsf(t[3]), 1, 0);
        Vec3 edge = v3_sub(v3_widen(view->positions[b]), v3_widen(view->positions[a]));
        Vec3 bitangent = v3_scale(v3_cross(normal, tangent), t[3]);
        assert_true(v3_dot(edge, tangent) * (view->uvs[2 * b] - view->uvs[2 * a]) > -1e-5);
        assert_true(v3_dot(edge, bitangent) * (view->uvs[2 * a + 1] - view->uvs[2 * b + 1]) >
                    -1e-5);
    }
}

static Vec3 user_vector(const brz_mesh_view *view, size_t vertex) {
    const float *user = &view->user_floats[4 * vertex];
    assert_near(user[3], 0, 0);
    assert_near(view->second_uvs[2 * vertex], user[0] + user[1], 1e-5);
    return v3(user[0], user[1], user[2]);
}

static double reach_of(Vec3 point) {
    return larger(larger(fabs(point.x), fabs(point.y)), fabs(point.z));
}

static void pieces_keep_them_and_cut_faces_take_those_beside_them(void **state) {
    brz_world *world = *state;
    for (int variant = 0; variant < 3; variant++) {
        brz_fracture_def def = pattern_def(BRZ_PATTERN_VORONOI, 80);
        def.scale.x = variant == 1 ? -2 : 1;
        def.remove_collinear = variant == 2;
        Broken broken = break_mesh(world, marked_box(world, 0), &def);
        for (uint32_t i = 0; i < broken.count; i++) {
            const brz_mesh_view *view = &broken.views[i];
            assert_tangents_follow_uvs(view);
            for (size_t v = 0; v < view->vertex_count; v++) {
                Vec3 at = v3_add(broken.pieces[i].origin, v3_widen(view->positions[v]));
                at.x /= def.scale.x;
                Vec3 user = user_vector(view, v);
                assert_near_vector(user, at, reach_of(at) > 1 - 1e-6 ? 1e-5 : 2.5);
                assert_near(reach_of(user), 1, 1e-5);
                assert_near(view->colors[4 * v], 100 * (user.x + 1), 1);
                assert_int_equal(view->colors[4 * v + 3], 9);
            }
        }
        free_broken(&broken);
    }
}

static void repair_and_merging_keep_them(void **state) {
    brz_world *world = *state;
    brz_mesh meshes[2], merged;
    brz_repair_def def = brz_repair_def_default();
    for (int thickens = 0; thickens < 2; thickens++) {
        def.open_shells = thickens ? BRZ_OPEN_SHELLS_THICKEN : BRZ_OPEN_SHELLS_CAP;
        assert_ok(world,
                  brz_mesh_repair(world, marked_box(world, thickens ? 30 : 6), &def, meshes));
        brz_mesh_view view = view_of(world, meshes[0]);
        assert_int_equal(view.range_count, 2);
        assert_tangents_follow_uvs(&view);
        for (size_t i = 0; i < view.ranges[0].index_count; i++) {
            uint32_t v = view.indices[i];
            assert_near_vector(user_vector(&view, v), v3_widen(view.positions[v]), 0);
        }
    }
    assert_ok(world, brz_mesh_create_box(world, (brz_vec3){1, 2, 3}, 0, &meshes[1]));
    const brz_vec3 scales[2] = {{-1, 2, 1}, {1, 1, 1}};
    assert_ok(world, brz_mesh_merge(world, meshes, NULL, scales, 2, &merged));
    brz_mesh_view view = view_of(world, merged);
    assert_tangents_follow_uvs(&view);
}

static void bad_values_are_refused_by_name(void **state) {
    brz_world *world = *state;
    const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0}, bad[12] = {[7] = NAN};
    brz_mesh mesh;
    brz_mesh_def def = brz_mesh_def_default();
    def.positions = corners;
    def.vertex_count = 3;
    def.tangents = bad;
    assert_fails(world, brz_mesh_create(world, &def, &mesh), BRZ_ERROR_MESH, "tangent of vertex 1");
    def.tangents = NULL;
    def.user_floats = bad;
    assert_fails(world, brz_mesh_create(world, &def, &mesh), BRZ_ERROR_MESH,
                 "user float of vertex 1");
    def.user_stride = 12;
    assert_fails(world, brz_mesh_create(world, &def, &mesh), BRZ_ERROR_ARGUMENT, "user_stride");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(pieces_keep_them_and_cut_faces_take_those_beside_them),
        world_test(repair_and_merging_keep_them), world_test(bad_values_are_refused_by_name)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
