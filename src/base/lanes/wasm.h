/* The form of lanes.h for WebAssembly, with -msimd128. */
#ifndef BRZ_BASE_LANES_WASM_H
#define BRZ_BASE_LANES_WASM_H

#include <wasm_simd128.h>

typedef v128_t Lanes;

static inline Lanes lanes_load(const float *values) {
    return wasm_v128_load(values);
}

static inline void lanes_store(float *values, Lanes a) {
    wasm_v128_store(values, a);
}

static inline Lanes lanes_of(float value) {
    return wasm_f32x4_splat(value);
}

static inline Lanes lanes_add(Lanes a, Lanes b) {
    return wasm_f32x4_add(a, b);
}

static inline Lanes lanes_sub(Lanes a, Lanes b) {
    return wasm_f32x4_sub(a, b);
}

static inline Lanes lanes_mul(Lanes a, Lanes b) {
    return wasm_f32x4_mul(a, b);
}

static inline Lanes lanes_div(Lanes a, Lanes b) {
    return wasm_f32x4_div(a, b);
}

static inline Lanes lanes_sqrt(Lanes a) {
    return wasm_f32x4_sqrt(a);
}

/* These two keep their first operand unless the second is beyond it. */
static inline Lanes lanes_min(Lanes a, Lanes b) {
    return wasm_f32x4_pmin(b, a);
}

static inline Lanes lanes_max(Lanes a, Lanes b) {
    return wasm_f32x4_pmax(b, a);
}

static inline uint32_t lanes_at_most(Lanes a, Lanes b) {
    return (uint32_t)wasm_i32x4_bitmask(wasm_f32x4_le(a, b));
}

static inline uint32_t lanes_differ(Lanes a, Lanes b) {
    return (uint32_t)wasm_i32x4_bitmask(wasm_f32x4_ne(a, b));
}

static inline Lanes lanes_choose(Lanes test, Lanes a, Lanes b) {
    return wasm_v128_bitselect(a, b, wasm_f32x4_gt(test, wasm_f32x4_splat(0)));
}

static inline float lanes_least(Lanes a) {
    a = lanes_min(a, wasm_i32x4_shuffle(a, a, 2, 3, 2, 3));
    return wasm_f32x4_extract_lane(lanes_min(a, wasm_i32x4_shuffle(a, a, 1, 1, 1, 1)), 0);
}

static inline float lanes_most(Lanes a) {
    a = lanes_max(a, wasm_i32x4_shuffle(a, a, 2, 3, 2, 3));
    return wasm_f32x4_extract_lane(lanes_max(a, wasm_i32x4_shuffle(a, a, 1, 1, 1, 1)), 0);
}

static inline Lanes lanes_load_point(const float *point) {
    return wasm_v128_load(point);
}

static inline void lanes_store_point(float *point, Lanes a) {
    memcpy(point, &a, 3 * sizeof(float));
}

static inline Lanes lanes_roll(Lanes a) {
    return wasm_i32x4_shuffle(a, a, 1, 2, 0, 3);
}

static inline void lanes_transpose(Lanes rows[4]) {
    Lanes low[2] = {wasm_i32x4_shuffle(rows[0], rows[1], 0, 4, 1, 5),
                    wasm_i32x4_shuffle(rows[2], rows[3], 0, 4, 1, 5)};
    Lanes high[2] = {wasm_i32x4_shuffle(rows[0], rows[1], 2, 6, 3, 7),
                     wasm_i32x4_shuffle(rows[2], rows[3], 2, 6, 3, 7)};
    rows[0] = wasm_i32x4_shuffle(low[0], low[1], 0, 1, 4, 5);
    rows[1] = wasm_i32x4_shuffle(low[0], low[1], 2, 3, 6, 7);
    rows[2] = wasm_i32x4_shuffle(high[0], high[1], 0, 1, 4, 5);
    rows[3] = wasm_i32x4_shuffle(high[0], high[1], 2, 3, 6, 7);
}

#endif
