/* What pieces look like: normals, UVs, colours, materials and needless vertices. */
#include "fracture/broken.h"

static brz_mesh_range range_with(const brz_mesh_view *view, brz_bool is_cut) {
    for (uint32_t r = 0; r < view->range_count; r++) {
        if (view->ranges[r].is_cut == is_cut) {
            return view->ranges[r];
        }
    }
    return (brz_mesh_range){0};
}

/* Whether some triangle of the source has this normal and UV at this point. */
static bool source_shows(const brz_mesh_view *source, Vec3 point, Vec3 normal, const float uv[2]) {
    for (const uint32_t *at = source->indices; at < source->indices + source->index_count;
         at += 3) {
        Vec3 corners[3], blend = v3(0, 0, 0);
        for (int k = 0; k < 3; k++) {
            corners[k] = v3_sub(v3_widen(source->positions[at[k]]), point);
        }
        Vec3 face = v3_cross(v3_sub(corners[1], corners[0]), v3_sub(corners[2], corners[0]));
        bool holds = fabs(v3_dot(v3_normalize(face), corners[0])) < 1e-6;
        double u = 0, v = 0;
        for (int k = 0; k < 3 && holds; k++) {
            double weight = v3_dot(face, v3_cross(corners[(k + 1) % 3], corners[(k + 2) % 3])) /
                            v3_dot(face, face);
            holds = weight > -1e-4;
            blend = v3_add_scaled(blend, v3_widen(source->normals[at[k]]), weight);
            u += weight * source->uvs[2 * at[k]];
            v += weight * source->uvs[2 * at[k] + 1];
        }
        if (holds && v3_distance(v3_normalize(blend), normal) < 1e-4 &&
            fabs(u - uv[0]) + fabs(v - uv[1]) < 1e-5) {
            return true;
        }
    }
    return false;
}

static void assert_surface_is_kept(brz_world *world, brz_mesh mesh, brz_bool remove_collinear) {
    brz_mesh_view source = view_of(world, mesh);
    brz_fracture_def def = pattern_def(BRZ_PATTERN_VORONOI, 12);
    def.remove_collinear = remove_collinear;
    Broken broken = break_mesh(world, mesh, &def);
    double area = 0;
    for (uint32_t i = 0; i < broken.count; i++) {
        const brz_mesh_view *view = &broken.views[i];
        brz_mesh_range outer = range_with(view, 0);
        for (uint32_t k = 0; k < outer.index_count; k++) {
            uint32_t vertex = view->indices[outer.first_index + k];
            assert_true(source_shows(&source, vertex_of(&broken, i, vertex),
                                     v3_widen(view->normals[vertex]), &view->uvs[2 * vertex]));
        }
        area += material_area(view, source.ranges[0].material);
    }
    assert_near(area / check_solid(&source).area, 1, 1e-5);
    free_broken(&broken);
}

static void outer_normals_and_uvs_are_kept(void **state) {
    assert_surface_is_kept(*state, shape_torus(*state, 1, 0.3F, 12, 6), 0);
    assert_surface_is_kept(*state, shape_torus(*state, 1, 0.3F, 12, 6), 1);
    assert_surface_is_kept(*state, shape_box(*state, 1, 0.5F, 0.3F), 1);
}

static void a_textured_bowl_keeps_its_normals_and_uvs(void **state) {
    assert_surface_is_kept(*state, load_model(*state, "single/bowl.obj"), 0);
}

static void colours_are_blended_and_cut_faces_are_white(void **state) {
    brz_world *world = *state;
    static const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1};
    static const uint8_t colors[] = {0, 0, 0, 9, 200, 0, 0, 9, 0, 200, 0, 9, 0, 0, 200, 9};
    static const uint32_t indices[] = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
    brz_mesh_def mesh_def = brz_mesh_def_default();
    mesh_def.positions = corners;
    mesh_def.colors = colors;
    mesh_def.indices = indices;
    mesh_def.vertex_count = 4;
    mesh_def.index_count = 12;
    brz_mesh mesh;
    assert_ok(world, brz_mesh_create(world, &mesh_def, &mesh));
    Broken broken = break_mesh(world, mesh, NULL);
    for (uint32_t i = 0; i < broken.count; i++) {
        const brz_mesh_view *view = &broken.views[i];
        for (uint32_t k = 0; k < view->index_count; k++) {
            const uint8_t *color = &view->colors[4 * view->indices[k]];
            bool is_cut = k >= range_with(view, 1).first_index;
            Vec3 wanted = v3_scale(vertex_of(&broken, i, view->indices[k]), 200);
            assert_near_vector(v3(color[0], color[1], color[2]),
                               is_cut ? v3(255, 255, 255) : wanted, 1);
            assert_int_equal(color[3], is_cut ? 255 : 9);
        }
    }
    free_broken(&broken);
}

static void normals_stay_square_to_a_scaled_surface(void **state) {
    brz_world *world = *state;
    static const brz_vec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    brz_mesh mesh;
    assert_ok(world, brz_mesh_create_hull(world, corners, 4, 0, &mesh));
    brz_fracture_def def = pattern_def(BRZ_PATTERN_VORONOI, 4);
    def.scale = (brz_vec3){-0.5F, 1, 3};
    Broken broken = break_mesh(world, mesh, &def);
    for (uint32_t i = 0; i < broken.count; i++) {
        const brz_mesh_view *view = &broken.views[i];
        for (const uint32_t *at = view->indices; at < view->indices + view->index_count; at += 3) {
            Vec3 a = vertex_of(&broken, i, at[0]);
            Vec3 face = v3_cross(v3_sub(vertex_of(&broken, i, at[1]), a),
                                 v3_sub(vertex_of(&broken, i, at[2]), a));
            assert_near_vector(v3_widen(view->normals[at[1]]), v3_normalize(face), 1e-3);
        }
    }
    free_broken(&broken);
}

