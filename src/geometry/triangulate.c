/* Sorts loops into regions, and joins each hole to its outer loop by a bridge: a pair of opposite
 * edges. What is left is one ring a region, for the ear clipper. */
#include "geometry/triangulate.h"

#include "base/vector.h"
#include "geometry/triangulate_ring.h"

#include <stdlib.h>

#define NO_LOOP UINT32_MAX

typedef struct Loop {
    uint32_t first, count;
    uint32_t rightmost;
    uint32_t owner; /* the outer loop of a hole; for any other loop, itself */
    double area;    /* times 2 */
    double right;
} Loop;

/* Of up to this many corners, a convex loop becomes a fan. */
enum { FAN_CORNERS = 8 };
/* Of up to this many points, an outline that came out folded is filled again, with care. */
enum { MOST_FOR_CARE = 4096 };

static bool try_fan(const Outline *outline, Triangulation *result) {
    uint32_t first = outline->loop_starts[0], count = outline->loop_starts[1] - first;
    if (count > FAN_CORNERS) {
        return false;
    }
    const Point2 *points = outline->points + first;
    Point2 a = points[count - 2], b = points[count - 1];
    for (uint32_t i = 0; i < count && count > 3; i++) {
        Point2 c = points[i];
        if (!(turn_of(a, b, c) > outline->tolerance * (fabs(c.x - a.x) + fabs(c.y - a.y)))) {
            return false;
        }
        a = b;
        b = c;
    }
    for (uint32_t i = 2; i < count; i++) {
        uint32_t *triangle = &result->triangles[3 * result->triangle_count++];
        triangle[0] = first;
        triangle[1] = first + i - 1;
        triangle[2] = first + i;
    }
    result->region_starts[++result->region_count] = result->triangle_count;
    return true;
}

static Loop measure_loop(const Outline *outline, uint32_t index) {
    uint32_t first = outline->loop_starts[index], end = outline->loop_starts[index + 1];
    const Point2 *points = outline->points;
    Loop loop = {.first = first, .count = end - first, .rightmost = first, .owner = index};
    for (uint32_t i = first + 1; i < end; i++) {
        loop.area += turn_of(points[first], points[i - 1], points[i]);
        loop.rightmost = points[i].x > points[loop.rightmost].x ? i : loop.rightmost;
    }
    loop.right = points[loop.rightmost].x;
    return loop;
}

static bool loop_holds(const Point2 *points, const Loop *loop, Point2 p) {
    int winding = 0;
    Point2 a = points[loop->first + loop->count - 1];
    for (uint32_t i = 0; i < loop->count; i++) {
        Point2 b = points[loop->first + i];
        winding += winding_step(a, b, p);
        a = b;
    }
    return winding > 0;
}

/* The smallest outer loop round the hole. One may touch the other, so three points vote. */
static uint32_t find_owner(const Outline *outline, const Loop *loops, uint32_t index) {
    const Loop *hole = &loops[index];
    uint32_t owner = NO_LOOP;
    for (uint32_t i = 0; i < outline->loop_count; i++) {
        if (loops[i].area < -hole->area ||
            (owner != NO_LOOP && loops[i].area >= loops[owner].area)) {
            continue;
        }
        int votes = 0;
        for (uint32_t k = 0; k < 3; k++) {
            const Point2 *edge = &outline->points[hole->first];
            uint32_t at = k * hole->count / 3;
            Point2 a = edge[at], b = edge[(at + 1) % hole->count];
            votes +=
                loop_holds(outline->points, &loops[i], (Point2){(a.x + b.x) / 2, (a.y + b.y) / 2});
        }
        owner = votes >= 2 ? i : owner;
    }
    return owner == NO_LOOP ? index : owner;
}

/* `corners` is indexed like the points. Mirroring makes a clockwise loop counter-clockwise. */
static void link_loop(const Point2 *points, const Loop *loop, bool mirror, RingCorner *corners) {
    uint32_t last = loop->first + loop->count - 1;
    for (uint32_t i = loop->first; i <= last; i++) {
        corners[i] = (RingCorner){.at = {points[i].x, mirror ? -points[i].y : points[i].y},
                                  .previous = &corners[i == loop->first ? last : i - 1],
                                  .next = &corners[i == last ? loop->first : i + 1],
                                  .point = i};
    }
}

/* Whether the way from the corner to `p` starts inside the polygon. */
static bool opens_toward(const RingCorner *corner, Point2 p) {
    Point2 a = corner->previous->at, b = corner->at, c = corner->next->at;
    bool left_of_first = turn_of(a, b, p) >= 0, left_of_second = turn_of(b, c, p) >= 0;
    return turn_of(a, b, c) > 0 ? left_of_first && left_of_second : left_of_first || left_of_second;
}

/* The right end of the first rising edge that a ray from `p` to the right meets, or null. */
static RingCorner *cast_right(RingCorner *ring, Point2 p, double touch, Point2 *hit) {
    RingCorner *corner = ring, *found = NULL;
    *hit = (Point2){INFINITY, p.y};
    do {
        Point2 a = corner->at, b = corner->next->at;
        if (a.y <= p.y && p.y <= b.y && a.y < b.y && turn_of(a, b, p) >= -touch * (b.y - a.y)) {
            double x = a.x + (b.x - a.x) * ((p.y - a.y) / (b.y - a.y));
            if (x < hit->x) {
                hit->x = x;
                found = a.y == p.y || (b.y != p.y && a.x > b.x) ? corner : corner->next;
            }
        }
        corner = corner->next;
    } while (corner != ring);
    return found;
}

/* A corner that `p` can see: the ray's, unless others hide it; then the one of those that is
 * closest to the ray in angle. */
