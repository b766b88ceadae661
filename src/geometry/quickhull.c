/* Quickhull. Points are rounded to a grid of 2^20 steps, on which the side of a plane is exact in
 * 64-bit integers, so that no input can break the topology. */
#include "geometry/hull.h"
#include "geometry/triangles.h"

#include <stdlib.h>

#define GRID_STEPS 1048575.0
/* Points that are no thicker than this many steps are flat. */
#define FLAT_STEPS 100.0

typedef struct GridPoint {
    int32_t x, y, z;
    uint32_t next; /* in the list of those above the same face */
} GridPoint;

typedef struct Facet {
    int64_t x, y, z, offset; /* its plane */
    int64_t height;          /* of `farthest`, times the length of the normal */
    int64_t noise;           /* a height that rounding to the grid could explain */
    uint32_t corners[3];
    uint32_t twins[3];
    uint32_t first_above, farthest;
    bool is_gone;
} Facet;

typedef struct Wrapper {
    Arena *arena;
    GridPoint *points;
    ARRAY(Facet) facets;
    IndexArray waiting; /* facets that had points above them when they were made */
    IndexArray visible;
    uint32_t live_count;
} Wrapper;

static inline int64_t height_above(const Facet *facet, GridPoint point) {
    return facet->x * point.x + facet->y * point.y + facet->z * point.z - facet->offset;
}

static inline Facet facet_through(const GridPoint *points, uint32_t a, uint32_t b, uint32_t c) {
    GridPoint p = points[a];
    int64_t u[3] = {points[b].x - p.x, points[b].y - p.y, points[b].z - p.z};
    int64_t v[3] = {points[c].x - p.x, points[c].y - p.y, points[c].z - p.z};
    Facet facet = {.x = u[1] * v[2] - u[2] * v[1],
                   .y = u[2] * v[0] - u[0] * v[2],
                   .z = u[0] * v[1] - u[1] * v[0],
                   .corners = {a, b, c},
                   .first_above = NO_INDEX};
    facet.offset = facet.x * p.x + facet.y * p.y + facet.z * p.z;
    facet.noise = 2 * (llabs(facet.x) + llabs(facet.y) + llabs(facet.z));
    return facet;
}

static double squared_normal(const Facet *facet) {
    Vec3 normal = v3((double)facet->x, (double)facet->y, (double)facet->z);
    return v3_dot(normal, normal);
}

static double squared_distance(const Facet *facet) {
    return (double)facet->height * (double)facet->height / squared_normal(facet);
}

/* Gives the point to the first facet from `first` on that it is above, if any. */
static inline void assign_point(Wrapper *w, uint32_t point, uint32_t first) {
    GridPoint position = w->points[point];
    Facet *end = w->facets.items + w->facets.count;
    for (Facet *facet = w->facets.items + first; facet < end; facet++) {
        int64_t height = height_above(facet, position);
        if (height > facet->noise) {
            w->points[point].next = facet->first_above;
            facet->first_above = point;
            facet->farthest = height > facet->height ? point : facet->farthest;
            facet->height = height > facet->height ? height : facet->height;
            return;
        }
    }
}

static void queue_facets(Wrapper *w, uint32_t first) {
    for (uint32_t f = first; f < w->facets.count; f++) {
        if (w->facets.items[f].height > 0) {
            SCRATCH_PUSH(w->arena, &w->waiting, f);
        }
    }
}

static uint32_t farthest_from_point(const GridPoint *points, uint32_t count, GridPoint from) {
    uint32_t best = 0;
    int64_t most = 0;
    for (uint32_t i = 0; i < count; i++) {
        int64_t d[3] = {points[i].x - from.x, points[i].y - from.y, points[i].z - from.z};
        int64_t squared = d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
        best = squared > most ? i : best;
        most = squared > most ? squared : most;
    }
    return best;
}

