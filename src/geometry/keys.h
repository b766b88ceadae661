/* Sorting, hashing and joining of numbered things, in an arena. */
#ifndef BRZ_GEOMETRY_KEYS_H
#define BRZ_GEOMETRY_KEYS_H

#include "base/array.h"
#include "base/vector.h"

#define NO_INDEX UINT32_MAX

typedef ARRAY(uint32_t) IndexList;

/* Ascending, in linear time. */
void brz_sort_keys(Arena *arena, uint64_t *keys, uint32_t count);

/* `count` times NO_INDEX. */
uint32_t *brz_blank_indices(Arena *arena, size_t count);
/* 0, 1, 2 and so on: also sets of one member each, for find_set(). */
uint32_t *brz_counted_indices(Arena *arena, uint32_t count);

/* Items in order of their labels: those of label l are items[starts[l]] up to starts[l + 1]. */
typedef struct Buckets {
    uint32_t *starts, *items;
} Buckets;

Buckets brz_fill_buckets(Arena *arena, const uint32_t *labels, uint32_t count,
                         uint32_t label_count);

/* A set is named by its lowest member. */
static inline uint32_t find_set(uint32_t *parents, uint32_t member) {
    while (parents[member] != member) {
        parents[member] = parents[parents[member]];
        member = parents[member];
    }
    return member;
}

static inline void join_sets(uint32_t *parents, uint32_t a, uint32_t b) {
    a = find_set(parents, a);
    b = find_set(parents, b);
    parents[a < b ? b : a] = a < b ? a : b;
}

/* Replaces each parent by the number of its set, and returns how many sets there are. */
uint32_t brz_number_sets(uint32_t *parents, uint32_t count);

/* Edge 3t + k runs from corner k of triangle t to the next corner. */
static inline uint32_t edge_after(uint32_t edge) {
    return edge % 3 == 2 ? edge - 2 : edge + 1;
}

static inline uint32_t edge_before(uint32_t edge) {
    return edge % 3 == 0 ? edge + 2 : edge - 1;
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

/* No less than the spacing of floats anywhere in the box. */
static inline double float_spacing_in(Box box) {
    Vec3 far = v3_max(box.high, v3_scale(box.low, -1));
    return larger(far.x, larger(far.y, far.z)) * 0x1p-23;
}

#endif
