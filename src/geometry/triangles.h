/* Small helpers for triangles that are given as indices into points. */
#ifndef BRZ_GEOMETRY_TRIANGLES_H
#define BRZ_GEOMETRY_TRIANGLES_H

#include "base/array.h"
#include "base/vector.h"

#include <string.h>

#define NO_INDEX UINT32_MAX

typedef ARRAY(uint32_t) IndexArray;

/* `count` times NO_INDEX. */
static inline uint32_t *blank_indices(Arena *arena, size_t count) {
    return memset(SCRATCH(arena, uint32_t, count), 0xff, count * sizeof(uint32_t));
}

/* A hash table of 2^bits slots is at most two thirds full with `count` items. */
static inline int table_bits_for(uint32_t count) {
    int bits = 4;
    while (((size_t)1 << bits) < (size_t)count + count / 2) {
        bits++;
    }
    return bits;
}

static inline size_t table_slot(uint64_t key, int bits) {
    return (size_t)(((key ^ key >> 29) * 0x9e3779b97f4a7c15U) >> (64 - bits));
}

/* A sort key that falls as a value of 0 or more rises. */
static inline uint64_t falling_key(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return ~bits;
}

/* Edge 3t + k runs from corner k of triangle t to the next corner. */
static inline uint32_t edge_after(uint32_t edge) {
    return edge % 3 == 2 ? edge - 2 : edge + 1;
}

static inline uint32_t edge_before(uint32_t edge) {
    return edge % 3 == 0 ? edge + 2 : edge - 1;
}

static inline void make_twins(uint32_t *twins, uint32_t a, uint32_t b) {
    twins[a] = b;
    twins[b] = a;
}

/* Twice as long as the triangle's area. */
static inline Vec3 area_normal(Vec3 a, Vec3 b, Vec3 c) {
    return v3_cross(v3_sub(b, a), v3_sub(c, a));
}

static inline Vec3 indexed_normal(const brz_vec3 *points, const uint32_t *corners) {
    return area_normal(v3_widen(points[corners[0]]), v3_widen(points[corners[1]]),
                       v3_widen(points[corners[2]]));
}

static inline Box bounds_of_points(const brz_vec3 *points, uint32_t count) {
    Box box = box_empty();
    for (uint32_t i = 0; i < count; i++) {
        box = box_include(box, v3_widen(points[i]));
    }
    return box;
}

static inline Box bounds_of_triangle(const brz_vec3 *points, const uint32_t *corners) {
    Vec3 a = v3_widen(points[corners[0]]);
    Box box = {a, a};
    return box_include(box_include(box, v3_widen(points[corners[1]])),
                       v3_widen(points[corners[2]]));
}

static inline double diagonal_of(Box box) {
    return v3_length(box_extent(box));
}

static inline bool box_holds(Box outer, Box inner) {
    return box_overlaps(outer, (Box){inner.low, inner.low}) &&
           box_overlaps(outer, (Box){inner.high, inner.high});
}

/* No less than the spacing of floats anywhere in the box. */
static inline double float_spacing_in(Box box) {
    Vec3 far = v3_max(box.high, v3_scale(box.low, -1));
    return larger(far.x, larger(far.y, far.z)) * 0x1p-23;
}

#endif
