/* The face that a split leaves between two halves, as convex polygons.
 *
 * Later planes cut every polygon that they cross, so the polygons should be few and short.
 * Triangles between the points of a long, hollow outline are neither. Such an outline is halved,
 * again and again, until each part has few hollow corners; and a part's triangles are merged where
 * they can be. */
#include "fracture/carve/cells.h"

#include "base/sets.h"
#include "geometry/triangulate.h"

enum { MOST_HOLLOW_CORNERS = 10, DEEPEST = 24 };

typedef struct Cap {
    Cells *cells;
    Polygon face; /* without corners */
    Vec3 axes[2];
    double tolerance; /* m by which a straight corner may be off its line */
} Cap;

typedef struct Loops {
    uint32_t *points, *starts;
    Point2 *flat; /* for each of the points */
    uint32_t count;
} Loops;

static CellPoint *point_at(const Cap *cap, uint32_t point) {
    return &cap->cells->points.items[point];
}

/* By the numbers of the points alone. Each point's `number` is its first unused side. */
static Loops chain_sides(const Cap *cap, Sides sides) {
    Arena *arena = cap->cells->arena;
    uint32_t *next = SCRATCH(arena, uint32_t, sides.count), placed = 0;
    for (uint32_t i = 0; i < sides.count; i++) {
        point_at(cap, sides.items[i].from)->number = NO_INDEX;
        point_at(cap, sides.items[i].to)->number = NO_INDEX;
    }
    for (uint32_t i = 0; i < sides.count; i++) {
        next[i] = point_at(cap, sides.items[i].from)->number;
        point_at(cap, sides.items[i].from)->number = i;
    }
    Loops loops = {SCRATCH(arena, uint32_t, sides.count),
                   SCRATCH(arena, uint32_t, sides.count / 3 + 1),
                   SCRATCH(arena, Point2, sides.count), 0};
    loops.starts[0] = 0;
    for (uint32_t i = 0; i < sides.count; i++) {
        for (uint32_t index = sides.items[i].from; point_at(cap, index)->number != NO_INDEX;) {
            CellPoint *point = point_at(cap, index);
            uint32_t side = point->number;
            point->number = next[side];
            loops.flat[placed] = (Point2){v3_dot(cap->axes[0], point->position),
                                          v3_dot(cap->axes[1], point->position)};
            loops.points[placed++] = index;
            index = sides.items[side].to;
        }
        if (placed - loops.starts[loops.count] >= 3) {
            loops.starts[++loops.count] = placed;
        }
        placed = loops.starts[loops.count];
    }
    return loops;
}

/* Whether the way from `a` through `b` to `c` turns right, or back on itself. */
static bool is_hollow(const Cap *cap, Point2 a, Point2 b, Point2 c) {
    double ux = b.x - a.x, uy = b.y - a.y, vx = c.x - b.x, vy = c.y - b.y;
    double turn = ux * vy - uy * vx;
    bool is_straight = fabs(turn) <= cap->tolerance * (fabs(ux + vx) + fabs(uy + vy));
    return is_straight ? ux * vx + uy * vy < 0 : turn < 0;
}

typedef struct Hollows {
    uint32_t count;
    Box bounds;
    bool is_convex; /* each loop has none, and goes round once */
} Hollows;

static Hollows find_hollows(const Cap *cap, const Loops *loops) {
    Hollows hollows = {0, box_empty(), true};
    for (uint32_t i = 0; i < loops->count; i++) {
        const Point2 *points = loops->flat + loops->starts[i];
        uint32_t count = loops->starts[i + 1] - loops->starts[i], reversals = 0;
        double area = 0;
        for (uint32_t a = count - 2, b = count - 1, c = 0; c < count; a = b, b = c++) {
            if (is_hollow(cap, points[a], points[b], points[c])) {
                hollows.count++;
                hollows.bounds = box_include(hollows.bounds, v3(points[b].x, points[b].y, 0));
            }
            reversals += (points[b].x - points[a].x + 0.618 * (points[b].y - points[a].y) > 0) !=
                         (points[c].x - points[b].x + 0.618 * (points[c].y - points[b].y) > 0);
            area += (points[b].x - points[0].x) * (points[c].y - points[0].y) -
                    (points[c].x - points[0].x) * (points[b].y - points[0].y);
        }
        hollows.is_convex &= hollows.count == 0 && area > 0 && reversals <= 2;
    }
    return hollows;
}

