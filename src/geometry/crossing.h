/* Tests between triangles, rays and points. */
#ifndef BRZ_GEOMETRY_CROSSING_H
#define BRZ_GEOMETRY_CROSSING_H

#include "geometry/box_tree.h"

typedef struct Triangle {
    Vec3 corners[3];
} Triangle;

static inline Triangle triangle_from(const brz_vec3 *points, const uint32_t *corners, Vec3 origin) {
    Triangle triangle;
    for (int k = 0; k < 3; k++) {
        triangle.corners[k] = v3_sub(v3_widen(points[corners[k]]), origin);
    }
    return triangle;
}

/* The items whose boxes are within `margin` of the ray from `point` along +z, up to `top`. */
static inline BoxQuery upward_query(const BoxTree *tree, Vec3 point, double top, double margin) {
    Box ray = {point, {point.x, point.y, top}};
    return box_query(tree, box_expand(ray, margin));
}

/* 1 if the ray from the origin along +z leaves a solid through the triangle, -1 if it enters, and
 * 0 if it misses. A ray through an edge or a corner meets just one of the triangles there. */
int brz_upward_crossing(const Triangle *triangle);

/* Where the segment from `a` to `b` passes through the triangle, as a share of its length; -1 if it
 * does not, or if one of its ends is within `margin` of the triangle's plane. */
double brz_segment_crossing(Vec3 a, Vec3 b, const Triangle *triangle, double margin);

Vec3 brz_nearest_to_origin(const Triangle *triangle);

/* Whether one passes through the other by more than `margin`. */
bool brz_triangles_cross(const Triangle *a, const Triangle *b, double margin);

/* Whether they are within about `margin` of each other. */
bool brz_triangles_touch(const Triangle *a, const Triangle *b, double margin);

#endif
