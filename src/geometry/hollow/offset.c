/* Moves each point to where it is one thickness behind all its faces, then checks the result. */
#include "geometry/hollow/cavity.h"
#include "geometry/mitre.h"

/* A wall may be this many times too thick, where its corners could not suit all their faces. */
#define THICKEST 1.6

static brz_vec3 *offset_points(const Walls *walls) {
    Mitre *mitres = SCRATCH_ZEROED(walls->arena, Mitre, walls->point_count);
    for (uint32_t corner = 0; corner < 3 * walls->triangle_count; corner++) {
        const uint32_t *triangles = walls->triangles;
        brz_add_to_mitre(&mitres[triangles[corner]], v3_widen(walls->points[triangles[corner]]),
                         v3_widen(walls->points[triangles[edge_after(corner)]]),
                         v3_widen(walls->points[triangles[edge_before(corner)]]),
                         v3_normalize(indexed_normal(walls->points, &triangles[corner / 3 * 3])));
    }
    brz_vec3 *points = SCRATCH(walls->arena, brz_vec3, walls->point_count);
    for (uint32_t i = 0; i < walls->point_count; i++) {
        const Mat3 *normals = &mitres[i].normals;
        Vec3 step = brz_solve_mitre(&mitres[i]);
        /* The solver's damping leaves the step a little short. */
        double weight = normals->rows[0].x + normals->rows[1].y + normals->rows[2].z;
        double depth = weight > 0 ? -v3_dot(step, mitres[i].sum) / weight : 0;
        points[i] = v3_narrow(v3_add_scaled(v3_widen(walls->points[i]), step,
                                            depth > 0 ? walls->thickness / depth : 0));
    }
    return points;
}

static bool follows_its_face(const Walls *walls, const brz_vec3 *points, const uint32_t *corners) {
    Vec3 normal = v3_normalize(indexed_normal(walls->points, corners));
    for (int k = 0; k < 3; k++) {
        Vec3 step = v3_sub(v3_widen(walls->points[corners[k]]), v3_widen(points[corners[k]]));
        if (v3_dot(normal, step) > THICKEST * walls->thickness) {
            return false;
        }
    }
    return v3_dot(indexed_normal(points, corners), normal) >= 0 &&
           brz_clears_walls(walls, points, corners);
}

static bool crosses_itself(const Walls *walls, const brz_vec3 *points) {
    const uint32_t *triangles = walls->triangles;
    BoxTree tree = brz_build_triangle_tree(walls->arena, points, triangles, walls->triangle_count);
    double margin = 4 * float_spacing_in(walls->bounds);
    for (uint32_t t = 0; t < walls->triangle_count; t++) {
        Box box = bounds_of_triangle(points, &triangles[3 * t]);
        Triangle own = triangle_from(points, &triangles[3 * t], box.low);
        BoxQuery query = box_query(&tree, box);
        for (uint32_t near; box_query_next(&query, &near);) {
            Triangle other = triangle_from(points, &triangles[3 * near], box.low);
            if (near > t && brz_triangles_cross(&own, &other, margin)) {
                return true;
            }
        }
    }
    return false;
}

Cavity brz_offset_cavity(const Walls *walls) {
    brz_vec3 *points = offset_points(walls);
    uint32_t count = 3 * walls->triangle_count;
    bool is_sound = brz_walls_enclose(walls, v3_widen(points[0]));
    for (uint32_t corner = 0; corner < count && is_sound; corner += 3) {
        is_sound = follows_its_face(walls, points, &walls->triangles[corner]);
    }
    if (!is_sound || crosses_itself(walls, points)) {
        return (Cavity){0};
    }
    return (Cavity){{points, walls->point_count, walls->point_count},
                    {walls->triangles, count, count}};
}
