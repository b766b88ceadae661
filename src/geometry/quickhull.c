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

typedef struct Urgency {
    double squared_distance; /* of the facet's farthest point */
    uint32_t facet;
} Urgency;

typedef struct Quickhull {
    Arena *arena;
    GridPoint *points;
    ARRAY(Facet) facets;
    IndexArray waiting;  /* facets that had points above them when they were made */
    ARRAY(Urgency) heap; /* takes them over if only the farthest points are wanted */
    IndexArray visible;
    uint32_t live_count;
} Quickhull;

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
static inline void assign_point(Quickhull *q, uint32_t point, uint32_t first) {
    GridPoint position = q->points[point];
    Facet *end = q->facets.items + q->facets.count;
    for (Facet *facet = q->facets.items + first; facet < end; facet++) {
        int64_t height = height_above(facet, position);
        if (height > facet->noise) {
            q->points[point].next = facet->first_above;
            facet->first_above = point;
            facet->farthest = height > facet->height ? point : facet->farthest;
            facet->height = height > facet->height ? height : facet->height;
            return;
        }
    }
}

static void queue_facets(Quickhull *q, uint32_t first) {
    for (uint32_t f = first; f < q->facets.count; f++) {
        if (q->facets.items[f].height > 0) {
            SCRATCH_PUSH(q->arena, &q->waiting, f);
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

static bool start_tetrahedron(Quickhull *q, uint32_t count) {
    const GridPoint *points = q->points;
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
        SCRATCH_PUSH(q->arena, &q->facets, facet);
    }
    q->live_count = 4;
    for (uint32_t i = 0; i < count; i++) {
        assign_point(q, i, 0);
    }
    queue_facets(q, 0);
    return true;
}

/* Removes the facets that see the eye, and returns one edge of the hole that they leave. */
static uint32_t remove_visible(Quickhull *q, uint32_t start, GridPoint eye) {
    Facet *facets = q->facets.items;
    uint32_t rim = NO_INDEX;
    q->visible.count = 0;
    facets[start].is_gone = true;
    SCRATCH_PUSH(q->arena, &q->visible, start);
    for (uint32_t i = 0; i < q->visible.count; i++) {
        uint32_t f = q->visible.items[i];
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t other = facets[f].twins[k] / 3;
            if (facets[other].is_gone) {
                continue;
            }
            if (height_above(&facets[other], eye) > 0) {
                facets[other].is_gone = true;
                SCRATCH_PUSH(q->arena, &q->visible, other);
            } else {
                rim = 3 * f + k;
            }
        }
    }
    return rim;
}

static void add_point(Quickhull *q, uint32_t start) {
    uint32_t eye = q->facets.items[start].farthest;
    uint32_t rim = remove_visible(q, start, q->points[eye]);
    uint32_t first = q->facets.count;
    SCRATCH_RESERVE(q->arena, &q->facets, q->visible.count + 2);
    Facet *facets = q->facets.items;
    uint32_t edge = rim;
    do {
        const Facet *old = &facets[edge / 3];
        uint32_t f = q->facets.count++;
        uint32_t outer = old->twins[edge % 3];
        facets[f] =
            facet_through(q->points, old->corners[edge % 3], old->corners[(edge + 1) % 3], eye);
        facets[f].twins[0] = outer;
        facets[f].twins[1] = 3 * (f + 1) + 2;
        facets[f].twins[2] = 3 * (f - 1) + 1;
        facets[outer / 3].twins[outer % 3] = 3 * f;
        edge = edge_after(edge);
        while (facets[facets[edge / 3].twins[edge % 3] / 3].is_gone) {
            edge = edge_after(facets[edge / 3].twins[edge % 3]);
        }
    } while (edge != rim);
    uint32_t last = q->facets.count - 1;
    facets[last].twins[1] = 3 * first + 2;
    facets[first].twins[2] = 3 * last + 1;
    q->live_count += q->facets.count - first - q->visible.count;
    for (uint32_t i = 0; i < q->visible.count; i++) {
        for (uint32_t point = facets[q->visible.items[i]].first_above; point != NO_INDEX;) {
            uint32_t next = q->points[point].next;
            if (point != eye) {
                assign_point(q, point, first);
            }
            point = next;
        }
    }
    queue_facets(q, first);
}

static bool is_more_urgent(Urgency a, Urgency b) {
    return a.squared_distance > b.squared_distance ||
           (a.squared_distance == b.squared_distance && a.facet < b.facet);
}

static void push_urgency(Quickhull *q, Urgency added) {
    SCRATCH_RESERVE(q->arena, &q->heap, 1);
    Urgency *heap = q->heap.items;
    uint32_t at = q->heap.count++;
    for (; at > 0 && is_more_urgent(added, heap[(at - 1) / 2]); at = (at - 1) / 2) {
        heap[at] = heap[(at - 1) / 2];
    }
    heap[at] = added;
}

static uint32_t pop_urgency(Quickhull *q) {
    Urgency *heap = q->heap.items;
    uint32_t top = heap[0].facet, count = --q->heap.count, at = 0;
    for (uint32_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && is_more_urgent(heap[child + 1], heap[child]);
        if (!is_more_urgent(heap[child], heap[count])) {
            break;
        }
        heap[at] = heap[child];
    }
    heap[at] = heap[count];
    return top;
}

/* The facet whose point is farthest out, or NO_INDEX. */
static uint32_t most_urgent(Quickhull *q) {
    for (uint32_t i = 0; i < q->waiting.count; i++) {
        uint32_t f = q->waiting.items[i];
        push_urgency(q, (Urgency){squared_distance(&q->facets.items[f]), f});
    }
    q->waiting.count = 0;
    while (q->heap.count > 0) {
        uint32_t f = pop_urgency(q);
        if (!q->facets.items[f].is_gone) {
            return f;
        }
    }
    return NO_INDEX;
}

static HullMesh collect(Quickhull *q, const brz_vec3 *source) {
    uint32_t *places = SCRATCH(q->arena, uint32_t, q->facets.count);
    uint32_t *triangles = SCRATCH(q->arena, uint32_t, 3 * q->live_count);
    uint32_t *twins = SCRATCH(q->arena, uint32_t, 3 * q->live_count);
    brz_vec3 *points = SCRATCH(q->arena, brz_vec3, q->live_count / 2 + 2);
    HullMesh mesh = {points, triangles, twins, 0, 0};
    for (uint32_t f = 0; f < q->facets.count; f++) {
        const Facet *facet = &q->facets.items[f];
        places[f] = mesh.triangle_count;
        mesh.triangle_count += !facet->is_gone;
        for (int k = 0; k < 3; k++) {
            q->points[facet->corners[k]].next = NO_INDEX;
        }
    }
    for (uint32_t f = 0; f < q->facets.count; f++) {
        const Facet *facet = &q->facets.items[f];
        for (uint32_t k = 0; k < 3 && !facet->is_gone; k++) {
            uint32_t *number = &q->points[facet->corners[k]].next;
            if (*number == NO_INDEX) {
                *number = mesh.point_count++;
                points[*number] = source[facet->corners[k]];
            }
            triangles[3 * places[f] + k] = *number;
            twins[3 * places[f] + k] = 3 * places[facet->twins[k] / 3] + facet->twins[k] % 3;
        }
    }
    return mesh;
}

bool brz_quickhull(Arena *arena, const brz_vec3 *points, uint32_t count, uint32_t max_points,
                   HullMesh *mesh) {
    Box bounds = bounds_of_points(points, count);
    Vec3 extent = box_extent(bounds);
    double size = larger(extent.x, larger(extent.y, extent.z));
    if (count < 4 || !(size > 0)) {
        return false;
    }
    Quickhull q = {.arena = arena, .points = SCRATCH(arena, GridPoint, count)};
    for (uint32_t i = 0; i < count; i++) {
        Vec3 p = v3_scale(v3_sub(v3_widen(points[i]), bounds.low), GRID_STEPS / size);
        q.points[i] =
            (GridPoint){(int32_t)(p.x + 0.5), (int32_t)(p.y + 0.5), (int32_t)(p.z + 0.5), NO_INDEX};
    }
    SCRATCH_RESERVE(arena, &q.facets, 192);
    SCRATCH_RESERVE(arena, &q.waiting, 64);
    SCRATCH_RESERVE(arena, &q.visible, 32);
    if (!start_tetrahedron(&q, count)) {
        return false;
    }
    if (count <= max_points) {
        for (uint32_t i = 0; i < q.waiting.count; i++) {
            if (!q.facets.items[q.waiting.items[i]].is_gone) {
                add_point(&q, q.waiting.items[i]);
            }
        }
    } else {
        SCRATCH_RESERVE(arena, &q.heap, 64);
        for (uint32_t f = most_urgent(&q); f != NO_INDEX && q.live_count / 2 + 2 < max_points;
             f = most_urgent(&q)) {
            add_point(&q, f);
        }
    }
    *mesh = collect(&q, points);
    return true;
}
