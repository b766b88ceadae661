/* What the contact routines share: groups of vertices, and the last steps to a patch. */
#ifndef BRZ_COLLISION_PATCH_H
#define BRZ_COLLISION_PATCH_H

#include "base/lanes.h"
#include "collision/collide.h"
#include "collision/f3.h"

/* Clipping one face by another can give a corner for each of either. */
enum { MAX_CANDIDATES = 2 * HULL_MAX_VERTICES };

static inline brz_vec3 frame_turn(const Frame *frame, brz_vec3 v) {
    return rows_turn(frame->rows, v);
}

static inline brz_vec3 frame_unturn(const Frame *frame, brz_vec3 v) {
    return rows_unturn(frame->rows, v);
}

static inline Lanes3 lanes3_spread(brz_vec3 v) {
    return lanes3_of(v.x, v.y, v.z);
}

static inline Lanes3 load_vertices(const VertexGroup *group) {
    return lanes3_load(group->x, group->y, group->z);
}

static inline void put_lane(VertexGroup *group, uint32_t lane, brz_vec3 v) {
    group->x[lane] = v.x;
    group->y[lane] = v.y;
    group->z[lane] = v.z;
}

static inline uint32_t groups_of(uint32_t count) {
    return (count + 3) / 4;
}

static inline float lowest_along(const Polytope *polytope, brz_vec3 direction) {
    Lanes3 along = lanes3_spread(direction);
    Lanes least = lanes_of(INFINITY);
    for (uint32_t i = 0; i < groups_of(polytope->vertex_count); i++) {
        least = lanes_min(least, lanes3_dot(load_vertices(&polytope->vertices[i]), along));
    }
    return lanes_least(least);
}

/* A bit for each vertex that is no higher than `limit` above the plane. */
static inline uint32_t vertices_below(const VertexGroup *groups, uint32_t count, HullFace plane,
                                      float limit) {
    Lanes3 normal = lanes3_spread(plane.normal);
    Lanes ceiling = lanes_of(plane.offset + limit);
    uint32_t below = 0;
    for (uint32_t i = 0; i < groups_of(count); i++) {
        below |= lanes_at_most(lanes3_dot(load_vertices(&groups[i]), normal), ceiling) << (4 * i);
    }
    return below & (UINT32_MAX >> (32 - count));
}

/* m by which a body may cut into a face and still count as sliding over it. */
static inline float grazing_depth(float reach, float radius) {
    return lesser(lesser(0.03F * radius, reach), reach_for(radius));
}

typedef struct Candidates {
    brz_vec3 points[MAX_CANDIDATES];
    float distances[MAX_CANDIDATES];
    uint32_t count;
} Candidates;

/* Keeps the deepest, and up to three that hold the body best with it. A point that is nearer
 * than `spacing` to the others would only cost the solver time. patch->normal is set. */
void brz_choose_points(const Candidates *candidates, float spacing, Patch *patch);

typedef struct Polygon {
    brz_vec3 corners[MAX_CANDIDATES];
    uint32_t count;
} Polygon;

/* Cuts away all of `polygon` that is outside `window`, seen along `axis`, about which the window
 * runs counter-clockwise. */
void brz_clip_to_window(Polygon *polygon, const Polygon *window, brz_vec3 axis);

#endif
