#include "fixtures.h"

#include "geometry/triangles.h"
#include "support/check.h"

#include <stdlib.h>

int open_world(void **state) {
    *state = new_bare_world(NULL);
    return 0;
}

int close_world(void **state) {
    brz_world_destroy(*state);
    return 0;
}

uint64_t seed_count(uint64_t usual) {
    const char *effort = getenv("BRZ_TEST_EFFORT");
    return usual * (effort ? strtoull(effort, NULL, 10) : 1);
}

Pose random_pose(Random *random, double distance) {
    Vec3 axis = random_direction(random);
    Quat turn = {axis.x, axis.y, axis.z, random_between(random, -2, 2)};
    return (Pose){v3_scale(random_direction(random), distance), quat_normalize(turn)};
}

Mesh *mesh_of(brz_world *world, brz_mesh mesh) {
    Mesh *found = brz_resolve_mesh(context_of(world), mesh, "mesh");
    assert_non_null(found);
    return found;
}

Solid *solid_of(brz_world *world, brz_mesh mesh) {
    Solid *solid = NULL;
    assert_ok(world, brz_make_solid(context_of(world), mesh_of(world, mesh), &solid));
    return solid;
}

brz_mesh placed(brz_world *world, brz_mesh mesh, Pose pose, float scale) {
    brz_pose narrow = pose_narrow(pose);
    brz_vec3 scales = {scale, scale, scale};
    brz_mesh moved = {0};
    assert_ok(world, brz_mesh_merge(world, &mesh, &narrow, &scales, 1, &moved));
    return moved;
}

brz_mesh_report checked_report(brz_world *world, brz_mesh mesh) {
    brz_mesh_report report;
    assert_ok(world, brz_mesh_get_report(world, mesh, &report));
    const Solid *solid = solid_of(world, mesh);
    const Mesh *surface = solid->surface;
    assert_int_equal(surface->index_count, 3 * solid->triangle_count);
    for (uint32_t edge = 0; edge < 3 * solid->triangle_count; edge++) {
        uint32_t twin = solid->twins[edge];
        uint32_t vertex = surface->indices[edge];
        assert_true(twin < 3 * solid->triangle_count && solid->twins[twin] == edge);
        assert_true(solid->triangles[edge] == solid->triangles[edge_after(twin)]);
        assert_true(solid->triangles[edge] != solid->triangles[twin]);
        assert_true(solid->triangle_parts[edge / 3] == solid->triangle_parts[twin / 3]);
        assert_true(solid->part_groups[solid->triangle_parts[edge / 3]] < solid->group_count);
        assert_near_vector(v3_widen(surface->positions[vertex]),
                           v3_widen(solid->points[solid->triangles[edge]]), 0);
        assert_near(v3_length(v3_widen(surface->normals[vertex])), 1, 1e-5);
    }
    return report;
}

static double height_above(HullFace face, Vec3 point) {
    return v3_dot(v3_widen(face.normal), point) - face.offset;
}

double hull_distance(const Hull *hull, Vec3 point) {
    double distance = -INFINITY;
    for (uint32_t f = 0; f < hull->face_count; f++) {
        distance = larger(distance, height_above(hull->faces[f], point));
    }
    return distance;
}

void assert_valid_hull(const Hull *hull) {
    assert_in_range(hull->vertex_count, 4, HULL_MAX_VERTICES);
    assert_in_range(hull->face_count, 4, HULL_MAX_FACES);
    Box bounds = bounds_of_points(hull->vertices, hull->vertex_count);
    double slack = 1e-3 * v3_length(box_extent(bounds)) + 32 * float_spacing_in(bounds);
    uint8_t uses[HULL_MAX_VERTICES][HULL_MAX_VERTICES] = {{0}};
    for (uint32_t f = 0; f < hull->face_count; f++) {
        uint32_t first = hull->face_starts[f];
        uint32_t end = hull->face_starts[f + 1];
        assert_true(end >= first + 3);
        assert_near(v3_length(v3_widen(hull->faces[f].normal)), 1, 1e-6);
        for (uint32_t i = first; i < end; i++) {
            uses[hull->corners[i]][hull->corners[i + 1 < end ? i + 1 : first]]++;
            Vec3 corner = v3_widen(hull->vertices[hull->corners[i]]);
            assert_near(height_above(hull->faces[f], corner), 0, slack);
        }
    }
    for (uint32_t a = 0; a < hull->vertex_count; a++) {
        assert_near(hull_distance(hull, v3_widen(hull->vertices[a])), 0, slack);
        for (uint32_t b = 0; b < hull->vertex_count; b++) {
            assert_true(uses[a][b] == uses[b][a] && uses[a][b] <= 1);
        }
    }
    assert_true(brz_mass_of_hull(hull).mass > 0);
}
