/* Halves each triangle's longest edge until none is too long. Whether an edge is split, and where,
 * depends on its two ends alone, so triangles that meet along a seam still meet vertex to vertex.
 */
#include "vehicle/subdivide.h"

#include "geometry/extras.h"

#include "base/array.h"
#include "base/random.h"

#include <string.h>

typedef struct Midpoint {
    uint32_t a, b; /* a < b */
    uint32_t next; /* in its bucket: a vertex, or 0 */
} Midpoint;

typedef struct Subdivision {
    const Mesh *mesh;
    Vec3 scale;
    double longest;
    Mesh *fine;
    Arena *arena;
    ARRAY(brz_vec3) positions;
    ARRAY(Midpoint) midpoints; /* of the vertices after the mesh's own */
    ARRAY(uint32_t) indices;
    uint32_t *buckets;
    size_t bucket_count;
} Subdivision;

static Vec3 scaled_edge(const Subdivision *job, brz_vec3 a, brz_vec3 b) {
    return v3_mul(v3_sub(v3_widen(b), v3_widen(a)), job->scale);
}

/* Roughly how many triangles splitting adds. A sliver needs them along its length. */
static double estimate_added(const Subdivision *job) {
    const Mesh *mesh = job->mesh;
    double total = 0;
    for (uint32_t i = 0; i < mesh->index_count; i += 3) {
        const uint32_t *corners = &mesh->indices[i];
        Vec3 u = scaled_edge(job, mesh->positions[corners[0]], mesh->positions[corners[1]]);
        Vec3 v = scaled_edge(job, mesh->positions[corners[0]], mesh->positions[corners[2]]);
        double length =
            larger(larger(v3_length(u), v3_length(v)), v3_distance(u, v)) / job->longest;
        if (length > 1) {
            double area = v3_length(v3_cross(u, v)) / (job->longest * job->longest);
            total += larger(4 * area, 3 * length * sqrt(length));
        }
    }
    return total;
}

static uint32_t midpoint_of(Subdivision *job, uint32_t from, uint32_t to) {
    uint32_t a = from < to ? from : to;
    uint32_t b = from < to ? to : from;
    uint32_t *bucket = &job->buckets[scramble(((uint64_t)a << 32) | b) % job->bucket_count];
    for (uint32_t vertex = *bucket; vertex != 0;) {
        const Midpoint *midpoint = &job->midpoints.items[vertex - job->mesh->vertex_count];
        if (midpoint->a == a && midpoint->b == b) {
            return vertex;
        }
        vertex = midpoint->next;
    }
    Vec3 sum = v3_add(v3_widen(job->positions.items[a]), v3_widen(job->positions.items[b]));
    SCRATCH_PUSH(job->arena, &job->midpoints, (Midpoint){a, b, *bucket});
    *bucket = job->positions.count;
    SCRATCH_PUSH(job->arena, &job->positions, v3_narrow(v3_scale(sum, 0.5)));
    return *bucket;
}

static void split(Subdivision *job, uint32_t a, uint32_t b, uint32_t c) {
    uint32_t corners[3] = {a, b, c};
    double longest = job->longest * job->longest;
    int edge = -1;
    for (int k = 0; k < 3; k++) {
        const brz_vec3 *positions = job->positions.items;
        Vec3 along = scaled_edge(job, positions[corners[k]], positions[corners[(k + 1) % 3]]);
        if (v3_dot(along, along) > longest) {
            longest = v3_dot(along, along);
            edge = k;
        }
    }
    if (edge < 0) {
        SCRATCH_RESERVE(job->arena, &job->indices, 3);
        memcpy(job->indices.items + job->indices.count, corners, sizeof corners);
        job->indices.count += 3;
        return;
    }
    uint32_t middle = midpoint_of(job, corners[edge], corners[(edge + 1) % 3]);
    split(job, corners[edge], middle, corners[(edge + 2) % 3]);
    split(job, middle, corners[(edge + 1) % 3], corners[(edge + 2) % 3]);
}

