/* Fills holes. A flat hole is triangulated in its plane. A bent one gets the triangles of least
 * area that do not fold, by dynamic programming (Barequet and Sharir); a long bent one is first
 * divided at its necks, since that search takes cubic time. */
#include "geometry/repair/caps.h"

#include "base/sets.h"
#include "geometry/triangulate.h"

enum { LONGEST_SEARCH = 96, NECK_SAMPLES = 48 };

typedef struct Filler {
    const Repair *repair;
    Cap *cap;
    double penalty; /* for a fold or a triangle with no area; more than any cap's area */
} Filler;

static void add_cap_triangle(Cap *cap, uint32_t a, uint32_t b, uint32_t c) {
    uint32_t *corners = &cap->triangles[3 * cap->triangle_count++];
    corners[0] = a;
    corners[1] = b;
    corners[2] = c;
}

/* The best way to fill a run of corners, behind the chord from its first to its last. */
typedef struct Span {
    double cost;
    Vec3 normal; /* of the triangle on the chord */
    uint32_t apex;
} Span;

/* The normal of the shell's triangle at a side of the cap, or zero if the side is a chord. */
static Vec3 normal_beside(const Filler *filler, uint32_t from, uint32_t to) {
    const Cap *cap = filler->cap;
    return cap->nexts[from] == to ? normal_at(filler->repair, cap->edges.items[from] / 3)
                                  : v3(0, 0, 0);
}

/* Folds cost dearly, and sharp creases a little, so that a cap follows the faces that are gone. */
static double crease_cost(const Filler *filler, Vec3 normal, double area, Vec3 beside) {
    double cosine = v3_dot(normal, beside);
    return cosine < -0.9999 ? filler->penalty + 100 * area : cosine < -0.5 ? -cosine * area : 0;
}

static void emit_span(Cap *cap, const Span *spans, const uint32_t *corners, uint32_t count,
                      uint32_t first, uint32_t last) {
    if (last - first >= 2) {
        uint32_t apex = spans[first * count + last].apex;
        add_cap_triangle(cap, corners[first], corners[apex], corners[last]);
        emit_span(cap, spans, corners, count, first, apex);
        emit_span(cap, spans, corners, count, apex, last);
    }
}

static void fill_by_search(const Filler *filler, const uint32_t *corners, uint32_t count) {
    const Repair *repair = filler->repair;
    ArenaMark mark = arena_mark(repair->arena);
    Span *spans = SCRATCH(repair->arena, Span, count * count);
    Vec3 *points = SCRATCH(repair->arena, Vec3, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t next = (i + 1) % count;
        points[i] = cap_position(repair, filler->cap, corners[i]);
        spans[i * count + next] =
            (Span){0, v3_normalize(normal_beside(filler, corners[i], corners[next])), 0};
    }
    for (uint32_t length = 2; length < count; length++) {
        for (uint32_t first = 0, last = length; last < count; first++, last++) {
            Vec3 closing = length == count - 1 ? spans[last * count].normal : v3(0, 0, 0);
            double least_area = repair->noise * v3_distance(points[first], points[last]);
            Span best = {INFINITY, {0, 0, 0}, first + 1};
            for (uint32_t apex = first + 1; apex < last; apex++) {
                const Span *left = &spans[first * count + apex];
                const Span *right = &spans[apex * count + last];
                if (left->cost + right->cost >= best.cost) {
                    continue;
                }
                Vec3 normal = area_normal(points[first], points[apex], points[last]);
                double area = v3_length(normal);
                normal = v3_normalize(normal);
                double cost = left->cost + right->cost + area +
                              (area <= least_area ? 2 * filler->penalty : 0) +
                              crease_cost(filler, normal, area, left->normal) +
                              crease_cost(filler, normal, area, right->normal) +
                              crease_cost(filler, normal, area, closing);
                best = cost < best.cost ? (Span){cost, normal, apex} : best;
            }
            spans[first * count + last] = best;
        }
    }
    emit_span(filler->cap, spans, corners, count, 0, count - 1);
    brz_arena_rewind(repair->arena, mark);
}

static void fill_bent(const Filler *filler, const uint32_t *corners, uint32_t count) {
    if (count <= LONGEST_SEARCH) {
        fill_by_search(filler, corners, count);
        return;
    }
    uint32_t neck[2] = {0, count / 2};
    double narrowest = INFINITY;
    uint32_t step = count / NECK_SAMPLES;
    for (uint32_t a = 0; a < count; a += step) {
        for (uint32_t b = a + count / 4; b < count && b - a <= count - count / 4; b += step) {
            double around = smaller(b - a, count - (b - a));
            double width = v3_distance(cap_position(filler->repair, filler->cap, corners[a]),
                                       cap_position(filler->repair, filler->cap, corners[b]));
            if (width / around < narrowest) {
                narrowest = width / around;
                neck[0] = a;
                neck[1] = b;
            }
        }
    }
    uint32_t rest_count = count - (neck[1] - neck[0]) + 1;
    uint32_t *rest = SCRATCH(filler->repair->arena, uint32_t, rest_count);
    for (uint32_t i = 0; i < rest_count; i++) {
        rest[i] = corners[(neck[1] + i) % count];
    }
    fill_bent(filler, corners + neck[0], neck[1] - neck[0] + 1);
    fill_bent(filler, rest, rest_count);
}

