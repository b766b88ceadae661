#include "base/sort.h"
#include "geometry/box_tree.h"
#include "geometry/repair/caps.h"

/* A hole is flat if it keeps within this share of its diagonal from a plane. */
#define FLAT_HOLE 1e-3

static double flat_tolerance(const Repair *repair, const Hole *hole) {
    return FLAT_HOLE * diagonal_of(hole->bounds) + repair->noise;
}

/* The most by which a corner of `other` is off the plane of `hole`. */
static double height_over(const Repair *repair, const Hole *hole, const Hole *other) {
    Vec3 normal = v3_normalize(hole->normal);
    Vec3 origin = point_at_corner(repair, hole->edges[0]);
    double most = 0;
    for (uint32_t i = 0; i < other->count; i++) {
        Vec3 offset = v3_sub(point_at_corner(repair, other->edges[i]), origin);
        most = larger(most, fabs(v3_dot(normal, offset)));
    }
    return most;
}

static void add_hole(Repair *repair, const Shells *shells, const uint32_t *edges, uint32_t count,
                     Holes *holes) {
    if (count == 2) {
        make_twins(repair->links.items, edges[0], edges[1]);
        return;
    }
    Hole hole = {.edges =
                     memcpy(SCRATCH(repair->arena, uint32_t, count), edges, count * sizeof *edges),
                 .count = count,
                 .shell = shells->of_triangle[edges[0] / 3],
                 .bounds = box_empty(),
                 .next = NO_INDEX};
    Vec3 origin = point_at_corner(repair, edges[0]);
    for (uint32_t i = 0; i < count; i++) {
        Vec3 start = point_at_corner(repair, edges[i]);
        Vec3 end = point_at_corner(repair, edge_after(edges[i]));
        hole.normal = v3_add_scaled(hole.normal, area_normal(origin, end, start), 0.5);
        hole.bounds = box_include(hole.bounds, start);
    }
    hole.is_flat = v3_length(hole.normal) > 0 &&
                   height_over(repair, &hole, &hole) <= flat_tolerance(repair, &hole);
    SCRATCH_PUSH(repair->arena, holes, hole);
}

/* The open edge that ends where this one starts, in the same fan. */
static uint32_t previous_open_edge(const uint32_t *links, uint32_t edge) {
    edge = edge_before(edge);
    while (links[edge] != NO_INDEX) {
        edge = edge_before(links[edge]);
    }
    return edge;
}

static Holes trace_holes(Repair *repair, const Shells *shells) {
    Arena *arena = repair->arena;
    const uint32_t *corners = repair->corners.items;
    uint32_t count = repair->links.count;
    uint32_t *previous = blank_indices(arena, count);
    for (uint32_t edge = 0; edge < count; edge++) {
        if (repair->links.items[edge] == NO_INDEX) {
            previous[edge] = previous_open_edge(repair->links.items, edge);
        }
    }
    uint32_t *places = blank_indices(arena, repair->points.count); /* in the path */
    IndexArray path = {0};
    Holes holes = {0};
    for (uint32_t first = 0; first < count; first++) {
        for (uint32_t edge = first; previous[edge] != NO_INDEX;) {
            places[corners[edge_after(edge)]] = path.count;
            SCRATCH_PUSH(arena, &path, edge);
            uint32_t start = places[corners[edge]];
            if (start != NO_INDEX) {
                add_hole(repair, shells, &path.items[start], path.count - start, &holes);
                while (path.count > start) {
                    places[corners[edge_after(path.items[--path.count])]] = NO_INDEX;
                }
            }
            uint32_t next = previous[edge];
            previous[edge] = NO_INDEX;
            edge = next;
        }
    }
    return holes;
}

