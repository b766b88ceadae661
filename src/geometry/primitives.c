#include "geometry/primitives.h"

#include "base/def.h"
#include "geometry/draft.h"
#include "geometry/hull.h"

enum { SEGMENTS = 32, QUARTER = SEGMENTS / 4 };

/* Written out, since cos() differs between C libraries. */
static const double quarter_cosines[QUARTER + 1] = {1,
                                                    0.9807852804032304,
                                                    0.9238795325112867,
                                                    0.8314696123025452,
                                                    0.7071067811865476,
                                                    0.5555702330196022,
                                                    0.3826834323650898,
                                                    0.1950903220161283,
                                                    0};

static double segment_cosine(int segment) {
    int at = (segment + SEGMENTS) % SEGMENTS;
    at = at > 2 * QUARTER ? SEGMENTS - at : at;
    return at > QUARTER ? -quarter_cosines[2 * QUARTER - at] : quarter_cosines[at];
}

static double segment_sine(int segment) {
    return segment_cosine(segment - QUARTER);
}

typedef struct PrimitiveJob {
    uint32_t material;
    Mesh **mesh;
    Vec3 half_extents;
    RoundShape shape;
    const brz_vec3 *points;
    uint32_t point_count;
} PrimitiveJob;

static brz_status run_box(Arena *arena, void *data) {
    const PrimitiveJob *job = data;
    Draft draft = {.arena = arena, .has_uvs = true};
    for (uint32_t face = 0; face < 6; face++) {
        Vec3 normal = v3_scale(v3_axis((int)face / 2), face % 2 ? -1 : 1);
        Vec3 up = v3_axis(face / 2 == 1 ? 2 : 1);
        Vec3 right = v3_cross(up, normal);
        for (int corner = 0; corner < 4; corner++) {
            int u = corner == 1 || corner == 2;
            int v = corner >= 2;
            Vec3 unit = v3_add_scaled(v3_add_scaled(normal, right, 2 * u - 1), up, 2 * v - 1);
            DraftVertex vertex = plain_vertex(v3_mul(unit, job->half_extents), normal);
            vertex.uv[0] = (float)u;
            vertex.uv[1] = (float)v;
            draft_add_vertex(&draft, vertex);
        }
        draft_add_triangle(&draft, 4 * face, 4 * face + 1, 4 * face + 2, job->material);
        draft_add_triangle(&draft, 4 * face, 4 * face + 2, 4 * face + 3, job->material);
    }
    return brz_finish_draft(&draft, NULL, job->mesh);
}

brz_status brz_make_box_mesh(Context *context, Vec3 half_extents, uint32_t material, Mesh **mesh) {
    TRY(brz_check_range(context, "half_extents.x", half_extents.x, TINY, HUGE_VALUE));
    TRY(brz_check_range(context, "half_extents.y", half_extents.y, TINY, HUGE_VALUE));
    TRY(brz_check_range(context, "half_extents.z", half_extents.z, TINY, HUGE_VALUE));
    PrimitiveJob job = {.material = material, .mesh = mesh, .half_extents = half_extents};
    return brz_arena_run(&context->scratch, run_box, &job);
}

/* A circle of the outline that is turned about the axis. */
typedef struct Ring {
    double radius, height;
    double outward, upward; /* its normal */
    bool is_flat;           /* part of a disc, which is mapped from above */
    bool joins_previous;
} Ring;

static Vec3 along_axis(double x, double height, double z, brz_axis axis) {
    return axis == BRZ_AXIS_X   ? v3(height, z, x)
           : axis == BRZ_AXIS_Y ? v3(x, height, z)
                                : v3(z, x, height);
}

static void add_ring(Draft *draft, const PrimitiveJob *job, Ring ring, double previous_radius) {
    RoundShape shape = job->shape;
    bool has_domes = shape.kind == ROUND_SPHERE || shape.kind == ROUND_CAPSULE;
    double full_height = shape.height + (has_domes ? 2 * shape.radius : 0);
    for (int i = 0; i <= SEGMENTS; i++) {
        double x = segment_sine(i);
        double z = segment_cosine(i);
        DraftVertex vertex =
            plain_vertex(along_axis(x * ring.radius, ring.height, z * ring.radius, shape.axis),
                         along_axis(x * ring.outward, ring.upward, z * ring.outward, shape.axis));
        double spread = ring.radius / shape.radius / 2;
        vertex.uv[0] = (float)(ring.is_flat ? 0.5 + x * spread : (double)i / SEGMENTS);
        vertex.uv[1] =
            (float)(0.5 + (ring.is_flat ? -z * spread * ring.upward : ring.height / full_height));
        uint32_t here = draft_add_vertex(draft, vertex);
        uint32_t below = here - (SEGMENTS + 1);
        if (i > 0 && ring.joins_previous && previous_radius > 0) {
            draft_add_triangle(draft, below - 1, below, here, job->material);
        }
        if (i > 0 && ring.joins_previous && ring.radius > 0) {
            draft_add_triangle(draft, below - 1, here, here - 1, job->material);
        }
    }
}

