#include "support/solid_check.h"

#include "base/vector.h"

#include <stdlib.h>

typedef struct Edge {
    float ends[6]; /* the lower end first */
    int direction;
    uint32_t triangle;
} Edge;

static int compare_floats(const float *a, const float *b, int count) {
    for (int i = 0; i < count; i++) {
        if (a[i] != b[i]) {
            return a[i] < b[i] ? -1 : 1;
        }
    }
    return 0;
}

static int compare_edges(const void *a, const void *b) {
    return compare_floats(((const Edge *)a)->ends, ((const Edge *)b)->ends, 6);
}

static Vec3 corner_of(const brz_mesh_view *view, uint32_t triangle, uint32_t k) {
    return v3_widen(view->positions[view->indices[3 * triangle + k]]);
}

static Vec3 normal_of(const brz_mesh_view *view, uint32_t triangle) {
    Vec3 a = corner_of(view, triangle, 0);
    return v3_cross(v3_sub(corner_of(view, triangle, 1), a),
                    v3_sub(corner_of(view, triangle, 2), a));
}

static uint32_t list_edges(const brz_mesh_view *view, Edge *edges) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < view->index_count; i++) {
        brz_vec3 a = view->positions[view->indices[i]];
        brz_vec3 b = view->positions[view->indices[i % 3 == 2 ? i - 2 : i + 1]];
        Edge ahead = {{a.x, a.y, a.z, b.x, b.y, b.z}, 1, i / 3};
        Edge back = {{b.x, b.y, b.z, a.x, a.y, a.z}, -1, i / 3};
        int order = compare_floats(ahead.ends, back.ends, 3);
        if (order != 0) {
            edges[count++] = order < 0 ? ahead : back;
        }
    }
    qsort(edges, count, sizeof *edges, compare_edges);
    return count;
}

static void check_edges(const brz_mesh_view *view, SolidCheck *check) {
    Edge *edges = malloc((view->index_count + 1) * sizeof *edges);
    bool *folded = calloc(view->index_count / 3 + 1, sizeof *folded);
    if (!edges || !folded) {
        abort();
    }
    uint32_t count = list_edges(view, edges);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        int balance = 0;
        for (; end < count && compare_edges(&edges[first], &edges[end]) == 0; end++) {
            balance += edges[end].direction;
        }
        check->open_edges += (uint32_t)abs(balance);
        if (end - first == 2 && balance == 0) {
            Vec3 m = normal_of(view, edges[first].triangle);
            Vec3 n = normal_of(view, edges[first + 1].triangle);
            uint32_t lesser = edges[first + (v3_length(n) < v3_length(m))].triangle;
            if (v3_dot(m, n) < -0.9999999 * v3_length(m) * v3_length(n) && !folded[lesser]) {
                folded[lesser] = true;
                check->folded_area += smaller(v3_length(m), v3_length(n)) / 2;
            }
        }
    }
    free(edges);
    free(folded);
}

static double range_area(const brz_mesh_view *view, brz_mesh_range range) {
    double area = 0;
    for (uint32_t i = 0; i < range.index_count; i += 3) {
        area += v3_length(normal_of(view, (range.first_index + i) / 3)) / 2;
    }
    return area;
}

brz_mesh_view view_of(brz_world *world, brz_mesh mesh) {
    brz_mesh_view view;
    if (brz_mesh_get_view(world, mesh, &view) != BRZ_OK) {
        abort();
    }
    return view;
}

SolidCheck check_solid(const brz_mesh_view *view) {
    SolidCheck check = {0};
    check_edges(view, &check);
    Vec3 origin = corner_of(view, 0, 0);
    Vec3 moment = v3(0, 0, 0);
    for (uint32_t t = 0; t < view->index_count / 3; t++) {
        double volume = v3_dot(v3_sub(corner_of(view, t, 0), origin), normal_of(view, t)) / 6;
        for (uint32_t k = 0; k < 3; k++) {
            moment = v3_add_scaled(moment, v3_sub(corner_of(view, t, k), origin), volume / 4);
        }
        check.volume += volume;
    }
    check.centre = v3_add_scaled(origin, moment, check.volume != 0 ? 1 / check.volume : 0);
    for (uint32_t r = 0; r < view->range_count; r++) {
        double area = range_area(view, view->ranges[r]);
        check.area += area;
        check.cut_area += view->ranges[r].is_cut ? area : 0;
    }
    return check;
}

bool is_sound_solid(const SolidCheck *check) {
    return check->open_edges == 0 && check->volume > 0 && check->folded_area <= 1e-5 * check->area;
}

double material_area(const brz_mesh_view *view, uint32_t material) {
    double area = 0;
    for (uint32_t r = 0; r < view->range_count; r++) {
        if (view->ranges[r].material == material && !view->ranges[r].is_cut) {
            area += range_area(view, view->ranges[r]);
        }
    }
    return area;
}

int winding_number(const brz_mesh_view *view, brz_dvec3 point) {
    double half_angles = 0;
    for (uint32_t t = 0; t < view->index_count / 3; t++) {
        Vec3 a = v3_normalize(v3_sub(corner_of(view, t, 0), point));
        Vec3 b = v3_normalize(v3_sub(corner_of(view, t, 1), point));
        Vec3 c = v3_normalize(v3_sub(corner_of(view, t, 2), point));
        half_angles +=
            atan2(v3_dot(a, v3_cross(b, c)), 1 + v3_dot(a, b) + v3_dot(b, c) + v3_dot(c, a));
    }
    return (int)lround(half_angles / (2 * PI));
}
