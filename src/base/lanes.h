/* Four floats at a time: vector instructions where there are any, and plain loops elsewhere or with
 * BRZ_NO_SIMD. Every form gives the same bits.
 *
 * A file that is compiled for AVX2 may define BRZ_EIGHT_LANES first. It then gets eight at a time,
 * and only the calls that treat each lane alone. */
#ifndef BRZ_BASE_LANES_H
#define BRZ_BASE_LANES_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* For a function whose vectors must stay in registers. */
#if defined(__GNUC__) && defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__)
#define LANES_INLINE inline __attribute__((always_inline))
#else
#define LANES_INLINE inline
#endif

#if defined(BRZ_EIGHT_LANES)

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

static inline void prefetch(const void *address) {
    _mm_prefetch((const char *)address, _MM_HINT_T0);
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

#elif (defined(__SSE2__) || defined(_M_X64)) && !defined(BRZ_NO_SIMD)

#include <emmintrin.h>

typedef __m128 Lanes;

/* `values` is aligned to 16 bytes. */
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

/* Bit i is set if a <= b in lane i. */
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

/* Bit i is set if a != b in lane i. */
static inline uint32_t lanes_differ(Lanes a, Lanes b) {
    return (uint32_t)_mm_movemask_ps(_mm_cmpneq_ps(a, b));
}

static inline void lanes_transpose(Lanes rows[4]) {
    _MM_TRANSPOSE4_PS(rows[0], rows[1], rows[2], rows[3]);
}

#else

typedef struct Lanes {
    float at[4];
} Lanes;

static inline Lanes lanes_load(const float *values) {
    Lanes a = {{values[0], values[1], values[2], values[3]}};
    return a;
}

static inline void lanes_store(float *values, Lanes a) {
    for (int i = 0; i < 4; i++) {
        values[i] = a.at[i];
    }
}

static inline Lanes lanes_of(float value) {
    Lanes a = {{value, value, value, value}};
    return a;
}

#define LANEWISE(name, result)                                                                     \
    static inline Lanes name(Lanes a, Lanes b) {                                                   \
        for (int i = 0; i < 4; i++) {                                                              \
            float x = a.at[i];                                                                     \
            float y = b.at[i];                                                                     \
            a.at[i] = (result);                                                                    \
        }                                                                                          \
        return a;                                                                                  \
    }

LANEWISE(lanes_add, x + y)
LANEWISE(lanes_sub, x - y)
LANEWISE(lanes_mul, (x) * (y))
LANEWISE(lanes_min, x < y ? x : y)
LANEWISE(lanes_max, x > y ? x : y)

static inline uint32_t lanes_at_most(Lanes a, Lanes b) {
    uint32_t bits = 0;
    for (int i = 0; i < 4; i++) {
        bits |= (uint32_t)(a.at[i] <= b.at[i]) << i;
    }
    return bits;
}

static inline float lanes_least(Lanes a) {
    a = lanes_min(a, (Lanes){{a.at[2], a.at[3], 0, 0}});
    return a.at[0] < a.at[1] ? a.at[0] : a.at[1];
}

static inline float lanes_most(Lanes a) {
    a = lanes_max(a, (Lanes){{a.at[2], a.at[3], 0, 0}});
    return a.at[0] > a.at[1] ? a.at[0] : a.at[1];
}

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

static inline uint32_t lanes_differ(Lanes a, Lanes b) {
    return ~(lanes_at_most(a, b) & lanes_at_most(b, a)) & 15;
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

#if !defined(BRZ_EIGHT_LANES)

enum { LANE_COUNT = 4 };

static inline Lanes lanes_load_records(char *const *records, size_t offset) {
    Lanes a;
    memcpy(&a, records[0] + offset, sizeof a);
    return a;
}

static inline void lanes_store_records(char *const *records, size_t offset, Lanes a) {
    memcpy(records[0] + offset, &a, sizeof a);
}

#endif

/* Lane i of columns[k] is float k at `offset` bytes into record i. */
static LANES_INLINE void lanes_gather(char *const records[LANE_COUNT], size_t offset,
                                      Lanes columns[4]) {
    columns[0] = lanes_load_records(records, offset);
    columns[1] = lanes_load_records(records + 1, offset);
    columns[2] = lanes_load_records(records + 2, offset);
    columns[3] = lanes_load_records(records + 3, offset);
    lanes_transpose(columns);
}

/* The reverse. It spoils `columns`. */
static LANES_INLINE void lanes_scatter(char *const records[LANE_COUNT], size_t offset,
                                       Lanes columns[4]) {
    lanes_transpose(columns);
    lanes_store_records(records, offset, columns[0]);
    lanes_store_records(records + 1, offset, columns[1]);
    lanes_store_records(records + 2, offset, columns[2]);
    lanes_store_records(records + 3, offset, columns[3]);
}

/* One vector in every lane, or four vectors. */
typedef struct Lanes3 {
    Lanes x, y, z;
} Lanes3;

static inline Lanes3 lanes3_of(float x, float y, float z) {
    Lanes3 v = {lanes_of(x), lanes_of(y), lanes_of(z)};
    return v;
}

static inline Lanes3 lanes3_load(const float *x, const float *y, const float *z) {
    Lanes3 v = {lanes_load(x), lanes_load(y), lanes_load(z)};
    return v;
}

static inline Lanes lanes3_dot(Lanes3 a, Lanes3 b) {
    return lanes_add(lanes_add(lanes_mul(a.x, b.x), lanes_mul(a.y, b.y)), lanes_mul(a.z, b.z));
}

static inline uint32_t lanes3_differ(Lanes3 a, Lanes3 b) {
    return lanes_differ(a.x, b.x) | lanes_differ(a.y, b.y) | lanes_differ(a.z, b.z);
}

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

/* The place of the lowest set bit; there is one. */
static inline uint32_t lowest_bit(uint64_t bits) {
#if defined(__GNUC__)
    return (uint32_t)__builtin_ctzll(bits);
#else
    uint32_t place = 0;
    for (; !(bits & 1); bits >>= 1) {
        place++;
    }
    return place;
#endif
}

#endif
