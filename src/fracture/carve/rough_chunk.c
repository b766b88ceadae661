#include "fracture/carve/rough_chunk.h"

#include "base/sets.h"

/* Makes up for what centring takes from the wander of an edge. */
#define EDGE_GAIN 1.5
/* A point comes at most this share of the way to an outer face. */
#define MOST_RISE 0.8
/* In spacings. A face with a shorter outline stays flat. */
#define SHORTEST_OUTLINE 4

/* No outline is shorter in the mesh than in the noise's space, so this is a quick first test. */
static bool may_be_rough(const Chunk *chunk, uint32_t index, Detail detail) {
    const ChunkFace *face = &chunk->faces[index];
    if (face->link != NO_INDEX || face->is_flat) {
        return false;
    }
    double perimeter = 0;
    for (uint32_t k = face->first, before = face[1].first - 1; k < face[1].first; before = k++) {
        perimeter +=
            v3_distance(chunk->points[chunk->corners[before]], chunk->points[chunk->corners[k]]);
    }
    return perimeter > detail.least_perimeter;
}

static Vec3 rest_at(const Relief *relief, const uint32_t *points, uint32_t corner) {
    return relief->points.items[points[corner]].rest;
}

static ReliefFace fan_of(const Relief *relief, const Chunk *chunk, uint32_t index) {
    const uint32_t *points = &chunk->corners[chunk->faces[index].first];
    uint32_t count = corner_count_of_face(&chunk->faces[index]);
    uint32_t *triangles = SCRATCH(relief->arena, uint32_t, 3 * count);
    Vec3 normal = v3(0, 0, 0), first = rest_at(relief, points, 0);
    for (uint32_t k = 2; k < count; k++) {
        memcpy(&triangles[3 * (k - 2)], (uint32_t[]){0, k - 1, k}, 3 * sizeof *triangles);
        normal = v3_add(
            normal, area_normal(first, rest_at(relief, points, k - 1), rest_at(relief, points, k)));
    }
    bool has_area = v3_length(normal) > relief->tolerance * relief->tolerance;
    return (ReliefFace){points, triangles, count, has_area ? count - 2 : 0,
                        .normal = v3_normalize(normal)};
}

/* 0 if the face is too small to be worth it. */
static double spacing_of(const Relief *relief, const Chunk *chunk, uint32_t index, Detail detail) {
    const uint32_t *points = &chunk->corners[chunk->faces[index].first];
    uint32_t count = corner_count_of_face(&chunk->faces[index]);
    double perimeter = 0;
    for (uint32_t k = 0, before = count - 1; k < count; before = k++) {
        perimeter += v3_distance(rest_at(relief, points, before), rest_at(relief, points, k));
    }
    double spacing = larger(sqrt(detail.fineness * perimeter), perimeter / 100);
    return perimeter > larger(SHORTEST_OUTLINE * spacing, detail.least_perimeter) ? spacing : 0;
}

static ReliefFace add_bare_face(Relief *relief, const Chunk *chunk, uint32_t index, Detail detail,
                                Vec3 eye) {
    double spacing =
        may_be_rough(chunk, index, detail) ? spacing_of(relief, chunk, index, detail) : 0;
    ReliefFace face = spacing > 0 ? fan_of(relief, chunk, index) : (ReliefFace){0};
    if (face.triangle_count > 0) {
        face.spacing = spacing;
        face.eyes[face.eye_count++] = eye;
        brz_add_rough_face(relief, &face);
    }
    return face;
}

/* Returns whether it has any. */
static bool visit_seams(const Relief *relief, const Chunk *chunk, uint32_t index, bool pins) {
    const ChunkFace *face = &chunk->faces[index];
    bool has_seam = false;
    for (uint32_t k = face->first, before = face[1].first - 1; k < face[1].first; before = k++) {
        Seam *seam = brz_find_seam(relief, chunk->corners[before], chunk->corners[k]);
        if (seam && pins) {
            seam->spacing = 0;
        }
        has_seam |= seam != NULL;
    }
    return has_seam;
}

static void add_other_face(Relief *relief, const Chunk *chunk, uint32_t index, ReliefFace *face) {
    if (index >= chunk->cut_count && visit_seams(relief, chunk, index, false)) {
        *face = fan_of(relief, chunk, index);
        brz_add_outer_outline(relief, face->points, face->point_count, index, face->normal);
    }
    if (face->triangle_count == 0) {
        visit_seams(relief, chunk, index, true);
    }
}

/* The corners of the outer triangles that face the eye. A chunk is nearly convex, and has few. */
static IndexArray find_guards(const Relief *relief, const Chunk *chunk, Vec3 eye) {
    IndexArray corners = {0};
    for (const ChunkFace *face = &chunk->faces[chunk->cut_count];
         face < &chunk->faces[chunk->face_count]; face++) {
        const uint32_t *points = &chunk->corners[face->first];
        Vec3 first = rest_at(relief, points, 0);
        for (uint32_t k = 2; k < corner_count_of_face(face); k++) {
            Vec3 normal =
                area_normal(first, rest_at(relief, points, k - 1), rest_at(relief, points, k));
            if (v3_dot(normal, v3_sub(eye, first)) >
                relief->tolerance * relief->tolerance * relief->tolerance) {
                SCRATCH_PUSH(relief->arena, &corners, points[0]);
                SCRATCH_PUSH(relief->arena, &corners, points[k - 1]);
                SCRATCH_PUSH(relief->arena, &corners, points[k]);
            }
        }
    }
    return corners;
}