static void add_face(const Cap *cap, uint32_t *corners, uint32_t count) {
    Polygon face = cap->face;
    face.corners = corners;
    face.count = count;
    brz_add_polygon(cap->cells, face);
}

/* An edge of a triangle, from its corner, in the ring of the polygon that it is now part of. */
typedef struct Ring {
    uint32_t before, after; /* NO_INDEX once it has gone */
} Ring;

static void try_merge(const Cap *cap, const Point2 *flat, const uint32_t *corners, Ring *ring,
                      uint32_t *faces, const uint32_t *twins) {
    for (int k = 0; k < 2; k++) {
        uint32_t own = twins[k], onward = ring[ring[twins[!k]].after].after;
        if (is_hollow(cap, flat[corners[ring[own].before]], flat[corners[own]],
                      flat[corners[onward]])) {
            return;
        }
    }
    if (sets_root(faces, twins[0] / 3) == sets_root(faces, twins[1] / 3)) {
        return;
    }
    sets_join(faces, twins[0] / 3, twins[1] / 3);
    for (int k = 0; k < 2; k++) {
        uint32_t before = ring[twins[k]].before, after = ring[twins[!k]].after;
        ring[before].after = after;
        ring[after].before = before;
    }
    ring[twins[0]].after = ring[twins[1]].after = NO_INDEX;
}

/* Hertel and Mehlhorn's way: a diagonal goes if both its ends stay convex without it. */
static void add_merged_triangles(const Cap *cap, const Loops *loops) {
    Arena *arena = cap->cells->arena;
    Triangulation filled = brz_triangulate(
        arena, &(Outline){loops->flat, loops->starts, loops->count, cap->cells->clearance});
    const uint32_t *corners = filled.triangles;
    uint32_t count = 3 * filled.triangle_count;
    uint32_t *faces = sets_create(arena, filled.triangle_count);
    Ring *ring = SCRATCH(arena, Ring, count);
    for (uint32_t i = 0; i < count; i++) {
        ring[i] = (Ring){i - i % 3 + (i + 2) % 3, i - i % 3 + (i + 1) % 3};
    }
    /* The edges seen so far, in a list for each corner that they start at. The last are longest. */
    uint32_t *first = blank_indices(arena, loops->starts[loops->count]),
             *next = SCRATCH(arena, uint32_t, count);
    for (uint32_t i = count; i-- > 0;) {
        uint32_t twin = first[corners[i - i % 3 + (i + 1) % 3]];
        while (twin != NO_INDEX && corners[twin - twin % 3 + (twin + 1) % 3] != corners[i]) {
            twin = next[twin];
        }
        if (twin != NO_INDEX && ring[twin].after != NO_INDEX) {
            try_merge(cap, loops->flat, corners, ring, faces, (const uint32_t[]){i, twin});
        }
        next[i] = first[corners[i]];
        first[corners[i]] = i;
    }
    uint32_t *points = SCRATCH(arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t size = 0;
        for (uint32_t edge = i, after; (after = ring[edge].after) != NO_INDEX; edge = after) {
            points[size++] = loops->points[corners[edge]];
            ring[edge].after = NO_INDEX;
        }
        if (size > 0) {
            add_face(cap, points, size);
            points += size;
        }
    }
}

/* With the points that the halving of the part beside it has put on them. */
static Sides refresh_sides(const Cap *cap, Sides sides) {
    Arena *arena = cap->cells->arena;
    Sides fresh = {0};
    IndexArray points = {0};
    SCRATCH_RESERVE(arena, &fresh, sides.count + 4);
    for (uint32_t i = 0; i < sides.count; i++) {
        points.count = 0;
        brz_follow_edge(cap->cells, sides.items[i].from, sides.items[i].to, &points);
        for (uint32_t k = 0; k < points.count; k++) {
            SCRATCH_PUSH(arena, &fresh,
                         (Side){points.items[k],
                                k + 1 < points.count ? points.items[k + 1] : sides.items[i].to});
        }
    }
    return fresh;
}