static void cut_faces_are_mapped_at_their_true_size_times_the_scale(void **state) {
    brz_world *world = *state;
    brz_fracture_def def = pattern_def(BRZ_PATTERN_VORONOI, 10);
    def.mapping_scale = 2.5F;
    Broken broken = break_mesh(world, shape_box(world, 3, 2, 1), &def);
    for (uint32_t i = 0; i < broken.count; i++) {
        const brz_mesh_view *view = &broken.views[i];
        brz_mesh_range cut = range_with(view, 1);
        assert_true(cut.index_count > 0);
        for (uint32_t k = 0; k < cut.index_count; k++) {
            uint32_t a = view->indices[cut.first_index + k];
            uint32_t b = view->indices[cut.first_index + k - k % 3 + (k + 1) % 3];
            Vec3 step = v3(view->uvs[2 * a] - view->uvs[2 * b],
                           view->uvs[2 * a + 1] - view->uvs[2 * b + 1], 0);
            assert_near(v3_length(step),
                        2.5 * v3_distance(vertex_of(&broken, i, a), vertex_of(&broken, i, b)),
                        1e-5);
        }
    }
    free_broken(&broken);
}

static void cut_faces_take_the_inner_material_or_that_of_their_shell(void **state) {
    brz_world *world = *state;
    static const brz_vec3 lows[] = {{0, 0, 0}, {2, 0, 0}}, highs[] = {{1, 1, 1}, {3, 1, 1}};
    brz_mesh mesh = shape_boxes(world, lows, highs, 2);
    brz_plane plane = {{0, 0.5, 0}, {0, 1, 0}};
    for (uint32_t choice = 0; choice < 4; choice++) {
        brz_fracture_def def = slices_def(&plane, 1);
        def.inner_material = choice & 1 ? 20 : BRZ_MATERIAL_KEEP;
        def.outer_material = choice & 2 ? 30 : BRZ_MATERIAL_KEEP;
        Broken broken = break_mesh(world, mesh, &def);
        assert_int_equal(broken.count, 4);
        for (uint32_t i = 0; i < 4; i++) {
            uint32_t outer = choice & 2 ? 30 : broken.pieces[i].origin.x > 2;
            assert_int_equal(broken.views[i].range_count, 2);
            assert_int_equal(range_with(&broken.views[i], 0).material, outer);
            assert_int_equal(range_with(&broken.views[i], 1).material, choice & 1 ? 20 : outer);
        }
        free_broken(&broken);
    }
}

static void slices_may_go_without_cut_faces(void **state) {
    brz_world *world = *state;
    brz_plane plane = {{0, 0.25, 0}, {0, 1, 0}};
    brz_fracture_def def = slices_def(&plane, 1);
    def.cut_faces = 0;
    def.colliders = 1;
    Broken broken = break_mesh(world, shape_box(world, 0.5F, 0.5F, 0.5F), &def);
    assert_int_equal(broken.count, 2);
    SolidCheck lower = check_solid(&broken.views[0]), upper = check_solid(&broken.views[1]);
    assert_true(lower.open_edges > 0 && upper.open_edges > 0);
    assert_near(lower.area, 4, 1e-6);
    assert_near(upper.area, 2, 1e-6);
    assert_near(broken.pieces[0].volume, 0.75, 1e-6);
    assert_int_equal(broken.pieces[0].hull_count, 1);
    assert_near(broken.bonds[0].area, 1, 1e-6);
    free_broken(&broken);
}

static void removing_collinear_vertices_leaves_plain_boxes(void **state) {
    brz_world *world = *state;
    brz_mesh box = shape_box(world, 0.6F, 0.4F, 0.2F);
    brz_fracture_def def = pattern_def(BRZ_PATTERN_VOXELS, 1);
    def.cell_size = 0.4F;
    for (def.chunks = 0; def.chunks <= 1; def.chunks++) {
        uint32_t triangles[2];
        for (def.remove_collinear = 0; def.remove_collinear <= 1; def.remove_collinear++) {
            Broken broken = break_mesh(world, box, &def);
            assert_sound(&broken, 1.2 * 0.8 * 0.4);
            triangles[def.remove_collinear] = triangles_in(&broken);
            free_broken(&broken);
        }
        assert_int_equal(triangles[1], def.chunks ? 12 : 6 * 12);
        assert_true(triangles[0] > triangles[1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(outer_normals_and_uvs_are_kept),
        world_test(a_textured_bowl_keeps_its_normals_and_uvs),
        world_test(colours_are_blended_and_cut_faces_are_white),
        world_test(normals_stay_square_to_a_scaled_surface),
        world_test(cut_faces_are_mapped_at_their_true_size_times_the_scale),
        world_test(cut_faces_take_the_inner_material_or_that_of_their_shell),
        world_test(slices_may_go_without_cut_faces),
        world_test(removing_collinear_vertices_leaves_plain_boxes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