/* From the bottom up. Returns how many rings there are. */
static int outline_of(RoundShape shape, Ring *rings) {
    double radius = shape.radius;
    double half = shape.height / 2;
    int count = 0;
    if (shape.kind == ROUND_SPHERE || shape.kind == ROUND_CAPSULE) {
        for (int top = 0; top < 2; top++) {
            for (int i = top && half == 0; i <= QUARTER; i++) {
                double out = segment_sine(top * QUARTER + i);
                double up = -segment_cosine(top * QUARTER + i);
                double height = radius * up + (top ? half : -half);
                rings[count] = (Ring){radius * out, height, out, up, false, count > 0};
                count++;
            }
        }
        return count;
    }
    double top_radius = shape.kind == ROUND_CONE ? 0 : radius;
    Vec3 side = v3_normalize(v3(shape.height, radius - top_radius, 0));
    rings[count++] = (Ring){0, -half, 0, -1, true, false};
    rings[count++] = (Ring){radius, -half, 0, -1, true, true};
    rings[count++] = (Ring){radius, -half, side.x, side.y, false, false};
    rings[count++] = (Ring){top_radius, half, side.x, side.y, false, true};
    if (shape.kind == ROUND_CYLINDER) {
        rings[count++] = (Ring){radius, half, 0, 1, true, false};
        rings[count++] = (Ring){0, half, 0, 1, true, true};
    }
    return count;
}

static brz_status run_round(Arena *arena, void *data) {
    const PrimitiveJob *job = data;
    Draft draft = {.arena = arena, .has_uvs = true};
    Ring rings[2 * QUARTER + 2];
    int count = outline_of(job->shape, rings);
    for (int i = 0; i < count; i++) {
        add_ring(&draft, job, rings[i], i > 0 ? rings[i - 1].radius : 0);
    }
    return brz_finish_draft(&draft, NULL, job->mesh);
}

brz_status brz_make_round_mesh(Context *context, RoundShape shape, uint32_t material, Mesh **mesh) {
    bool needs_height = shape.kind == ROUND_CYLINDER || shape.kind == ROUND_CONE;
    TRY(brz_check_range(context, "radius", shape.radius, TINY, HUGE_VALUE));
    TRY(brz_check_range(context, "height", shape.height, needs_height ? TINY : 0, HUGE_VALUE));
    TRY(brz_check_range(context, "axis", shape.axis, BRZ_AXIS_X, BRZ_AXIS_Z));
    PrimitiveJob job = {.material = material, .mesh = mesh, .shape = shape};
    return brz_arena_run(&context->scratch, run_round, &job);
}

static brz_status run_hull(Arena *arena, void *data) {
    const PrimitiveJob *job = data;
    HullMesh hull;
    if (!brz_quickhull(arena, job->points, job->point_count, UINT32_MAX, &hull)) {
        return FAIL(arena->context, BRZ_ERROR_MESH, "the points lie in one plane");
    }
    Draft draft = {.arena = arena, .has_uvs = true};
    Vec3 origin = v3_widen(hull.points[0]);
    for (uint32_t i = 0; i < 3 * hull.triangle_count; i += 3) {
        Vec3 normal = v3_normalize(indexed_normal(hull.points, &hull.triangles[i]));
        for (uint32_t k = 0; k < 3; k++) {
            Vec3 position = v3_widen(hull.points[hull.triangles[i + k]]);
            draft_add_vertex(&draft, brz_flat_vertex(position, normal, origin));
        }
        draft_add_triangle(&draft, i, i + 1, i + 2, job->material);
    }
    brz_draft_fill_normals(&draft);
    return brz_finish_draft(&draft, NULL, job->mesh);
}

brz_status brz_make_hull_mesh(Context *context, const brz_vec3 *points, uint32_t count,
                              uint32_t material, Mesh **mesh) {
    REQUIRE(context, points);
    TRY(brz_check_range(context, "count", count, 4, MESH_MAX_TRIANGLES / 2.0));
    for (uint32_t i = 0; i < count; i++) {
        if (brz_check_vector(context, "", v3_widen(points[i])) != BRZ_OK) {
            return FAIL(context, BRZ_ERROR_MESH, "points[%u]%s", i, context->error.message);
        }
    }
    PrimitiveJob job = {.material = material, .mesh = mesh, .points = points, .point_count = count};
    return brz_arena_run(&context->scratch, run_hull, &job);
}
