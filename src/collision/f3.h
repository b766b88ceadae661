/* Vectors and rotations in floats, for contacts. Unlike cglm's, their bits are the same everywhere.
 */
#ifndef BRZ_COLLISION_F3_H
#define BRZ_COLLISION_F3_H

#include "base/vector.h"

static inline float lesser(float a, float b) {
    return a < b ? a : b;
}

static inline float greater(float a, float b) {
    return a > b ? a : b;
}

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

static inline brz_vec3 f3_add(brz_vec3 a, brz_vec3 b) {
    return f3(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline float f3_length(brz_vec3 v) {
    return sqrtf(f3_dot(v, v));
}

/* A rotation is the three rows of its matrix. */
static inline brz_vec3 rows_turn(const brz_vec3 rows[3], brz_vec3 v) {
    return f3(f3_dot(rows[0], v), f3_dot(rows[1], v), f3_dot(rows[2], v));
}

static inline brz_vec3 rows_unturn(const brz_vec3 rows[3], brz_vec3 v) {
    return f3_add_scaled(f3_add_scaled(f3_scale(rows[0], v.x), rows[1], v.y), rows[2], v.z);
}

static inline Vec3 rows_unturn_exactly(const brz_vec3 rows[3], Vec3 v) {
    return v3_add_scaled(v3_add_scaled(v3_scale(v3_widen(rows[0]), v.x), v3_widen(rows[1]), v.y),
                         v3_widen(rows[2]), v.z);
}

/* The rotation `inner`, as seen from `outer`. */
static inline void rows_between(const brz_vec3 outer[3], const brz_vec3 inner[3],
                                brz_vec3 between[3]) {
    between[0] = rows_unturn(inner, f3(outer[0].x, outer[1].x, outer[2].x));
    between[1] = rows_unturn(inner, f3(outer[0].y, outer[1].y, outer[2].y));
    between[2] = rows_unturn(inner, f3(outer[0].z, outer[1].z, outer[2].z));
}

/* The furthest that a point within 1 m of the origin moves between two rotations. */
static inline float rows_distance(const brz_vec3 from[3], const brz_vec3 to[3]) {
    float squares = 0;
    for (int i = 0; i < 3; i++) {
        brz_vec3 change = f3_sub(to[i], from[i]);
        squares += f3_dot(change, change);
    }
    return sqrtf(squares / 2);
}

#endif
