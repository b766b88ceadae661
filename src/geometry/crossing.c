#include "geometry/crossing.h"

#include "geometry/triangles.h"

static double turn_about_origin(Vec3 a, Vec3 b) {
    return a.x * b.y - a.y * b.x;
}

/* A tie goes as if the origin were moved a little along x, and much less along y. */
static int side_of(double turn, Vec3 a, Vec3 b) {
    double value = turn != 0 ? turn : a.y != b.y ? a.y - b.y : b.x - a.x;
    return (value > 0) - (value < 0);
}

int brz_upward_crossing(const Triangle *triangle) {
    Vec3 a = triangle->corners[0];
    Vec3 b = triangle->corners[1];
    Vec3 c = triangle->corners[2];
    Vec3 weights = v3(turn_about_origin(b, c), turn_about_origin(c, a), turn_about_origin(a, b));
    int side = side_of(weights.x, b, c);
    if (side != side_of(weights.y, c, a) || side != side_of(weights.z, a, b)) {
        return 0;
    }
    return side * v3_dot(weights, v3(a.z, b.z, c.z)) > 0 ? side : 0;
}

static Vec3 normal_of(const Triangle *triangle) {
    return area_normal(triangle->corners[0], triangle->corners[1], triangle->corners[2]);
}

static Vec3 edge_of(const Triangle *triangle, int k) {
    return v3_sub(triangle->corners[(k + 1) % 3], triangle->corners[k]);
}

double brz_segment_crossing(Vec3 a, Vec3 b, const Triangle *triangle, double margin) {
    Vec3 normal = v3_normalize(normal_of(triangle));
    double from = v3_dot(normal, v3_sub(a, triangle->corners[0]));
    double to = v3_dot(normal, v3_sub(b, triangle->corners[0]));
    if (smaller(from, to) >= -margin || larger(from, to) <= margin) {
        return -1;
    }
    double share = from / (from - to);
    Vec3 point = v3_lerp(a, b, share);
    for (int k = 0; k < 3; k++) {
        Vec3 inward = v3_cross(normal, edge_of(triangle, k));
        if (v3_dot(inward, v3_sub(point, triangle->corners[k])) < margin * v3_length(inward)) {
            return -1;
        }
    }
    return share;
}

Vec3 brz_nearest_to_origin(const Triangle *triangle) {
    const Vec3 *corners = triangle->corners;
    Vec3 normal = area_normal(corners[0], corners[1], corners[2]), nearest = corners[0];
    bool is_over = v3_dot(normal, normal) > 0;
    for (int k = 0; k < 3; k++) {
        Vec3 start = corners[k], edge = v3_sub(corners[(k + 1) % 3], start);
        double squared = v3_dot(edge, edge);
        double share = squared > 0 ? clamp(-v3_dot(start, edge) / squared, 0, 1) : 0;
        Vec3 point = v3_add_scaled(start, edge, share);
        nearest = v3_dot(point, point) < v3_dot(nearest, nearest) ? point : nearest;
        is_over = is_over && v3_dot(v3_cross(start, edge), normal) >= 0;
    }
    return is_over ? v3_scale(normal, v3_dot(normal, corners[0]) / v3_dot(normal, normal))
                   : nearest;
}

bool brz_triangles_cross(const Triangle *a, const Triangle *b, double margin) {
    for (int k = 0; k < 3; k++) {
        if (brz_segment_crossing(a->corners[k], a->corners[(k + 1) % 3], b, margin) >= 0 ||
            brz_segment_crossing(b->corners[k], b->corners[(k + 1) % 3], a, margin) >= 0) {
            return true;
        }
    }
    return false;
}

static bool separates(Vec3 axis, const Triangle *a, const Triangle *b, double margin) {
    double low[2] = {INFINITY, INFINITY};
    double high[2] = {-INFINITY, -INFINITY};
    for (int i = 0; i < 6; i++) {
        double along = v3_dot(axis, i < 3 ? a->corners[i] : b->corners[i - 3]);
        low[i / 3] = smaller(low[i / 3], along);
        high[i / 3] = larger(high[i / 3], along);
    }
    double gap = larger(low[0] - high[1], low[1] - high[0]);
    return gap > 0 && gap * gap > margin * margin * v3_dot(axis, axis);
}

bool brz_triangles_touch(const Triangle *a, const Triangle *b, double margin) {
    Vec3 a_normal = normal_of(a);
    Vec3 b_normal = normal_of(b);
    if (separates(a_normal, a, b, margin) || separates(b_normal, a, b, margin)) {
        return false;
    }
    for (int i = 0; i < 3; i++) {
        if (separates(v3_cross(a_normal, edge_of(a, i)), a, b, margin) ||
            separates(v3_cross(b_normal, edge_of(b, i)), a, b, margin)) {
            return false;
        }
        for (int k = 0; k < 3; k++) {
            if (separates(v3_cross(edge_of(a, i), edge_of(b, k)), a, b, margin)) {
                return false;
            }
        }
    }
    return true;
}