static void blend_attributes(Mesh *fine, size_t vertex, size_t a, size_t b) {
    Vec3 normal = v3_add(v3_widen(fine->normals[a]), v3_widen(fine->normals[b]));
    fine->normals[vertex] =
        v3_length(normal) > 1e-6 ? v3_narrow(v3_normalize(normal)) : fine->normals[a];
    for (size_t k = 0; fine->uvs && k < 2; k++) {
        fine->uvs[2 * vertex + k] = (fine->uvs[2 * a + k] + fine->uvs[2 * b + k]) * 0.5F;
    }
    for (size_t k = 0; fine->colors && k < 4; k++) {
        int sum = fine->colors[4 * a + k] + fine->colors[4 * b + k];
        fine->colors[4 * vertex + k] = (uint8_t)(sum / 2);
    }
    VertexExtras extras = brz_blend_vertex_extras(fine, (const size_t[]){a, b, a}, 0.5F, 0);
    brz_set_extras(fine, vertex, &extras);
}

static brz_status make_mesh(Subdivision *job, const brz_mesh_range *ranges) {
    const Mesh *mesh = job->mesh;
    MeshSize size = {job->positions.count, job->indices.count,   mesh->range_count,
                     mesh->uvs != NULL,    mesh->colors != NULL, mesh->extras};
    Mesh *fine = brz_allocate_mesh(job->arena->context, size);
    if (!fine) {
        return BRZ_ERROR_MEMORY;
    }
    size_t count = mesh->vertex_count;
    memcpy(fine->positions, job->positions.items, size.vertex_count * sizeof *fine->positions);
    memcpy(fine->normals, mesh->normals, count * sizeof *fine->normals);
    memcpy(fine->indices, job->indices.items, size.index_count * sizeof *fine->indices);
    memcpy(fine->ranges, ranges, size.range_count * sizeof *ranges);
    if (mesh->uvs) {
        memcpy(fine->uvs, mesh->uvs, 2 * count * sizeof *fine->uvs);
    }
    if (mesh->colors) {
        memcpy(fine->colors, mesh->colors, 4 * count);
    }
    brz_copy_extras(fine, 0, mesh);
    for (uint32_t i = 0; i < job->midpoints.count; i++) {
        blend_attributes(fine, count + i, job->midpoints.items[i].a, job->midpoints.items[i].b);
    }
    brz_square_tangents(fine, fine, count, size.vertex_count);
    fine->bounds = mesh->bounds;
    job->fine = fine;
    return BRZ_OK;
}

static brz_status subdivide(Arena *arena, void *data) {
    Subdivision *job = data;
    const Mesh *mesh = job->mesh;
    job->arena = arena;
    /* Far from the origin, floats are too sparse to halve a short edge. */
    Vec3 far = v3_max(mesh->bounds.high, v3_scale(mesh->bounds.low, -1));
    job->longest = larger(job->longest, 1e-5 * v3_length(v3_mul(far, job->scale)));
    while (estimate_added(job) > SUBDIVIDE_MAX_TRIANGLES) {
        job->longest *= 2;
    }
    job->bucket_count = (size_t)estimate_added(job) + 1;
    job->buckets = SCRATCH_ZEROED(arena, uint32_t, job->bucket_count);
    SCRATCH_RESERVE(arena, &job->positions, (size_t)mesh->vertex_count + 1);
    memcpy(job->positions.items, mesh->positions, mesh->vertex_count * sizeof *mesh->positions);
    job->positions.count = mesh->vertex_count;
    SCRATCH_RESERVE(arena, &job->indices, (size_t)mesh->index_count + 1);
    brz_mesh_range *ranges = SCRATCH(arena, brz_mesh_range, mesh->range_count);
    for (uint32_t r = 0; r < mesh->range_count; r++) {
        ranges[r] = mesh->ranges[r];
        const uint32_t *indices = &mesh->indices[ranges[r].first_index];
        ranges[r].first_index = job->indices.count;
        for (uint32_t i = 0; i < ranges[r].index_count; i += 3) {
            split(job, indices[i], indices[i + 1], indices[i + 2]);
        }
        ranges[r].index_count = job->indices.count - ranges[r].first_index;
    }
    return make_mesh(job, ranges);
}

brz_status brz_subdivide_mesh(Context *context, const Mesh *mesh, Vec3 scale, double longest,
                              Mesh **fine) {
    Subdivision job = {.mesh = mesh, .scale = scale, .longest = longest};
    TRY(brz_arena_run(&context->scratch, subdivide, &job));
    *fine = job.fine;
    return BRZ_OK;
}
