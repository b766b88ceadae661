/* The form of lanes.h for AVX2: eight lanes, and only the calls that treat each lane alone. */
#ifndef BRZ_BASE_LANES_AVX2_H
#define BRZ_BASE_LANES_AVX2_H

#include <immintrin.h>

typedef __m256 Lanes;
enum { LANE_COUNT = 8 };

/* `values` is aligned to 32 bytes. */
static inline Lanes lanes_load(const float *values) {
    return _mm256_load_ps(values);
}

static inline void lanes_store(float *values, Lanes a) {
    _mm256_store_ps(values, a);
}

static inline Lanes lanes_of(float value) {
    return _mm256_set1_ps(value);
}

#define LANEWISE(name, instruction)                                                                \
    static inline Lanes name(Lanes a, Lanes b) {                                                   \
        return instruction(a, b);                                                                  \
    }

LANEWISE(lanes_add, _mm256_add_ps)
LANEWISE(lanes_sub, _mm256_sub_ps)
LANEWISE(lanes_mul, _mm256_mul_ps)
LANEWISE(lanes_div, _mm256_div_ps)
LANEWISE(lanes_min, _mm256_min_ps)
LANEWISE(lanes_max, _mm256_max_ps)

static inline Lanes lanes_sqrt(Lanes a) {
    return _mm256_sqrt_ps(a);
}

static inline Lanes lanes_choose(Lanes test, Lanes a, Lanes b) {
    return _mm256_blendv_ps(b, a, _mm256_cmp_ps(test, _mm256_setzero_ps(), _CMP_GT_OQ));
}

static inline uint32_t lanes_differ(Lanes a, Lanes b) {
    return (uint32_t)_mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_NEQ_UQ));
}

/* Each half by itself. */
static LANES_INLINE void lanes_transpose(Lanes rows[4]) {
    Lanes low[2] = {_mm256_unpacklo_ps(rows[0], rows[1]), _mm256_unpacklo_ps(rows[2], rows[3])};
    Lanes high[2] = {_mm256_unpackhi_ps(rows[0], rows[1]), _mm256_unpackhi_ps(rows[2], rows[3])};
    rows[0] = _mm256_shuffle_ps(low[0], low[1], 0x44);
    rows[1] = _mm256_shuffle_ps(low[0], low[1], 0xee);
    rows[2] = _mm256_shuffle_ps(high[0], high[1], 0x44);
    rows[3] = _mm256_shuffle_ps(high[0], high[1], 0xee);
}

static LANES_INLINE Lanes lanes_load_records(char *const *records, size_t offset) {
    return _mm256_loadu2_m128((const float *)(records[4] + offset),
                              (const float *)(records[0] + offset));
}

static LANES_INLINE void lanes_store_records(char *const *records, size_t offset, Lanes a) {
    _mm256_storeu2_m128((float *)(records[4] + offset), (float *)(records[0] + offset), a);
}

#endif