static bool start_tetrahedron(Wrapper *w, uint32_t count) {
    const GridPoint *points = w->points;
    uint32_t a = farthest_from_point(points, count, points[0]);
    uint32_t b = farthest_from_point(points, count, points[a]);
    uint32_t c = a;
    double widest = 0;
    for (uint32_t i = 0; i < count; i++) {
        Facet facet = facet_through(points, a, b, i);
        double width = squared_normal(&facet);
        c = width > widest ? i : c;
        widest = larger(width, widest);
    }
    Facet base = facet_through(points, a, b, c);
    for (uint32_t i = 0; i < count; i++) {
        int64_t height = llabs(height_above(&base, points[i]));
        base.farthest = height > base.height ? i : base.farthest;
        base.height = height > base.height ? height : base.height;
    }
    if (base.height == 0 || squared_distance(&base) <= FLAT_STEPS * FLAT_STEPS) {
        return false;
    }
    bool turned = height_above(&base, points[base.farthest]) > 0;
    uint32_t tips[4] = {a, turned ? c : b, turned ? b : c, base.farthest};
    static const uint8_t corners[4][3] = {{0, 1, 2}, {1, 0, 3}, {2, 1, 3}, {0, 2, 3}};
    static const uint8_t twins[4][3] = {{3, 6, 9}, {0, 11, 7}, {1, 5, 10}, {2, 8, 4}};
    for (int f = 0; f < 4; f++) {
        Facet facet =
            facet_through(points, tips[corners[f][0]], tips[corners[f][1]], tips[corners[f][2]]);
        for (int k = 0; k < 3; k++) {
            facet.twins[k] = twins[f][k];
        }
        SCRATCH_PUSH(w->arena, &w->facets, facet);
    }
    w->live_count = 4;
    for (uint32_t i = 0; i < count; i++) {
        assign_point(w, i, 0);
    }
    queue_facets(w, 0);
    return true;
}

/* Removes the facets that see the eye, and returns one edge of the hole that they leave. */
static uint32_t remove_visible(Wrapper *w, uint32_t start, GridPoint eye) {
    Facet *facets = w->facets.items;
    uint32_t rim = NO_INDEX;
    w->visible.count = 0;
    facets[start].is_gone = true;
    SCRATCH_PUSH(w->arena, &w->visible, start);
    for (uint32_t i = 0; i < w->visible.count; i++) {
        uint32_t f = w->visible.items[i];
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t other = facets[f].twins[k] / 3;
            if (facets[other].is_gone) {
                continue;
            }
            if (height_above(&facets[other], eye) > 0) {
                facets[other].is_gone = true;
                SCRATCH_PUSH(w->arena, &w->visible, other);
            } else {
                rim = 3 * f + k;
            }
        }
    }
    return rim;
}

static void add_point(Wrapper *w, uint32_t start) {
    uint32_t eye = w->facets.items[start].farthest;
    uint32_t rim = remove_visible(w, start, w->points[eye]);
    uint32_t first = w->facets.count;
    SCRATCH_RESERVE(w->arena, &w->facets, w->visible.count + 2);
    Facet *facets = w->facets.items;
    uint32_t edge = rim;
    do {
        const Facet *old = &facets[edge / 3];
        uint32_t f = w->facets.count++;
        uint32_t outer = old->twins[edge % 3];
        facets[f] =
            facet_through(w->points, old->corners[edge % 3], old->corners[(edge + 1) % 3], eye);
        facets[f].twins[0] = outer;
        facets[f].twins[1] = 3 * (f + 1) + 2;
        facets[f].twins[2] = 3 * (f - 1) + 1;
        facets[outer / 3].twins[outer % 3] = 3 * f;
        edge = edge_after(edge);
        while (facets[facets[edge / 3].twins[edge % 3] / 3].is_gone) {
            edge = edge_after(facets[edge / 3].twins[edge % 3]);
        }
    } while (edge != rim);
    uint32_t last = w->facets.count - 1;
    facets[last].twins[1] = 3 * first + 2;
    facets[first].twins[2] = 3 * last + 1;
    w->live_count += w->facets.count - first - w->visible.count;
    for (uint32_t i = 0; i < w->visible.count; i++) {
        for (uint32_t point = facets[w->visible.items[i]].first_above; point != NO_INDEX;) {
            uint32_t next = w->points[point].next;
            if (point != eye) {
                assign_point(w, point, first);
            }
            point = next;
        }
    }
    queue_facets(w, first);
}

