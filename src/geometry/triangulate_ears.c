/* Ear clipping. Corners wait in a queue, and the neighbours of a clipped ear go to its back, so
 * small triangles come first and few are long. When no ear is left the tolerance drops, and in the
 * end the smallest corner is clipped whatever it covers: that is what makes it always finish. */
#include "geometry/triangulate_ring.h"

#include "base/array.h"
#include "base/vector.h"

enum { BLOCKERS_A_STRIP = 4, STRICT_LEVELS = 3, FEW_CORNERS = 64 };

#define NO_TICKET UINT32_MAX

typedef struct Clipper {
    Arena *arena;
    Filling *filling;
    RingCorner *ring;
    uint32_t count;
    double tolerance;
    ARRAY(RingCorner *) queue;
    uint32_t served;
    /* The corners that blocked at the start, sorted into upright strips. */
    RingCorner **blockers;
    uint32_t *strip_starts;
    uint32_t strip_count;
    double left, strips_a_unit;
} Clipper;

/* The turn that a point at the tolerance from the line ac makes, near enough. */
static double slack_of(const Clipper *clipper, Point2 a, Point2 c) {
    return clipper->tolerance * larger(fabs(c.x - a.x), fabs(c.y - a.y));
}

static double slack_round(const Clipper *clipper, const RingCorner *corner) {
    return larger(slack_of(clipper, corner->previous->at, corner->at),
                  slack_of(clipper, corner->at, corner->next->at));
}

static bool is_convex(const Clipper *clipper, const RingCorner *corner) {
    Point2 a = corner->previous->at, c = corner->next->at;
    return turn_of(a, corner->at, c) > slack_of(clipper, a, c);
}

static uint32_t strip_of(const Clipper *clipper, double x) {
    double strip = (x - clipper->left) * clipper->strips_a_unit;
    return (uint32_t)clamp(strip, 0, clipper->strip_count - 1);
}

static void sort_blockers(Clipper *clipper) {
    uint32_t count = 0;
    double left = INFINITY, right = -INFINITY;
    RingCorner *corner = clipper->ring;
    for (uint32_t i = 0; i < clipper->count; i++, corner = corner->next) {
        corner->blocks = !is_convex(clipper, corner);
        count += corner->blocks;
        left = smaller(left, corner->at.x);
        right = larger(right, corner->at.x);
    }
    clipper->strip_count = count / BLOCKERS_A_STRIP + 1;
    clipper->left = left;
    clipper->strips_a_unit = right > left ? clipper->strip_count / (right - left) : 0;
    clipper->blockers = SCRATCH(clipper->arena, RingCorner *, count);
    uint32_t *starts = SCRATCH_ZEROED(clipper->arena, uint32_t, clipper->strip_count + 2);
    for (uint32_t i = 0; i < clipper->count; i++, corner = corner->next) {
        starts[strip_of(clipper, corner->at.x) + 2] += corner->blocks;
    }
    for (uint32_t i = 2; i < clipper->strip_count + 2; i++) {
        starts[i] += starts[i - 1];
    }
    for (uint32_t i = 0; i < clipper->count; i++, corner = corner->next) {
        if (corner->blocks) {
            clipper->blockers[starts[strip_of(clipper, corner->at.x) + 1]++] = corner;
        }
    }
    clipper->strip_starts = starts;
}

static bool is_ear(const Clipper *clipper, const RingCorner *corner) {
    Point2 a = corner->previous->at, b = corner->at, c = corner->next->at;
    double slack = slack_of(clipper, a, c);
    if (!(turn_of(a, b, c) > slack)) {
        return false;
    }
    double left = smaller(a.x, smaller(b.x, c.x)) - clipper->tolerance;
    double right = larger(a.x, larger(b.x, c.x)) + clipper->tolerance;
    double bottom = smaller(a.y, smaller(b.y, c.y)) - clipper->tolerance;
    double top = larger(a.y, larger(b.y, c.y)) + clipper->tolerance;
    uint32_t end = clipper->strip_starts[strip_of(clipper, right) + 1];
    for (uint32_t i = clipper->strip_starts[strip_of(clipper, left)]; i < end; i++) {
        const RingCorner *other = clipper->blockers[i];
        Point2 p = other->at;
        bool near = other->blocks & (p.y >= bottom) & (p.y <= top) & (p.x >= left) & (p.x <= right);
        if (near && turn_of(c, a, p) >= -slack && turn_of(a, b, p) >= 0 && turn_of(b, c, p) >= 0 &&
            !same_point2(p, a) && !same_point2(p, b) && !same_point2(p, c)) {
            return false;
        }
    }
    return true;
}

/* Whether an edge passes through the part of a triangle that is deeper than the tolerance. */
static bool enters(const Clipper *clipper, const Point2 triangle[3], Point2 from, Point2 to) {
    double start = 0, end = 1;
    for (int k = 0; k < 3; k++) {
        Point2 a = triangle[k], b = triangle[(k + 1) % 3];
        double slack = slack_of(clipper, a, b);
        double first = turn_of(a, b, from) - slack, second = turn_of(a, b, to) - slack;
        if (first <= 0 && second <= 0) {
            return false;
        }
        start = first < 0 ? larger(start, first / (first - second)) : start;
        end = second < 0 ? smaller(end, first / (first - second)) : end;
    }
    return start < end;
}

