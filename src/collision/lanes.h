/* Four floats at a time: SSE2 where there is one, and plain loops elsewhere, with the same bits. */
#ifndef BRZ_COLLISION_LANES_H
#define BRZ_COLLISION_LANES_H

#include <stdint.h>

#if defined(__SSE2__) || defined(_M_X64)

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

#endif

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