/* Whether all of `inner` lies within `outer`, in its plane. */
static bool hole_holds(const Repair *repair, const Hole *outer, const Hole *inner) {
    double tolerance = flat_tolerance(repair, outer);
    if (!outer->is_flat || !box_holds(box_expand(outer->bounds, tolerance), inner->bounds) ||
        height_over(repair, outer, inner) > tolerance) {
        return false;
    }
    Vec3 x = v3_perpendicular(outer->normal);
    Vec3 y = v3_cross(v3_normalize(outer->normal), x);
    uint32_t step = inner->count / 16 + 1;
    for (uint32_t i = 0; i < inner->count; i += step) {
        Vec3 origin = point_at_corner(repair, inner->edges[i]);
        bool inside = false;
        for (uint32_t k = 0; k < outer->count; k++) {
            Vec3 a = v3_sub(point_at_corner(repair, outer->edges[k]), origin);
            Vec3 b = v3_sub(point_at_corner(repair, edge_after(outer->edges[k])), origin);
            double from = v3_dot(a, y);
            double to = v3_dot(b, y);
            inside ^= (from < 0) != (to < 0) && v3_dot(v3_lerp(a, b, from / (from - to)), x) > 0;
        }
        if (!inside) {
            return false;
        }
    }
    return true;
}

/* For each shell, its volume once each hole is closed by a cone. */
static double *capped_volumes(const Repair *repair, const Shells *shells, const Holes *holes) {
    double *volumes = SCRATCH(repair->arena, double, shells->count);
    for (uint32_t s = 0; s < shells->count; s++) {
        volumes[s] = shells->items[s].volume;
    }
    for (uint32_t h = 0; h < holes->count; h++) {
        const Hole *hole = &holes->items[h];
        Vec3 apex = point_at_corner(repair, hole->edges[0]);
        volumes[hole->shell] +=
            v3_dot(hole->normal, v3_sub(apex, shells->items[hole->shell].origin)) / 3;
    }
    return volumes;
}

/* Chains a hole to the one round it, if that faces the other way and is of the same shell, or if
 * the inner shell is a lining: it faces inward. */
static void chain_holes(const Repair *repair, const Shells *shells, const Holes *holes) {
    Arena *arena = repair->arena;
    const double *volumes = capped_volumes(repair, shells, holes);
    Box *boxes = SCRATCH(arena, Box, holes->count);
    Keyed *order = SCRATCH(arena, Keyed, holes->count);
    for (uint32_t h = 0; h < holes->count; h++) {
        boxes[h] = box_expand(holes->items[h].bounds, flat_tolerance(repair, &holes->items[h]));
        order[h] = (Keyed){falling_key(v3_length(holes->items[h].normal)), h};
    }
    BoxTree tree = brz_build_box_tree(arena, boxes, holes->count);
    brz_sort_keyed(arena, order, holes->count);
    for (uint32_t i = 0; i < holes->count; i++) {
        Hole *hole = &holes->items[order[i].item];
        const Shell *shell = &shells->items[hole->shell];
        bool is_lining = volumes[hole->shell] < -repair->gap * shell->area;
        Hole *host = NULL;
        Vec3 point = point_at_corner(repair, hole->edges[0]);
        BoxQuery query = box_query(&tree, (Box){point, point});
        for (uint32_t h; hole->is_flat && box_query_next(&query, &h);) {
            Hole *other = &holes->items[h];
            double area = v3_length(other->normal);
            if ((other->shell == hole->shell || is_lining) && area > v3_length(hole->normal) &&
                (!host || area < v3_length(host->normal)) && hole_holds(repair, other, hole)) {
                host = other;
            }
        }
        if (host && !host->is_inner && v3_dot(host->normal, hole->normal) < 0) {
            hole->is_inner = true;
            hole->next = host->next;
            host->next = order[i].item;
        }
    }
}

Holes brz_find_holes(Repair *repair, const Shells *shells) {
    Holes holes = trace_holes(repair, shells);
    if (holes.count > 1) {
        ArenaMark mark = arena_mark(repair->arena);
        chain_holes(repair, shells, &holes);
        brz_arena_rewind(repair->arena, mark);
    }
    return holes;
}
