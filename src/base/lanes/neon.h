/* The form of lanes.h for 64-bit ARM. */
#ifndef BRZ_BASE_LANES_NEON_H
#define BRZ_BASE_LANES_NEON_H

#include <arm_neon.h>

typedef float32x4_t Lanes;

static inline Lanes lanes_load(const float *values) {
    return vld1q_f32(values);
}

static inline void lanes_store(float *values, Lanes a) {
    vst1q_f32(values, a);
}

static inline Lanes lanes_of(float value) {
    return vdupq_n_f32(value);
}

static inline Lanes lanes_add(Lanes a, Lanes b) {
    return vaddq_f32(a, b);
}

static inline Lanes lanes_sub(Lanes a, Lanes b) {
    return vsubq_f32(a, b);
}

static inline Lanes lanes_mul(Lanes a, Lanes b) {
    return vmulq_f32(a, b);
}

static inline Lanes lanes_div(Lanes a, Lanes b) {
    return vdivq_f32(a, b);
}

static inline Lanes lanes_sqrt(Lanes a) {
    return vsqrtq_f32(a);
}

/* ARM's own minimum and maximum treat -0 and NaN differently. */
static inline Lanes lanes_min(Lanes a, Lanes b) {
    return vbslq_f32(vcltq_f32(a, b), a, b);
}

static inline Lanes lanes_max(Lanes a, Lanes b) {
    return vbslq_f32(vcgtq_f32(a, b), a, b);
}

static inline uint32_t bits_of_mask(uint32x4_t mask) {
    static const uint32_t bits[4] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(mask, vld1q_u32(bits)));
}

static inline uint32_t lanes_at_most(Lanes a, Lanes b) {
    return bits_of_mask(vcleq_f32(a, b));
}

static inline uint32_t lanes_differ(Lanes a, Lanes b) {
    return bits_of_mask(vceqq_f32(a, b)) ^ 15;
}

static inline Lanes lanes_choose(Lanes test, Lanes a, Lanes b) {
    return vbslq_f32(vcgtq_f32(test, vdupq_n_f32(0)), a, b);
}

static inline float lanes_least(Lanes a) {
    a = lanes_min(a, vextq_f32(a, a, 2));
    return vgetq_lane_f32(lanes_min(a, vrev64q_f32(a)), 0);
}

static inline float lanes_most(Lanes a) {
    a = lanes_max(a, vextq_f32(a, a, 2));
    return vgetq_lane_f32(lanes_max(a, vrev64q_f32(a)), 0);
}

static inline Lanes lanes_load_point(const float *point) {
    return vld1q_f32(point);
}

static inline void lanes_store_point(float *point, Lanes a) {
    vst1_f32(point, vget_low_f32(a));
    vst1q_lane_f32(point + 2, a, 2);
}

static inline Lanes lanes_roll(Lanes a) {
    float32x2_t low = vget_low_f32(a);
    float32x2_t high = vget_high_f32(a);
    return vcombine_f32(vext_f32(low, high, 1), vcopy_lane_f32(high, 0, low, 0));
}

static inline void lanes_transpose(Lanes rows[4]) {
    Lanes low[2] = {vzip1q_f32(rows[0], rows[2]), vzip1q_f32(rows[1], rows[3])};
    Lanes high[2] = {vzip2q_f32(rows[0], rows[2]), vzip2q_f32(rows[1], rows[3])};
    rows[0] = vzip1q_f32(low[0], low[1]);
    rows[1] = vzip2q_f32(low[0], low[1]);
    rows[2] = vzip1q_f32(high[0], high[1]);
    rows[3] = vzip2q_f32(high[0], high[1]);
}

#endif