/* The waiting facet whose point is farthest out, or NO_INDEX. */
static uint32_t most_urgent(Wrapper *w) {
    uint32_t best = NO_INDEX;
    uint32_t kept = 0;
    double most = 0;
    for (uint32_t i = 0; i < w->waiting.count; i++) {
        uint32_t f = w->waiting.items[i];
        if (!w->facets.items[f].is_gone) {
            double distance = squared_distance(&w->facets.items[f]);
            best = distance > most ? f : best;
            most = larger(distance, most);
            w->waiting.items[kept++] = f;
        }
    }
    w->waiting.count = kept;
    return best;
}

static Wrap collect(Wrapper *w, const brz_vec3 *source) {
    uint32_t *places = SCRATCH(w->arena, uint32_t, w->facets.count);
    uint32_t *triangles = SCRATCH(w->arena, uint32_t, 3 * w->live_count);
    uint32_t *twins = SCRATCH(w->arena, uint32_t, 3 * w->live_count);
    brz_vec3 *points = SCRATCH(w->arena, brz_vec3, w->live_count / 2 + 2);
    Wrap wrap = {points, triangles, twins, 0, 0};
    for (uint32_t f = 0; f < w->facets.count; f++) {
        const Facet *facet = &w->facets.items[f];
        places[f] = wrap.triangle_count;
        wrap.triangle_count += !facet->is_gone;
        for (int k = 0; k < 3; k++) {
            w->points[facet->corners[k]].next = NO_INDEX;
        }
    }
    for (uint32_t f = 0; f < w->facets.count; f++) {
        const Facet *facet = &w->facets.items[f];
        for (uint32_t k = 0; k < 3 && !facet->is_gone; k++) {
            uint32_t *number = &w->points[facet->corners[k]].next;
            if (*number == NO_INDEX) {
                *number = wrap.point_count++;
                points[*number] = source[facet->corners[k]];
            }
            triangles[3 * places[f] + k] = *number;
            twins[3 * places[f] + k] = 3 * places[facet->twins[k] / 3] + facet->twins[k] % 3;
        }
    }
    return wrap;
}

bool brz_wrap_points(Arena *arena, const brz_vec3 *points, uint32_t count, uint32_t max_points,
                     Wrap *wrap) {
    Box bounds = bounds_of_points(points, count);
    Vec3 extent = box_extent(bounds);
    double size = larger(extent.x, larger(extent.y, extent.z));
    if (count < 4 || !(size > 0)) {
        return false;
    }
    Wrapper w = {.arena = arena, .points = SCRATCH(arena, GridPoint, count)};
    for (uint32_t i = 0; i < count; i++) {
        Vec3 p = v3_scale(v3_sub(v3_widen(points[i]), bounds.low), GRID_STEPS / size);
        w.points[i] =
            (GridPoint){(int32_t)(p.x + 0.5), (int32_t)(p.y + 0.5), (int32_t)(p.z + 0.5), NO_INDEX};
    }
    SCRATCH_RESERVE(arena, &w.facets, 192);
    SCRATCH_RESERVE(arena, &w.waiting, 64);
    SCRATCH_RESERVE(arena, &w.visible, 32);
    if (!start_tetrahedron(&w, count)) {
        return false;
    }
    if (count <= max_points) {
        for (uint32_t i = 0; i < w.waiting.count; i++) {
            if (!w.facets.items[w.waiting.items[i]].is_gone) {
                add_point(&w, w.waiting.items[i]);
            }
        }
    } else {
        for (uint32_t f = most_urgent(&w); f != NO_INDEX && w.live_count / 2 + 2 < max_points;
             f = most_urgent(&w)) {
            add_point(&w, f);
        }
    }
    *wrap = collect(&w, points);
    return true;
}
