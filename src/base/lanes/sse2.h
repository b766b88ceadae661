/* The form of lanes.h for x86. */
#ifndef BRZ_BASE_LANES_SSE2_H
#define BRZ_BASE_LANES_SSE2_H

#include <emmintrin.h>

typedef __m128 Lanes;

static inline Lanes lanes_load(const float *values) {
    return _mm_load_ps(values);
}

static inline void lanes_store(float *values, Lanes a) {
    _mm_store_ps(values, a);
}

static inline Lanes lanes_of(float value) {
    return _mm_set1_ps(value);
}

static inline Lanes lanes_add(Lanes a, Lanes b) {
    return _mm_add_ps(a, b);
}

static inline Lanes lanes_sub(Lanes a, Lanes b) {
    return _mm_sub_ps(a, b);
}

static inline Lanes lanes_mul(Lanes a, Lanes b) {
    return _mm_mul_ps(a, b);
}

static inline Lanes lanes_min(Lanes a, Lanes b) {
    return _mm_min_ps(a, b);
}

static inline Lanes lanes_max(Lanes a, Lanes b) {
    return _mm_max_ps(a, b);
}

static inline uint32_t lanes_at_most(Lanes a, Lanes b) {
    return (uint32_t)_mm_movemask_ps(_mm_cmple_ps(a, b));
}

static inline float lanes_least(Lanes a) {
    a = _mm_min_ps(a, _mm_movehl_ps(a, a));
    return _mm_cvtss_f32(_mm_min_ss(a, _mm_shuffle_ps(a, a, 1)));
}

static inline float lanes_most(Lanes a) {
    a = _mm_max_ps(a, _mm_movehl_ps(a, a));
    return _mm_cvtss_f32(_mm_max_ss(a, _mm_shuffle_ps(a, a, 1)));
}

static inline Lanes lanes_load_point(const float *point) {
    return _mm_loadu_ps(point);
}

static inline void lanes_store_point(float *point, Lanes a) {
    memcpy(point, &a, 2 * sizeof(float));
    _mm_store_ss(point + 2, _mm_movehl_ps(a, a));
}

static inline Lanes lanes_div(Lanes a, Lanes b) {
    return _mm_div_ps(a, b);
}

static inline Lanes lanes_sqrt(Lanes a) {
    return _mm_sqrt_ps(a);
}

static inline Lanes lanes_roll(Lanes a) {
    return _mm_castsi128_ps(_mm_shuffle_epi32(_mm_castps_si128(a), _MM_SHUFFLE(3, 0, 2, 1)));
}

static inline Lanes lanes_choose(Lanes test, Lanes a, Lanes b) {
    Lanes mask = _mm_cmpgt_ps(test, _mm_setzero_ps());
    return _mm_or_ps(_mm_and_ps(mask, a), _mm_andnot_ps(mask, b));
}

static inline uint32_t lanes_differ(Lanes a, Lanes b) {
    return (uint32_t)_mm_movemask_ps(_mm_cmpneq_ps(a, b));
}

static inline void lanes_transpose(Lanes rows[4]) {
    _MM_TRANSPOSE4_PS(rows[0], rows[1], rows[2], rows[3]);
}

#endif
