#include "fracture/collider_chunk.h"

typedef struct Clipper {
    Arena *arena;
    Plane plane;
    HullChunk result;
    Vec3 hub; /* of the new lid */
    bool has_hub;
} Clipper;

/* The part of a triangle behind the plane, with the corner that each of its own came from. */
typedef struct Remnant {
    Vec3 corners[4];
    int sources[4]; /* -1 for one on the plane */
    int count;
} Remnant;

/* Clips a triangle, and adds its share of the new lid. */
static Remnant clip_triangle(Clipper *clipper, const Triangle *triangle) {
    Remnant remnant = {.count = 0};
    Vec3 cut[2] = {{0, 0, 0}, {0, 0, 0}}; /* where the outline comes back, and where it leaves */
    bool is_cut = false;
    for (int k = 0; k < 3; k++) {
        Vec3 a = triangle->corners[k];
        Vec3 b = triangle->corners[(k + 1) % 3];
        double from = plane_distance(clipper->plane, a);
        double to = plane_distance(clipper->plane, b);
        if (from < 0) {
            remnant.corners[remnant.count] = a;
            remnant.sources[remnant.count++] = k;
        }
        if ((from < 0) != (to < 0)) {
            cut[from < 0] = remnant.corners[remnant.count] = v3_lerp(a, b, from / (from - to));
            remnant.sources[remnant.count++] = -1;
            is_cut = true;
        }
    }
    if (is_cut) {
        clipper->hub = clipper->has_hub ? clipper->hub : cut[0];
        clipper->has_hub = true;
        SCRATCH_PUSH(clipper->arena, &clipper->result.lids,
                     (Triangle){{clipper->hub, cut[0], cut[1]}});
    }
    return remnant;
}

static uint32_t add_point(Clipper *clipper, brz_vec3 point) {
    SCRATCH_PUSH(clipper->arena, &clipper->result.points, point);
    return clipper->result.points.count - 1;
}

static void clip_surface(Clipper *clipper, const HullChunk *chunk) {
    uint32_t *numbers = SCRATCH(clipper->arena, uint32_t, chunk->points.count);
    for (uint32_t i = 0; i < chunk->points.count; i++) {
        bool behind = plane_distance(clipper->plane, v3_widen(chunk->points.items[i])) < 0;
        numbers[i] = behind ? add_point(clipper, chunk->points.items[i]) : NO_INDEX;
    }
    IndexArray *kept = &clipper->result.corners;
    SCRATCH_RESERVE(clipper->arena, kept, 7 * (size_t)clipper->result.points.count);
    for (uint32_t i = 0; i < chunk->corners.count; i += 3) {
        const uint32_t *corners = &chunk->corners.items[i];
        uint32_t made[4] = {numbers[corners[0]], numbers[corners[1]], numbers[corners[2]]};
        int count = (made[0] != NO_INDEX) + (made[1] != NO_INDEX) + (made[2] != NO_INDEX);
        if (count == 1 || count == 2) {
            Triangle triangle = triangle_from(chunk->points.items, corners, v3(0, 0, 0));
            Remnant remnant = clip_triangle(clipper, &triangle);
            for (count = 0; count < remnant.count; count++) {
                made[count] = remnant.sources[count] >= 0
                                  ? numbers[corners[remnant.sources[count]]]
                                  : add_point(clipper, v3_narrow(remnant.corners[count]));
            }
        }
        for (int k = 2; k < count; k++) {
            SCRATCH_RESERVE(clipper->arena, kept, 3);
            ARRAY_APPEND(kept, made[0]);
            ARRAY_APPEND(kept, made[k - 1]);
            ARRAY_APPEND(kept, made[k]);
        }
    }
}

static bool encloses(const ClosedSurface *surface, Vec3 point) {
    if (surface->solid) {
        return brz_solid_contains(surface->solid, point);
    }
    return brz_winding_number(surface->points, surface->triangles, surface->triangle_count, point) >
           0;
}

/* Adds the point where the new plane meets two old ones, if it is in the chunk. */
static void add_inner_corner(Clipper *clipper, const ClosedSurface *solid, const HullChunk *chunk,
                             uint32_t first, uint32_t second) {
    Plane a = chunk->planes.items[first];
    Plane b = chunk->planes.items[second];
    Plane c = clipper->plane;
    double determinant = v3_dot(a.normal, v3_cross(b.normal, c.normal));
    if (fabs(determinant) < 1e-6) {
        return;
    }
    Vec3 point = v3_scale(v3_cross(b.normal, c.normal), a.offset / determinant);
    point = v3_add_scaled(point, v3_cross(c.normal, a.normal), b.offset / determinant);
    point = v3_add_scaled(point, v3_cross(a.normal, b.normal), c.offset / determinant);
    for (uint32_t i = 0; i < chunk->planes.count; i++) {
        if (i != first && i != second && plane_distance(chunk->planes.items[i], point) > 0) {
            return;
        }
    }
    if (encloses(solid, point)) {
        add_point(clipper, v3_narrow(point));
    }
}

HullChunk brz_clip_hull_chunk(Arena *arena, const ClosedSurface *solid, const HullChunk *chunk,
                              Plane plane) {
    Clipper clipper = {.arena = arena, .plane = plane};
    SCRATCH_RESERVE(arena, &clipper.result.points, chunk->points.count);
    clip_surface(&clipper, chunk);
    for (uint32_t i = 0; i < chunk->lids.count; i++) {
        Remnant lid = clip_triangle(&clipper, &chunk->lids.items[i]);
        for (int k = 2; k < lid.count; k++) {
            SCRATCH_PUSH(arena, &clipper.result.lids,
                         (Triangle){{lid.corners[0], lid.corners[k - 1], lid.corners[k]}});
        }
    }
    for (uint32_t i = 0; i < chunk->planes.count; i++) {
        for (uint32_t k = 0; k < i; k++) {
            add_inner_corner(&clipper, solid, chunk, k, i);
        }
        SCRATCH_PUSH(arena, &clipper.result.planes, chunk->planes.items[i]);
    }
    SCRATCH_PUSH(arena, &clipper.result.planes, plane);
    return clipper.result;
}

double brz_hull_chunk_volume(const HullChunk *chunk) {
    Vec3 origin = v3_widen(chunk->points.items[0]);
    double volume = 0;
    for (uint32_t i = 0; i < chunk->corners.count; i += 3) {
        Triangle t = triangle_from(chunk->points.items, &chunk->corners.items[i], origin);
        volume += v3_dot(t.corners[0], v3_cross(t.corners[1], t.corners[2]));
    }
    for (uint32_t i = 0; i < chunk->lids.count; i++) {
        const Vec3 *lid = chunk->lids.items[i].corners;
        volume += v3_dot(v3_sub(lid[0], origin), area_normal(lid[0], lid[1], lid[2]));
    }
    return volume / 6;
}