/* The n-th side that crosses the line forward is joined to the n-th that comes back, so both parts
 * close up, whatever the order of crossings that lie close together. */
static void halve(const Cap *cap, const Loops *loops, Box hollows, Sides *parts) {
    Cells *cells = cap->cells;
    uint32_t count = loops->starts[loops->count];
    int axis = longest_axis(box_extent(hollows));
    double middle = v3_at(box_centre(hollows), axis), lowest = INFINITY;
    IndexArray points = {SCRATCH(cells->arena, uint32_t, count), 0, count};
    uint32_t mark = ++cells->mark;
    for (uint32_t i = 0; i < count; i++) {
        CellPoint *point = point_at(cap, loops->points[i]);
        point->height = v3_dot(cap->axes[axis], point->position) - middle;
        lowest = smaller(lowest, v3_dot(cap->axes[!axis], point->position));
        if (point->mark != mark) {
            point->mark = mark;
            ARRAY_APPEND(&points, loops->points[i]);
        }
    }
    brz_move_plane_clear(cells, points.items, points.count);
    ARRAY(Keyed) crossings[2] = {0};
    for (uint32_t loop = 0; loop < loops->count; loop++) {
        for (uint32_t b = loops->starts[loop], a = loops->starts[loop + 1] - 1;
             b < loops->starts[loop + 1]; a = b++) {
            uint32_t from = loops->points[a], to = loops->points[b];
            bool is_ahead = point_at(cap, from)->height > 0;
            if (is_ahead != (point_at(cap, to)->height > 0)) {
                uint32_t crossing =
                    brz_split_edge(cells, is_ahead ? to : from, is_ahead ? from : to);
                double along =
                    larger(v3_dot(cap->axes[!axis], point_at(cap, crossing)->position) - lowest, 0);
                SCRATCH_PUSH(cells->arena, &crossings[is_ahead],
                             (Keyed){falling_key(along), crossing});
                SCRATCH_PUSH(cells->arena, &parts[!is_ahead], (Side){crossing, to});
                to = crossing;
            }
            SCRATCH_PUSH(cells->arena, &parts[is_ahead], (Side){from, to});
        }
    }
    brz_sort_keyed(cells->arena, crossings[0].items, crossings[0].count);
    brz_sort_keyed(cells->arena, crossings[1].items, crossings[1].count);
    for (uint32_t i = 0; i < crossings[0].count; i++) {
        uint32_t forward = crossings[0].items[i].item, back = crossings[1].items[i].item;
        SCRATCH_PUSH(cells->arena, &parts[0], (Side){forward, back});
        SCRATCH_PUSH(cells->arena, &parts[1], (Side){back, forward});
    }
}

static void fill(const Cap *cap, Sides sides, uint32_t depth) {
    Loops loops = chain_sides(cap, sides);
    Hollows hollows = find_hollows(cap, &loops);
    for (int half = 0; depth == 0 && half < 2; half++) {
        cell_at(cap->cells, cap->face.cells[half])->may_be_apart |= loops.count != 1;
    }
    if (hollows.is_convex) {
        for (uint32_t i = 0; i < loops.count; i++) {
            add_face(cap, loops.points + loops.starts[i], loops.starts[i + 1] - loops.starts[i]);
        }
    } else if (hollows.count > MOST_HOLLOW_CORNERS && depth < DEEPEST &&
               diagonal_of(hollows.bounds) > 100 * cap->cells->clearance) {
        Sides parts[2] = {0};
        halve(cap, &loops, hollows.bounds, parts);
        fill(cap, parts[0], depth + 1);
        fill(cap, refresh_sides(cap, parts[1]), depth + 1);
    } else {
        add_merged_triangles(cap, &loops);
    }
}

void brz_add_cap(Cells *cells, Sides sides, Halves halves, Vec3 normal) {
    Vec3 across = v3_perpendicular(normal);
    Cap cap = {.cells = cells,
               .face = {.triangle = NO_INDEX,
                        .cells = {halves.back, halves.front},
                        .normal = v3_narrow(normal),
                        .is_flat = cells->cuts_flat},
               .axes = {across, v3_cross(normal, across)},
               .tolerance = cells->clearance / 4};
    fill(&cap, sides, 0);
}
