#include "fixtures.h"

#include "geometry/triangles.h"
#include "support/check.h"

int open_world(void **state) {
    *state = new_bare_world(NULL);
    return 0;
}

int close_world(void **state) {
    brz_world_destroy(*state);
    return 0;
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
