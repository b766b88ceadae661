/* What the contact routines share: small float vectors, and the last steps to a patch. */
#ifndef BRZ_COLLISION_PATCH_H
#define BRZ_COLLISION_PATCH_H

#include "base/lanes.h"
#include "collision/collide.h"

/* Clipping one face by another can give a corner for each of either. */
enum { MAX_CANDIDATES = 2 * HULL_MAX_VERTICES };

static inline brz_vec3 f3(float x, float y, float z) {
    brz_vec3 v = {x, y, z};
    return v;
}

static inline brz_vec3 f3_sub(brz_vec3 a, brz_vec3 b) {
    return f3(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline brz_vec3 f3_scale(brz_vec3 v, float factor) {
    return f3(v.x * factor, v.y * factor, v.z * factor);
}

static inline brz_vec3 f3_add_scaled(brz_vec3 a, brz_vec3 b, float factor) {
    return f3(a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor);
}

static inline float f3_dot(brz_vec3 a, brz_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline brz_vec3 f3_cross(brz_vec3 a, brz_vec3 b) {
    return f3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline brz_vec3 frame_turn(const Frame *frame, brz_vec3 v) {
    return f3(f3_dot(frame->rows[0], v), f3_dot(frame->rows[1], v), f3_dot(frame->rows[2], v));
}

static inline brz_vec3 frame_unturn(const Frame *frame, brz_vec3 v) {
    return f3_add_scaled(f3_add_scaled(f3_scale(frame->rows[0], v.x), frame->rows[1], v.y),
                         frame->rows[2], v.z);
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
    return 0.03F * radius < reach ? 0.03F * radius : reach;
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
