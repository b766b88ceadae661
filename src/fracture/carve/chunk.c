#include "fracture/carve/chunk.h"

Chunk *brz_allocate_chunk(Context *context, uint32_t points, uint32_t faces, uint32_t corners) {
    size_t size = sizeof(Chunk) + points * (sizeof(Vec3) + sizeof(uint32_t)) +
                  ((size_t)faces + 1) * sizeof(ChunkFace) + corners * sizeof(uint32_t);
    Chunk *chunk = brz_allocate(context, 1, size);
    if (!chunk) {
        return NULL;
    }
    chunk->points = (Vec3 *)(chunk + 1);
    chunk->point_ids = (uint32_t *)(chunk->points + points);
    chunk->faces = (ChunkFace *)(chunk->point_ids + points);
    chunk->corners = (uint32_t *)(chunk->faces + faces + 1);
    chunk->faces[faces].first = corners;
    chunk->point_count = points;
    chunk->face_count = faces;
    chunk->references = 1;
    return chunk;
}

void brz_release_chunk(Context *context, Chunk *chunk) {
    if (chunk && --chunk->references == 0) {
        brz_release_collider(context, chunk->collider);
        brz_release_mesh(context, chunk->drawing);
        brz_free(context, chunk);
    }
}

void brz_measure_chunk(Chunk *chunk) {
    chunk->bounds = box_empty();
    for (uint32_t i = 0; i < chunk->point_count; i++) {
        chunk->bounds = box_include(chunk->bounds, chunk->points[i]);
    }
    /* The faces at the origin add nothing. */
    Vec3 origin = chunk->points[0];
    MassSum sum = {0};
    for (const ChunkFace *face = chunk->faces; face < chunk->faces + chunk->face_count; face++) {
        const uint32_t *corners = chunk->corners + face->first;
        Vec3 apex = v3_sub(chunk->points[corners[0]], origin);
        for (uint32_t k = 2; corners[0] != 0 && k < corner_count_of_face(face); k++) {
            mass_sum_add(&sum, apex, v3_sub(chunk->points[corners[k - 1]], origin),
                         v3_sub(chunk->points[corners[k]], origin));
        }
    }
    chunk->mass = sum.volume > 0 ? brz_mass_of_sum(&sum, origin)
                                 : (MassProperties){.centre = box_centre(chunk->bounds)};
}

Chunk *brz_copy_chunk(Context *context, const Chunk *chunk) {
    uint32_t corners = chunk->faces[chunk->face_count].first;
    Chunk *copy = brz_allocate_chunk(context, chunk->point_count, chunk->face_count, corners);
    if (copy) {
        memcpy(copy->points, chunk->points, chunk->point_count * sizeof(Vec3));
        memcpy(copy->point_ids, chunk->point_ids, chunk->point_count * sizeof(uint32_t));
        memcpy(copy->faces, chunk->faces, chunk->face_count * sizeof(ChunkFace));
        memcpy(copy->corners, chunk->corners, corners * sizeof(uint32_t));
        copy->cut_count = chunk->cut_count;
        copy->shell = chunk->shell;
        copy->material = chunk->material;
        copy->grain = chunk->grain;
        copy->bounds = chunk->bounds;
        copy->mass = chunk->mass;
        copy->collider = retain_collider(chunk->collider);
        copy->drawing = chunk->drawing ? retain_mesh(chunk->drawing) : NULL;
    }
    return copy;
}

bool brz_line_meets_hull(const Hull *hull, Vec3 origin, Vec3 direction, Stretch *stretch) {

    *stretch = (Stretch){-INFINITY, INFINITY, direction};
    for (uint32_t f = 0; f < hull->face_count && stretch->enter <= stretch->leave; f++) {
        Vec3 normal = v3_widen(hull->faces[f].normal);
        double height = v3_dot(normal, origin) - hull->faces[f].offset;
        double rise = v3_dot(normal, direction);
        if (rise == 0 && height > 0) {
            return false;
        }
        if (rise > 0) {
            stretch->leave = smaller(stretch->leave, -height / rise);
        } else if (rise < 0 && -height / rise > stretch->enter) {
            stretch->enter = -height / rise;
            stretch->normal = normal;
        }
    }
    return stretch->enter <= stretch->leave && isfinite(stretch->leave - stretch->enter);
}

/* `point` is `height` above the face. */
static Vec3 nearest_on_face(const Hull *hull, uint32_t face, Vec3 point, double height) {
    Vec3 normal = v3_widen(hull->faces[face].normal);
    Vec3 nearest = v3_add_scaled(point, normal, -height);
    double least = INFINITY;
    uint32_t end = hull->face_starts[face + 1];
    Vec3 from = v3_widen(hull->vertices[hull->corners[end - 1]]);
    for (uint32_t k = hull->face_starts[face]; k < end; k++) {
        Vec3 to = v3_widen(hull->vertices[hull->corners[k]]);
        Vec3 side = v3_sub(to, from);
        if (v3_dot(v3_cross(side, normal), v3_sub(point, from)) > 0) {
            double share = v3_dot(v3_sub(point, from), side) / v3_dot(side, side);
            Vec3 on_side = v3_lerp(from, to, clamp(share, 0, 1));
            nearest = v3_distance(point, on_side) < least ? on_side : nearest;
            least = v3_distance(point, nearest);
        }
        from = to;
    }
    return nearest;
}

Vec3 brz_nearest_in_hull(const Hull *hull, Vec3 point) {

    Vec3 nearest = point;
    double least = INFINITY;
    for (uint32_t f = 0; f < hull->face_count; f++) {
        double height = v3_dot(v3_widen(hull->faces[f].normal), point) - hull->faces[f].offset;
        if (height > 0 && height < least) {
            Vec3 on_face = nearest_on_face(hull, f, point, height);
            nearest = v3_distance(point, on_face) < least ? on_face : nearest;
            least = v3_distance(point, nearest);
        }
    }
    return nearest;
}
