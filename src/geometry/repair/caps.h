/* The holes of open shells, and triangles that would fill them. */
#ifndef BRZ_GEOMETRY_REPAIR_CAPS_H
#define BRZ_GEOMETRY_REPAIR_CAPS_H

#include "geometry/repair/repair.h"

/* Open edges in the order in which a cap runs along them, which is backward. The cap's corner i is
 * the end of edge i, and its side from there to the next corner is that edge's twin. */
typedef struct Hole {
    const uint32_t *edges;
    uint32_t count, shell;
    Vec3 normal; /* the cap's, as long as its area seen from there */
    Box bounds;
    bool is_flat;
    uint32_t next; /* the next hole that shares its cap, or NO_INDEX */
    bool is_inner; /* its cap is that of an earlier hole in the chain */
} Hole;

typedef ARRAY(Hole) Holes;

/* What fills a chain of holes. */
typedef struct Cap {
    IndexArray edges;    /* of all its holes */
    uint32_t *nexts;     /* for each of those, the next round the same hole */
    uint32_t *triangles; /* three indices into `edges` each */
    uint32_t *twins;     /* for each side, a side of the cap, or NO_INDEX on the outline */
    uint32_t triangle_count;
    uint32_t first_hole, hole_count;
} Cap;

static inline uint32_t cap_point(const Repair *repair, const Cap *cap, uint32_t corner) {
    return repair->corners.items[edge_after(cap->edges.items[corner])];
}

static inline Vec3 cap_position(const Repair *repair, const Cap *cap, uint32_t corner) {
    return v3_widen(repair->points.items[cap_point(repair, cap, corner)]);
}

static inline Vec3 cap_normal(const Repair *repair, const Cap *cap, uint32_t triangle) {
    const uint32_t *corners = &cap->triangles[3 * triangle];
    return area_normal(cap_position(repair, cap, corners[0]), cap_position(repair, cap, corners[1]),
                       cap_position(repair, cap, corners[2]));
}

/* Each hole passes each of its points once. A slit of two edges is closed on the spot. Flat holes
 * that lie within one another, as at the end of a pipe, are chained. */
Holes brz_find_holes(Repair *repair, const Shells *shells);

/* Its corners are those of the holes, so it stays within their convex hull. */
Cap brz_plan_cap(const Repair *repair, const Holes *holes, uint32_t first_hole);

/* Whether a triangle of the cap lies flat on one of its neighbours. */
bool brz_cap_folds_at(const Repair *repair, const Cap *cap, uint32_t triangle);

#endif
