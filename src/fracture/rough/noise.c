/* Three octaves of value noise. Their lattices are powers of two, and the finest and the coarsest
 * fade with the spacing, so the field is continuous between small pieces and large ones. */
#include "fracture/rough/noise.h"

#include <string.h>

/* In spacings: the depth at a roughness of 1, and the most that any depth may ask for. */
#define FULL_DEPTH 1.0
#define GREATEST_DEPTH 1.5
/* Each octave is this much higher than the next finer one. */
#define GAIN 1.1
/* The weight of the octave that only fine points have. */
#define FINE 0.7
/* A mean of random numbers is seldom near its limits, so it is spread out and then capped. */
#define CONTRAST 1.7

/* A node's three values are bytes, 21 bits apart in one word, so one product weighs them all. */
#define VALUE_BITS (0xffU | 0xffULL << 21 | 0xffULL << 42)
enum { SHARE_BITS = 10, WEIGHT_BITS = 13 };

static uint64_t values_at_node(uint64_t node) {
    node = (node ^ node >> 32) * 0xd6e8feb86659fd93U;
    node = (node ^ node >> 32) * 0x94d049bb133111ebU;
    return node >> 14 & VALUE_BITS;
}

/* Each part is from -1 to 1. It blends linearly, which leaves creases like those of a real break.
 */
static Vec3 octave_at(uint64_t seed, Vec3 point) {
    static const uint64_t steps[3] = {0x9e3779b97f4a7c15U, 0xc2b2ae3d27d4eb4fU,
                                      0x165667b19e3779f9U};
    const double at[3] = {point.x, point.y, point.z};
    uint64_t shares[3][2], sum = 0;
    for (int k = 0; k < 3; k++) {
        /* Adding 1.5 * 2^52 leaves the fixed-point number in the low bits. */
        double shifted = (at[k] + 0.37) * (1 << SHARE_BITS) + 0x3p51;
        uint64_t bits;
        memcpy(&bits, &shifted, sizeof bits);
        shares[k][1] = bits & ((1 << SHARE_BITS) - 1);
        shares[k][0] = (1 << SHARE_BITS) - shares[k][1];
        seed += (bits >> SHARE_BITS) * steps[k];
    }
    for (uint64_t i = 0; i < 8; i++) {
        uint64_t x = i & 1, y = i >> 1 & 1, z = i >> 2;
        uint64_t weight =
            shares[0][x] * shares[1][y] * shares[2][z] >> (3 * SHARE_BITS - WEIGHT_BITS);
        sum += weight * values_at_node(seed + x * steps[0] + y * steps[1] + z * steps[2]);
    }
    Vec3 value =
        v3((int32_t)(sum & 0x1fffff), (int32_t)(sum >> 21 & 0x1fffff), (int32_t)(sum >> 42));
    return v3_add_scaled(v3(-1, -1, -1), value, 2.0 / (255 << WEIGHT_BITS));
}

Vec3 brz_noise_shift(const Noise *noise, Vec3 point, double spacing, bool is_fine) {
    int exponent = 0;
    double mantissa = frexp(spacing, &exponent), fade = 2 * mantissa - 1;
    double weights[3] = {1 - fade, GAIN, GAIN * GAIN * fade}, frequency = 2 * mantissa / spacing;
    Vec3 sum = v3(0, 0, 0);
    for (int i = 0; i < 3; i++) {
        uint64_t seed = noise->seed + (uint64_t)(exponent + i) * 0xd6e8feb86659fd93U;
        sum = v3_add_scaled(sum, octave_at(seed, v3_scale(point, frequency)), weights[i]);
        frequency /= 2;
    }
    if (is_fine) {
        sum = v3_add_scaled(sum, octave_at(~noise->seed, v3_scale(point, 24 * frequency)), FINE);
    }
    sum = v3_scale(sum, CONTRAST / (weights[0] + weights[1] + weights[2]));
    double depth = noise->depth > 0 ? smaller(noise->depth, GREATEST_DEPTH * spacing)
                                    : noise->roughness * FULL_DEPTH * spacing;
    return v3_scale(sum, depth / larger(1, v3_length(sum)));
}
