/* Where a point or a triangle is, relative to the surface that is being hollowed. */
#include "geometry/hollow/cavity.h"

bool brz_walls_enclose(const Walls *walls, Vec3 point) {
    int winding = 0;
    BoxQuery query = upward_query(&walls->tree, point, walls->bounds.high.z, 0);
    for (uint32_t t; box_query_next(&query, &t);) {
        Triangle triangle = triangle_from(walls->points, &walls->triangles[3 * t], point);
        winding += brz_upward_crossing(&triangle);
    }
    return winding > 0;
}

bool brz_find_nearest_wall(const Walls *walls, Vec3 point, double reach, Vec3 *nearest) {
    bool is_found = false;
    BoxQuery query = box_query(&walls->tree, box_expand((Box){point, point}, reach));
    for (uint32_t t; box_query_next(&query, &t);) {
        Triangle triangle = triangle_from(walls->points, &walls->triangles[3 * t], point);
        Vec3 way = brz_nearest_to_origin(&triangle);
        if (v3_dot(way, way) < reach * reach) {
            reach = v3_length(way);
            query.box = box_expand((Box){point, point}, reach);
            *nearest = v3_add(point, way);
            is_found = true;
        }
    }
    return is_found;
}

bool brz_clears_walls(const Walls *walls, const brz_vec3 *points, const uint32_t corners[3]) {
    Box box = bounds_of_triangle(points, corners);
    Triangle own = triangle_from(points, corners, box.low);
    double margin = walls->thickness / 2;
    BoxQuery query = box_query(&walls->tree, box_expand(box, margin));
    for (uint32_t t; box_query_next(&query, &t);) {
        Triangle wall = triangle_from(walls->points, &walls->triangles[3 * t], box.low);
        if (brz_triangles_touch(&own, &wall, margin)) {
            return false;
        }
    }
    return true;
}
