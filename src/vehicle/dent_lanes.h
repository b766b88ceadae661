/* What dents need of Lanes besides sums and products. Both forms give the same bits. */
#ifndef BRZ_VEHICLE_DENT_LANES_H
#define BRZ_VEHICLE_DENT_LANES_H

#include "collision/lanes.h"

#include <math.h>
#include <string.h>

#if defined(__SSE2__) || defined(_M_X64)

/* x, y and z in the first three lanes. The float after them is read too. */
static inline Lanes lanes_load_point(const float *point) {
    return _mm_loadu_ps(point);
}

static inline void lanes_store_point(float *point, Lanes a) {
    memcpy(point, &a, 2 * sizeof(float));
    _mm_store_ss(point + 2, _mm_movehl_ps(a, a));
}

/* Starts to bring that memory into the cache. */
static inline void prefetch(const void *address) {
    _mm_prefetch((const char *)address, _MM_HINT_T0);
}

static inline Lanes lanes_div(Lanes a, Lanes b) {
    return _mm_div_ps(a, b);
}

static inline Lanes lanes_sqrt(Lanes a) {
    return _mm_sqrt_ps(a);
}

/* From x, y, z to y, z, x. */
static inline Lanes lanes_roll(Lanes a) {
    return _mm_castsi128_ps(_mm_shuffle_epi32(_mm_castps_si128(a), _MM_SHUFFLE(3, 0, 2, 1)));
}

/* `a` in the lanes where `test` is above 0, and `b` in the others. */
static inline Lanes lanes_choose(Lanes test, Lanes a, Lanes b) {
    Lanes mask = _mm_cmpgt_ps(test, _mm_setzero_ps());
    return _mm_or_ps(_mm_and_ps(mask, a), _mm_andnot_ps(mask, b));
}

static inline int lanes3_differ(Lanes3 a, Lanes3 b) {
    Lanes in_plane = _mm_or_ps(_mm_cmpneq_ps(a.x, b.x), _mm_cmpneq_ps(a.y, b.y));
    return _mm_movemask_ps(_mm_or_ps(in_plane, _mm_cmpneq_ps(a.z, b.z)));
}

static inline void lanes_transpose(Lanes rows[4]) {
    _MM_TRANSPOSE4_PS(rows[0], rows[1], rows[2], rows[3]);
}

#else

static inline Lanes lanes_load_point(const float *point) {
    Lanes a = {{point[0], point[1], point[2], 0}};
    return a;
}

static inline void lanes_store_point(float *point, Lanes a) {
    memcpy(point, a.at, 3 * sizeof(float));
}

static inline void prefetch(const void *address) {
    (void)address;
}

LANEWISE(lanes_div, x / y)

static inline Lanes lanes_sqrt(Lanes a) {
    Lanes roots = {{sqrtf(a.at[0]), sqrtf(a.at[1]), sqrtf(a.at[2]), sqrtf(a.at[3])}};
    return roots;
}

static inline Lanes lanes_roll(Lanes a) {
    Lanes rolled = {{a.at[1], a.at[2], a.at[0], a.at[3]}};
    return rolled;
}

static inline Lanes lanes_choose(Lanes test, Lanes a, Lanes b) {
    for (int i = 0; i < 4; i++) {
        a.at[i] = test.at[i] > 0 ? a.at[i] : b.at[i];
    }
    return a;
}

static inline int lanes3_differ(Lanes3 a, Lanes3 b) {
    int differ = 0;
    for (int i = 0; i < 4; i++) {
        differ |= a.x.at[i] != b.x.at[i] || a.y.at[i] != b.y.at[i] || a.z.at[i] != b.z.at[i];
    }
    return differ;
}

static inline void lanes_transpose(Lanes rows[4]) {
    for (int i = 0; i < 4; i++) {
        for (int k = 0; k < i; k++) {
            float held = rows[i].at[k];
            rows[i].at[k] = rows[k].at[i];
            rows[k].at[i] = held;
        }
    }
}

#endif

static inline Lanes3 lanes3_add(Lanes3 a, Lanes3 b) {
    Lanes3 sum = {lanes_add(a.x, b.x), lanes_add(a.y, b.y), lanes_add(a.z, b.z)};
    return sum;
}

static inline Lanes3 lanes3_sub(Lanes3 a, Lanes3 b) {
    Lanes3 difference = {lanes_sub(a.x, b.x), lanes_sub(a.y, b.y), lanes_sub(a.z, b.z)};
    return difference;
}

static inline Lanes3 lanes3_mul(Lanes3 a, Lanes3 b) {
    Lanes3 product = {lanes_mul(a.x, b.x), lanes_mul(a.y, b.y), lanes_mul(a.z, b.z)};
    return product;
}

static inline Lanes3 lanes3_scale(Lanes3 a, Lanes factor) {
    Lanes3 scaled = {lanes_mul(a.x, factor), lanes_mul(a.y, factor), lanes_mul(a.z, factor)};
    return scaled;
}

/* No less than the root of `least_square`, so that it can be divided by. */
static inline Lanes lanes3_length(Lanes3 a, float least_square) {
    return lanes_sqrt(lanes_add(lanes3_dot(a, a), lanes_of(least_square)));
}

#endif
