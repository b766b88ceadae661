#include "geometry/collider.h"

#include "geometry/triangles.h"

#include <string.h>

static size_t corner_count_of(const Hull *hull) {
    return hull->face_starts[hull->face_count];
}

static void *append_bytes(char **next, const void *bytes, size_t size) {
    void *copy = memcpy(*next, bytes, size);
    *next += size;
    return copy;
}

brz_status brz_collider_from_hulls(Context *context, const Hull *hulls, uint32_t count,
                                   Collider **collider) {
    size_t size = sizeof(Collider) + count * sizeof(Hull);
    for (uint32_t i = 0; i < count; i++) {
        size += hulls[i].vertex_count * sizeof(brz_vec3) + hulls[i].face_count * sizeof(HullFace) +
                hulls[i].face_count + 1 + corner_count_of(&hulls[i]);
    }
    Collider *made = brz_allocate(context, 1, size);
    if (!made) {
        return BRZ_ERROR_MEMORY;
    }
    *made = (Collider){(Hull *)(made + 1), count, 1};
    char *next = (char *)(made->hulls + count);
    for (uint32_t i = 0; i < count; i++) {
        Hull *hull = &made->hulls[i];
        *hull = hulls[i];
        hull->vertices = append_bytes(&next, hull->vertices, hull->vertex_count * sizeof(brz_vec3));
        hull->faces = append_bytes(&next, hull->faces, hull->face_count * sizeof(HullFace));
    }
    for (uint32_t i = 0; i < count; i++) {
        Hull *hull = &made->hulls[i];
        hull->face_starts = append_bytes(&next, hull->face_starts, hull->face_count + 1);
        hull->corners = append_bytes(&next, hull->corners, corner_count_of(hull));
    }
    *collider = made;
    return BRZ_OK;
}

typedef struct PointsJob {
    const brz_vec3 *points;
    uint32_t count;
    Collider **collider;
} PointsJob;

static brz_status run_points(Arena *arena, void *data) {
    const PointsJob *job = data;
    Hull hull = brz_hull_of_points(arena, job->points, job->count);
    return brz_collider_from_hulls(arena->context, &hull, 1, job->collider);
}

brz_status brz_collider_from_points(Context *context, const brz_vec3 *points, uint32_t count,
                                    Collider **collider) {
    if (count == 0) {
        return FAIL(context, BRZ_ERROR_MESH, "a hull needs at least one point");
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!v3_is_finite(v3_widen(points[i]))) {
            return FAIL(context, BRZ_ERROR_MESH, "point %u of a hull is NaN or infinite", i);
        }
    }
    PointsJob job = {points, count, collider};
    return brz_arena_run(&context->scratch, run_points, &job);
}

/* `hull` is a fresh copy, whose arrays nothing else has seen. */
static void transform_hull(const Hull *hull, Pose pose, Vec3 scale) {
    brz_vec3 *vertices = (brz_vec3 *)hull->vertices;
    HullFace *faces = (HullFace *)hull->faces;
    uint8_t *corners = (uint8_t *)hull->corners;
    for (uint32_t i = 0; i < hull->vertex_count; i++) {
        vertices[i] = v3_narrow(pose_apply(pose, v3_mul(v3_widen(vertices[i]), scale)));
    }
    Vec3 normal_scale = v3(1 / scale.x, 1 / scale.y, 1 / scale.z);
    bool mirrored = scale.x * scale.y * scale.z < 0;
    for (uint32_t f = 0; f < hull->face_count; f++) {
        Vec3 stretched = v3_mul(v3_widen(faces[f].normal), normal_scale);
        Vec3 normal = quat_rotate(pose.rotation, v3_normalize(stretched));
        double offset = faces[f].offset / v3_length(stretched) + v3_dot(normal, pose.position);
        faces[f] = (HullFace){v3_narrow(normal), (float)offset};
        for (int a = hull->face_starts[f], b = hull->face_starts[f + 1] - 1; mirrored && a < b;
             a++, b--) {
            uint8_t corner = corners[a];
            corners[a] = corners[b];
            corners[b] = corner;
        }
    }
}

brz_status brz_transform_collider(Context *context, const Collider *collider, Pose pose, Vec3 scale,
                                  Collider **moved) {
    TRY(brz_collider_from_hulls(context, collider->hulls, collider->hull_count, moved));
    for (uint32_t i = 0; i < collider->hull_count; i++) {
        transform_hull(&(*moved)->hulls[i], pose, scale);
    }
    return BRZ_OK;
}

Box brz_collider_bounds(const Collider *collider) {
    Box bounds = box_empty();
    for (uint32_t i = 0; i < collider->hull_count; i++) {
        const Hull *hull = &collider->hulls[i];
        bounds = box_union(bounds, bounds_of_points(hull->vertices, hull->vertex_count));
    }
    return bounds;
}

void brz_release_collider(Context *context, Collider *collider) {
    if (collider && --collider->references == 0) {
        brz_free(context, collider);
    }
}
