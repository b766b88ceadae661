/* Seeded random numbers (SplitMix64) in integer and exactly rounded arithmetic, so that they are
 * the same on every compiler. C leaves the order of arguments and initializers open: draw one
 * number a statement. */
#ifndef BRZ_BASE_RANDOM_H
#define BRZ_BASE_RANDOM_H

#include "base/vector.h"

typedef struct Random {
    uint64_t state;
} Random;

static inline uint64_t scramble(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

/* A seed or id of its own for the child of `parent` that `index` names. */
static inline uint64_t mix_seeds(uint64_t parent, uint64_t index) {
    return scramble(scramble(parent + 0x9e3779b97f4a7c15U) + index);
}

static inline Random random_from(uint64_t seed) {
    Random random = {scramble(seed)};
    return random;
}

static inline uint64_t random_bits(Random *random) {
    random->state += 0x9e3779b97f4a7c15U;
    return scramble(random->state);
}

/* In [0, 1). */
static inline double random_unit(Random *random) {
    return (double)(random_bits(random) >> 11) / 9007199254740992.0;
}

static inline double random_between(Random *random, double low, double high) {
    return low + (high - low) * random_unit(random);
}

/* In [0, count). */
static inline uint32_t random_below(Random *random, uint32_t count) {
    return (uint32_t)(((random_bits(random) >> 32) * count) >> 32);
}

static inline Vec3 random_in_box(Random *random, Box box) {
    double x = random_between(random, box.low.x, box.high.x);
    double y = random_between(random, box.low.y, box.high.y);
    double z = random_between(random, box.low.z, box.high.z);
    return v3(x, y, z);
}

static inline Vec3 random_direction(Random *random) {
    Box cube = {{-1, -1, -1}, {1, 1, 1}};
    for (;;) {
        Vec3 point = random_in_box(random, cube);
        double squared = v3_dot(point, point);
        if (squared <= 1 && squared > 1e-6) {
            return v3_scale(point, 1 / sqrt(squared));
        }
    }
}

#endif