static void fill_flat(const Repair *repair, Cap *cap, Vec3 normal, const uint32_t *starts) {
    Point2 *points = SCRATCH(repair->arena, Point2, cap->edges.count);
    Vec3 x = v3_perpendicular(normal);
    Vec3 y = v3_cross(v3_normalize(normal), x);
    for (uint32_t i = 0; i < cap->edges.count; i++) {
        Vec3 offset = v3_sub(cap_position(repair, cap, i), cap_position(repair, cap, 0));
        points[i] = (Point2){v3_dot(offset, x), v3_dot(offset, y)};
    }
    Outline outline = {points, starts, cap->hole_count, repair->noise};
    Triangulation filled = brz_triangulate(repair->arena, &outline);
    cap->triangles = filled.triangles;
    cap->triangle_count = filled.triangle_count;
}

/* Pairs the sides within the cap. Each side that is left over lies on the outline. */
static void link_cap(Arena *arena, Cap *cap) {
    uint32_t count = 3 * cap->triangle_count;
    cap->twins = blank_indices(arena, count);
    uint32_t *rings = SCRATCH(arena, uint32_t, count);
    brz_ring_edges(arena, cap->triangles, count, rings);
    for (uint32_t side = 0; side < count; side++) {
        for (uint32_t other = rings[side]; other != side && cap->twins[side] == NO_INDEX;
             other = rings[other]) {
            if (cap->twins[other] == NO_INDEX && cap->triangles[other] != cap->triangles[side]) {
                make_twins(cap->twins, side, other);
            }
        }
    }
}

bool brz_cap_folds_at(const Repair *repair, const Cap *cap, uint32_t triangle) {
    Vec3 normal = cap_normal(repair, cap, triangle);
    for (uint32_t side = 3 * triangle; side < 3 * triangle + 3; side++) {
        bool is_outline = cap->twins[side] == NO_INDEX;
        Vec3 beside = is_outline ? normal_at(repair, cap->edges.items[cap->triangles[side]] / 3)
                                 : cap_normal(repair, cap, cap->twins[side] / 3);
        if (is_fold(normal, beside) && (is_outline || v3_length(normal) <= v3_length(beside))) {
            return true;
        }
    }
    return false;
}

static double folded_area(const Repair *repair, const Cap *cap) {
    double area = 0;
    for (uint32_t t = 0; t < cap->triangle_count; t++) {
        area += brz_cap_folds_at(repair, cap, t) ? v3_length(cap_normal(repair, cap, t)) : 0;
    }
    return area;
}

Cap brz_plan_cap(const Repair *repair, const Holes *holes, uint32_t first_hole) {
    Arena *arena = repair->arena;
    const Hole *outer = &holes->items[first_hole];
    Cap cap = {.first_hole = first_hole};
    IndexArray starts = {0};
    IndexArray nexts = {0};
    for (uint32_t h = first_hole; h != NO_INDEX; h = holes->items[h].next) {
        const Hole *hole = &holes->items[h];
        uint32_t start = cap.edges.count;
        SCRATCH_PUSH(arena, &starts, start);
        for (uint32_t i = 0; i < hole->count; i++) {
            SCRATCH_PUSH(arena, &cap.edges, hole->edges[i]);
            SCRATCH_PUSH(arena, &nexts, start + (i + 1) % hole->count);
        }
        cap.hole_count++;
    }
    SCRATCH_PUSH(arena, &starts, cap.edges.count);
    cap.nexts = nexts.items;
    Cap flat = cap;
    if (outer->is_flat) {
        fill_flat(repair, &flat, outer->normal, starts.items);
        link_cap(arena, &flat);
        return flat;
    }
    Vec3 extent = box_extent(outer->bounds);
    Filler filler = {repair, &cap, 10 * v3_dot(extent, extent)};
    cap.triangles = SCRATCH(arena, uint32_t, 3 * cap.edges.count);
    fill_bent(&filler, sets_create(arena, cap.edges.count), cap.edges.count);
    link_cap(arena, &cap);
    double folded = folded_area(repair, &cap);
    if (folded > 0 && v3_length(outer->normal) > 0) {
        fill_flat(repair, &flat, outer->normal, starts.items);
        link_cap(arena, &flat);
        return folded_area(repair, &flat) < folded ? flat : cap;
    }
    return cap;
}
