/* Four floats at a time: vector instructions where there are any, and plain loops elsewhere or with
 * BRZ_NO_SIMD. Every form gives the same bits; lanes/plain.h describes the calls.
 *
 * A file that is compiled for AVX2 may define BRZ_EIGHT_LANES first. It then gets eight at a time,
 * and only the calls that treat each lane alone. */
#ifndef BRZ_BASE_LANES_H
#define BRZ_BASE_LANES_H

#include "base/platform.h"

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(BRZ_EIGHT_LANES)
#include "base/lanes/avx2.h"
#elif !defined(BRZ_NO_SIMD) && (defined(__aarch64__) || defined(_M_ARM64))
#include "base/lanes/neon.h"
#elif !defined(BRZ_NO_SIMD) && defined(__wasm_simd128__)
#include "base/lanes/wasm.h"
#elif !defined(BRZ_NO_SIMD) && (defined(__SSE2__) || defined(_M_X64))
#include "base/lanes/sse2.h"
#else
#include "base/lanes/plain.h"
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

#endif