/* Asks only what the ring covers, so it does not matter how its corners touch. */
static bool is_covered(const Clipper *clipper, const RingCorner *corner) {
    Point2 triangle[3] = {corner->previous->at, corner->at, corner->next->at};
    if (!(turn_of(triangle[0], triangle[1], triangle[2]) > slack_round(clipper, corner))) {
        return false;
    }
    Point2 centre = {(triangle[0].x + triangle[1].x + triangle[2].x) / 3,
                     (triangle[0].y + triangle[1].y + triangle[2].y) / 3};
    int winding = 0;
    for (uint32_t i = 0; i < clipper->count; i++, corner = corner->next) {
        if (enters(clipper, triangle, corner->at, corner->next->at)) {
            return false;
        }
        winding += winding_step(corner->at, corner->next->at, centre);
    }
    return winding > 0;
}

static void enqueue(Clipper *clipper, RingCorner *corner) {
    corner->ticket = clipper->queue.count;
    SCRATCH_PUSH(clipper->arena, &clipper->queue, corner);
}

static void enqueue_all(Clipper *clipper) {
    clipper->queue.count = clipper->served = 0;
    RingCorner *corner = clipper->ring;
    for (uint32_t i = 0; i < clipper->count; i++, corner = corner->next) {
        enqueue(clipper, corner);
    }
}

static void emit(const Clipper *clipper, const RingCorner *corner) {
    double turn = turn_of(corner->previous->at, corner->at, corner->next->at);
    if (turn < 0 && turn < -slack_round(clipper, corner)) {
        clipper->filling->flipped -= turn;
    }
    Triangulation *result = &clipper->filling->result;
    uint32_t a = corner->previous->point, b = corner->point, c = corner->next->point;
    /* The two ends of a bridge are one point. */
    if (a != b && b != c && c != a) {
        uint32_t *triangle = &result->triangles[3 * result->triangle_count++];
        triangle[0] = a;
        triangle[1] = b;
        triangle[2] = c;
    }
}

static void clip(Clipper *clipper, RingCorner *corner) {
    emit(clipper, corner);
    RingCorner *neighbours[2] = {corner->previous, corner->next};
    neighbours[0]->next = neighbours[1];
    neighbours[1]->previous = neighbours[0];
    corner->blocks = false;
    corner->ticket = NO_TICKET;
    clipper->ring = neighbours[1];
    clipper->count--;
    for (int i = 0; i < 2; i++) {
        neighbours[i]->blocks = neighbours[i]->blocks && !is_convex(clipper, neighbours[i]);
        enqueue(clipper, neighbours[i]);
    }
}

static void clip_queued_ears(Clipper *clipper) {
    for (; clipper->count > 3 && clipper->served < clipper->queue.count; clipper->served++) {
        RingCorner *corner = clipper->queue.items[clipper->served];
        if (corner->ticket == clipper->served &&
            (clipper->filling->is_careful ? is_covered(clipper, corner)
                                          : is_ear(clipper, corner))) {
            clip(clipper, corner);
        }
    }
}

static double size_of_corner(const RingCorner *corner) {
    return fabs(turn_of(corner->previous->at, corner->at, corner->next->at));
}

static RingCorner *smallest_corner(const Clipper *clipper) {
    RingCorner *corner = clipper->ring, *smallest = corner;
    double least = INFINITY;
    for (uint32_t i = 0; i < clipper->count; i++, corner = corner->next) {
        double size = size_of_corner(corner);
        if (size < least) {
            least = size;
            smallest = corner;
        }
    }
    return smallest;
}

void brz_clip_ears(Arena *arena, RingCorner *ring, uint32_t count, Filling *filling) {
    ArenaMark mark = arena_mark(arena);
    double tolerance = filling->tolerance;
    Clipper clipper = {
        .arena = arena, .filling = filling, .ring = ring, .count = count, .tolerance = tolerance};
    SCRATCH_RESERVE(arena, &clipper.queue, 3 * (size_t)count);
    sort_blockers(&clipper);
    for (int level = 0; level < (filling->is_careful ? 1 : STRICT_LEVELS) && clipper.count > 3;
         level++) {
        clipper.tolerance = level == 0 ? tolerance : level == 1 ? tolerance / 64 : 0;
        enqueue_all(&clipper);
        clip_queued_ears(&clipper);
    }
    while (clipper.count > 3) {
        RingCorner *corner = smallest_corner(&clipper);
        bool loosens = filling->is_careful && clipper.tolerance < WIDEST_TOUCH * tolerance &&
                       size_of_corner(corner) > slack_round(&clipper, corner);
        if (loosens) {
            clipper.tolerance *= 4;
        } else {
            clip(&clipper, corner);
        }
        if (loosens || clipper.count <= FEW_CORNERS) {
            enqueue_all(&clipper);
        }
        clip_queued_ears(&clipper);
    }
    emit(&clipper, clipper.ring);
    brz_arena_rewind(arena, mark);
}
