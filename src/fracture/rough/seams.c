/* The edges that faces share are divided once, for all of them. */
#include "fracture/rough/relief.h"

/* In spacings. A shorter edge stays whole. */
#define SHORTEST_SEAM 0.7

static uint64_t key_of(uint32_t a, uint32_t b) {
    return a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
}

static bool is_long(const Relief *relief, uint32_t from, uint32_t to, double spacing) {
    Vec3 edge = v3_sub(relief->points.items[to].rest, relief->points.items[from].rest);
    return spacing > 0 && v3_dot(edge, edge) > SHORTEST_SEAM * SHORTEST_SEAM * spacing * spacing;
}

Seam *brz_find_seam(const Relief *relief, uint32_t from, uint32_t to) {
    const ReliefPoint *points = relief->points.items;
    if (!is_long(relief, from, to, smaller(points[from].spacing, points[to].spacing))) {
        return NULL;
    }
    uint32_t found = map_get(&relief->seam_of_edge, key_of(from, to));
    return found > 0 ? &relief->seams.items[found - 1] : NULL;
}

void brz_pair_face_edges(Arena *arena, ReliefFace *face) {
    const uint32_t *corners = face->triangles;
    uint32_t count = 3 * face->triangle_count;
    uint32_t *twins = face->twins = blank_indices(arena, count);
    ArenaMark mark = arena_mark(arena);
    /* The edges that have no twin yet, in a list for the lower of their points. */
    uint32_t *waiting = blank_indices(arena, face->point_count);
    uint32_t *next = SCRATCH(arena, uint32_t, count);
    for (uint32_t edge = 0; edge < count; edge++) {
        uint32_t from = corners[edge], to = corners[edge_after(edge)];
        uint32_t *link = &waiting[from < to ? from : to];
        while (*link != NO_INDEX && (corners[*link] != to || corners[edge_after(*link)] != from)) {
            link = &next[*link];
        }
        if (*link == NO_INDEX) {
            next[edge] = waiting[from < to ? from : to];
            waiting[from < to ? from : to] = edge;
        } else {
            make_twins(twins, edge, *link);
            *link = next[*link];
        }
    }
    brz_arena_rewind(arena, mark);
}

void brz_add_rough_face(Relief *relief, ReliefFace *face) {
    for (uint32_t i = 0; i < face->point_count; i++) {
        double *spacing = &relief->points.items[face->points[i]].spacing;
        *spacing = *spacing > 0 ? smaller(*spacing, face->spacing) : face->spacing;
    }
    brz_pair_face_edges(relief->arena, face);
    for (uint32_t edge = 0; edge < 3 * face->triangle_count; edge++) {
        uint32_t from = face->points[face->triangles[edge]];
        uint32_t to = face->points[face->triangles[edge_after(edge)]];
        if (face->twins[edge] != NO_INDEX || !is_long(relief, from, to, face->spacing)) {
            continue;
        }
        Seam *seam = brz_find_seam(relief, from, to);
        if (seam) {
            seam->spacing = smaller(seam->spacing, face->spacing);
        } else {
            SCRATCH_PUSH(relief->arena, &relief->seams,
                         (Seam){.low = from < to ? from : to,
                                .high = from < to ? to : from,
                                .owner = NO_INDEX,
                                .spacing = face->spacing});
            brz_map_set(relief->arena, &relief->seam_of_edge, key_of(from, to),
                        relief->seams.count);
        }
    }
}

bool brz_add_outer_outline(Relief *relief, const uint32_t *points, uint32_t count, uint32_t owner,
                           Vec3 normal) {
    bool has_seam = false;
    for (uint32_t i = 0; i < count; i++) {
        Seam *seam = brz_find_seam(relief, points[i], points[i + 1 < count ? i + 1 : 0]);
        if (seam) {
            /* In two faces of the surface, it runs along the edge between them. */
            bool has_room =
                (seam->owner == NO_INDEX || seam->owner == owner) && v3_dot(normal, normal) > 0;
            seam->spacing = has_room ? seam->spacing : 0;
            seam->owner = owner;
            seam->normal = v3_normalize(normal);
            has_seam = true;
        }
    }
    return has_seam;
}

void brz_divide_seams(Relief *relief) {
    for (uint32_t i = 0; i < relief->seams.count; i++) {
        Seam *seam = &relief->seams.items[i];
        Vec3 from = relief->points.items[seam->low].rest,
             to = relief->points.items[seam->high].rest;
        seam->first = relief->points.count;
        bool is_fine = seam->owner != NO_INDEX;
        double step = is_fine ? seam->spacing / 2 : seam->spacing;
        seam->count = step > 0 ? (uint32_t)larger(v3_distance(from, to) / step - 0.39, 0) : 0;
        for (uint32_t k = 1; k <= seam->count; k++) {
            Vec3 rest = v3_lerp(from, to, (double)k / (seam->count + 1));
            Vec3 shift = brz_noise_shift(&relief->noise, rest, seam->spacing, is_fine);
            SCRATCH_PUSH(relief->arena, &relief->points,
                         (ReliefPoint){rest, within_plane(shift, seam->normal), seam->spacing});
        }
    }
}
