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

static inline bool same_point2(Point2 a, Point2 b) {
    return a.x == b.x && a.y == b.y;
}

/* Appends up to count - 2 triangles for the `count` corners of the ring, and uses it up. */
void brz_clip_ears(Arena *arena, RingCorner *ring, uint32_t count, double tolerance,
                   Triangulation *result);

#endif
