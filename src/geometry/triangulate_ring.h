/* What the two halves of the triangulator share: a polygon as a ring of linked corners. */
#ifndef BRZ_GEOMETRY_TRIANGULATE_RING_H
#define BRZ_GEOMETRY_TRIANGULATE_RING_H

#include "geometry/triangulate.h"

#include <stdbool.h>

typedef struct RingCorner RingCorner;

struct RingCorner {
    Point2 at;
    RingCorner *previous, *next;
    uint32_t point;
    uint32_t ticket; /* its place in the queue of possible ears */
    bool blocks;     /* reflex or flat, so that it may lie in another corner's ear */
};

/* Twice the signed area. */
static inline double turn_of(Point2 a, Point2 b, Point2 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/* What the edge from a to b adds to the number of times a loop winds round p. */
static inline int winding_step(Point2 a, Point2 b, Point2 p) {
    bool rises = a.y <= p.y;
    return rises != (b.y <= p.y) && (turn_of(a, b, p) > 0) == rises ? (rises ? 1 : -1) : 0;
}

static inline bool same_point2(Point2 a, Point2 b) {
    return a.x == b.x && a.y == b.y;
}

/* One attempt at an outline. The quick way trusts that loops keep clear of each other. The careful
 * way takes quadratic time, and lets them touch, or cross by up to WIDEST_TOUCH tolerances. */
typedef struct Filling {
    Triangulation result;
    double tolerance;
    bool is_careful;
    double flipped; /* twice the area of the triangles that clearly came out flipped */
} Filling;

enum { WIDEST_TOUCH = 64 };

/* Appends up to count - 2 triangles for the `count` corners of the ring, and uses it up. */
void brz_clip_ears(Arena *arena, RingCorner *ring, uint32_t count, Filling *filling);

#endif