static RingCorner *find_visible(RingCorner *ring, Point2 p, double touch) {
    Point2 hit;
    RingCorner *best = cast_right(ring, p, touch, &hit);
    if (!best) {
        return ring;
    }
    Point2 end = best->at;
    double side = end.y >= p.y ? 1 : -1;
    bool best_opens = opens_toward(best, p);
    RingCorner *corner = ring;
    do {
        Point2 q = corner->at;
        if (q.x >= p.x && q.x <= end.x && side * (q.y - p.y) >= 0 &&
            side * turn_of(hit, end, q) >= 0 && side * turn_of(end, p, q) >= 0 &&
            opens_toward(corner, p)) {
            double lower = side * turn_of(p, q, best->at);
            if (!best_opens || lower > 0 || (lower == 0 && q.x < best->at.x)) {
                best = corner;
                best_opens = true;
            }
        }
        corner = corner->next;
    } while (corner != ring);
    return best;
}

static void bridge(RingCorner *outer, RingCorner *hole, RingCorner *copies) {
    RingCorner *hole_again = &copies[0], *outer_again = &copies[1];
    *hole_again = *hole;
    *outer_again = *outer;
    hole->previous->next = hole_again;
    hole_again->next = outer_again;
    outer_again->previous = hole_again;
    outer->next->previous = outer_again;
    outer->next = hole;
    hole->previous = outer;
}

/* Bridges the hole at a corner where it touches the ring, if there is one. */
static bool bridge_at_touch(RingCorner *ring, RingCorner *hole, double touch, RingCorner *copies) {
    RingCorner *inner = hole;
    do {
        RingCorner *outer = ring;
        do {
            if (fabs(outer->at.x - inner->at.x) + fabs(outer->at.y - inner->at.y) <= touch &&
                opens_toward(outer, inner->next->at) && opens_toward(inner, outer->next->at)) {
                bridge(outer, inner, copies);
                return true;
            }
            outer = outer->next;
        } while (outer != ring);
        inner = inner->next;
    } while (inner != hole);
    return false;
}

static void join_hole(const Filling *filling, RingCorner *ring, RingCorner *hole,
                      RingCorner *copies) {
    double touch = filling->is_careful ? WIDEST_TOUCH * filling->tolerance : 0;
    if (!filling->is_careful || !bridge_at_touch(ring, hole, touch, copies)) {
        bridge(find_visible(ring, hole->at, touch), hole, copies);
    }
}

/* By region, the outer loop first, then its holes from the right. */
static int compare_loops(const void *first, const void *second) {
    const Loop *a = first, *b = second;
    if (a->owner != b->owner) {
        return a->owner < b->owner ? -1 : 1;
    }
    if (a->area >= 0 || b->area >= 0) {
        return (b->area >= 0) - (a->area >= 0);
    }
    if (a->right != b->right) {
        return a->right > b->right ? -1 : 1;
    }
    return (a->first > b->first) - (a->first < b->first);
}

static void fill_regions(Arena *arena, const Outline *outline, Filling *filling) {
    ArenaMark mark = arena_mark(arena);
    Triangulation *result = &filling->result;
    uint32_t loop_count = outline->loop_count, point_count = outline->loop_starts[loop_count];
    Loop *loops = SCRATCH(arena, Loop, loop_count);
    for (uint32_t i = 0; i < loop_count; i++) {
        loops[i] = measure_loop(outline, i);
    }
    bool has_holes = false;
    for (uint32_t i = 0; i < loop_count; i++) {
        loops[i].owner = loops[i].area < 0 ? find_owner(outline, loops, i) : i;
        has_holes |= loops[i].owner != i;
    }
    if (has_holes) {
        qsort(loops, loop_count, sizeof *loops, compare_loops);
    }
    RingCorner *corners = SCRATCH(arena, RingCorner, point_count + 2 * (size_t)loop_count);
    for (uint32_t i = 0; i < loop_count;) {
        const Loop *outer = &loops[i++];
        link_loop(outline->points, outer, outer->area < 0, corners);
        RingCorner *ring = &corners[outer->first];
        uint32_t count = outer->count;
        for (; i < loop_count && loops[i].owner == outer->owner; i++) {
            link_loop(outline->points, &loops[i], false, corners);
            join_hole(filling, ring, &corners[loops[i].rightmost], &corners[point_count + 2 * i]);
            count += loops[i].count + 2;
        }
        brz_clip_ears(arena, ring, count, filling);
        result->region_starts[++result->region_count] = result->triangle_count;
    }
    brz_arena_rewind(arena, mark);
}

static Filling start_filling(Arena *arena, const Outline *outline, bool is_careful) {
    size_t most = outline->loop_starts[outline->loop_count] + 2 * (size_t)outline->loop_count;
    Filling filling = {.tolerance = outline->tolerance, .is_careful = is_careful};
    filling.result.triangles = SCRATCH(arena, uint32_t, 3 * most);
    filling.result.region_starts = SCRATCH(arena, uint32_t, outline->loop_count + 1);
    filling.result.region_starts[0] = 0;
    return filling;
}

Triangulation brz_triangulate(Arena *arena, const Outline *outline) {
    Filling quick = start_filling(arena, outline, false);
    if (outline->loop_count != 1 || !try_fan(outline, &quick.result)) {
        fill_regions(arena, outline, &quick);
    }
    if (quick.flipped == 0 || outline->loop_starts[outline->loop_count] > MOST_FOR_CARE) {
        return quick.result;
    }
    Filling careful = start_filling(arena, outline, true);
    fill_regions(arena, outline, &careful);
    return careful.flipped < quick.flipped ? careful.result : quick.result;
}
