#include "fracture/rough/relief.h"

const brz_vec3 *brz_shade_face(Arena *arena, const ReliefFace *face, const Vec3 *places,
                               Vec3 flat) {
    brz_vec3 *normals = SCRATCH(arena, brz_vec3, face->point_count);
    ArenaMark mark = arena_mark(arena);
    Vec3 *sums = SCRATCH_ZEROED(arena, Vec3, face->point_count);
    double area = 0;
    for (size_t t = 0; t < face->triangle_count; t++) {
        const uint32_t *corners = &face->triangles[3 * t];
        Vec3 normal =
            area_normal(places[face->points[corners[0]]], places[face->points[corners[1]]],
                        places[face->points[corners[2]]]);
        area += fabs(v3_dot(normal, flat));
        for (int k = 0; k < 3; k++) {
            sums[corners[k]] = v3_add(sums[corners[k]], normal);
        }
    }
    for (uint32_t i = 0; i < face->point_count; i++) {
        bool has_area = fabs(v3_dot(sums[i], flat)) > 1e-9 * area;
        normals[i] = v3_narrow(has_area ? v3_normalize(sums[i]) : flat);
    }
    brz_arena_rewind(arena, mark);
    return normals;
}