/* It then strays as much to one side as to the other. */
static void centre_seam(const Relief *relief, const Seam *seam) {
    ReliefPoint *points = &relief->points.items[seam->first];
    Vec3 mean = v3(0, 0, 0);
    for (uint32_t i = 0; i < seam->count; i++) {
        mean = v3_add_scaled(mean, points[i].shift, 1.0 / seam->count);
    }
    for (uint32_t i = 0; i < seam->count; i++) {
        points[i].shift = v3_scale(v3_sub(points[i].shift, mean), EDGE_GAIN);
    }
}

/* Lifts the points from `first_inner` on, so that the face adds as much volume as it takes. */
static void centre_face(const Relief *relief, const ReliefFace *face, uint32_t first_inner) {
    double volume = 0, inner_area = 0;
    for (const uint32_t *corners = face->triangles;
         corners < face->triangles + 3 * face->triangle_count; corners += 3) {
        double area = v3_dot(face->normal, area_normal(rest_at(relief, face->points, corners[0]),
                                                       rest_at(relief, face->points, corners[1]),
                                                       rest_at(relief, face->points, corners[2])));
        for (int k = 0; k < 3; k++) {
            volume +=
                area * v3_dot(face->normal, relief->points.items[face->points[corners[k]]].shift);
            inner_area += corners[k] >= first_inner ? area : 0;
        }
    }
    for (uint32_t i = first_inner; i < face->point_count && inner_area > 0; i++) {
        Vec3 *shift = &relief->points.items[face->points[i]].shift;
        *shift = v3_add_scaled(*shift, face->normal, -volume / inner_area);
    }
}

static void divide_faces(Relief *relief, const Chunk *chunk, ReliefFace *faces, Vec3 eye) {
    Arena *arena = relief->arena;
    IndexArray guards = find_guards(relief, chunk, eye);
    const uint32_t *all = sets_create(arena, guards.count / 3);
    brz_divide_seams(relief);
    for (uint32_t i = 0; i < relief->seams.count; i++) {
        centre_seam(relief, &relief->seams.items[i]);
    }
    for (uint32_t f = 0; f < chunk->face_count; f++) {
        if (faces[f].triangle_count > 0) {
            brz_divide_face(relief, arena, arena, &faces[f]);
            uint32_t first_inner = faces[f].point_count - faces[f].inner_count;
            brz_number_inner_points(relief, &faces[f]);
            if (first_inner < faces[f].point_count) {
                centre_face(relief, &faces[f], first_inner);
            }
            brz_guard_face(relief, arena, arena, &faces[f], guards.items, all,
                           faces[f].spacing > 0 ? guards.count / 3 : 0);
        }
    }
}

/* A face that bulges into a hole might otherwise rise above the surface round it. */
static void keep_under_surface(const Relief *relief, const Chunk *chunk, const ReliefFace *faces) {
    for (uint32_t f = chunk->cut_count; f < chunk->face_count; f++) {
        const ReliefFace *face = &faces[f];
        for (uint32_t i = chunk->point_count; face->triangle_count > 0 && i < relief->points.count;
             i++) {
            ReliefPoint *point = &relief->points.items[i];
            double depth =
                v3_dot(face->normal, v3_sub(rest_at(relief, face->points, 0), point->rest));
            double rise = v3_dot(face->normal, point->shift);
            if (depth > relief->tolerance && rise > MOST_RISE * depth) {
                point->shift = v3_scale(point->shift, MOST_RISE * depth / rise);
            }
        }
    }
}

RoughChunk brz_roughen_chunk(Arena *arena, const Chunk *chunk, Noise noise, Detail detail) {
    bool has_any = false;
    for (uint32_t f = 0; f < chunk->cut_count && !has_any; f++) {
        has_any = may_be_rough(chunk, f, detail);
    }
    RoughChunk flat = {.points = chunk->points, .point_count = chunk->point_count};
    if (!has_any || !(noise.roughness > 0 || noise.depth > 0)) {
        return flat;
    }
    Relief relief = {
        .arena = arena, .noise = noise, .tolerance = 4 * float_spacing_in(chunk->bounds)};
    SCRATCH_RESERVE(arena, &relief.points, chunk->point_count + 128);
    for (uint32_t i = 0; i < chunk->point_count; i++) {
        ARRAY_APPEND(&relief.points,
                     (ReliefPoint){.rest = into_noise_space(&noise, chunk->points[i])});
    }
    Vec3 eye = into_noise_space(&noise, chunk->mass.centre);
    ReliefFace *faces = SCRATCH_ZEROED(arena, ReliefFace, chunk->face_count);
    for (uint32_t f = 0; f < chunk->cut_count; f++) {
        faces[f] = add_bare_face(&relief, chunk, f, detail, eye);
    }
    if (relief.seams.count == 0) {
        return flat;
    }
    for (uint32_t f = 0; f < chunk->face_count; f++) {
        add_other_face(&relief, chunk, f, &faces[f]);
    }
    divide_faces(&relief, chunk, faces, eye);
    keep_under_surface(&relief, chunk, faces);
    brz_settle_relief(&relief, faces, chunk->face_count);
    RoughChunk rough = {SCRATCH(arena, Vec3, relief.points.count), relief.points.count, faces};
    memcpy(rough.points, chunk->points, chunk->point_count * sizeof(Vec3));
    for (uint32_t i = chunk->point_count; i < rough.point_count; i++) {
        const ReliefPoint *point = &relief.points.items[i];
        rough.points[i] = out_of_noise_space(&noise, v3_add(point->rest, point->shift));
    }
    return rough;
}
