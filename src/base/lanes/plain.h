/* The form of lanes.h with no vector instructions. It says what the other forms must do. */
#ifndef BRZ_BASE_LANES_PLAIN_H
#define BRZ_BASE_LANES_PLAIN_H

typedef struct Lanes {
    float at[4];
} Lanes;

/* `values` is aligned to 16 bytes. */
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

/* Bit i is set if a <= b in lane i. */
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

/* x, y and z in the first three lanes. Other forms read the float after them too. */
static inline Lanes lanes_load_point(const float *point) {
    Lanes a = {{point[0], point[1], point[2], 0}};
    return a;
}

static inline void lanes_store_point(float *point, Lanes a) {
    memcpy(point, a.at, 3 * sizeof(float));
}

LANEWISE(lanes_div, x / y)

static inline Lanes lanes_sqrt(Lanes a) {
    Lanes roots = {{sqrtf(a.at[0]), sqrtf(a.at[1]), sqrtf(a.at[2]), sqrtf(a.at[3])}};
    return roots;
}

/* From x, y, z to y, z, x. */
static inline Lanes lanes_roll(Lanes a) {
    Lanes rolled = {{a.at[1], a.at[2], a.at[0], a.at[3]}};
    return rolled;
}

/* `a` in the lanes where `test` is above 0, and `b` in the others. */
static inline Lanes lanes_choose(Lanes test, Lanes a, Lanes b) {
    for (int i = 0; i < 4; i++) {
        a.at[i] = test.at[i] > 0 ? a.at[i] : b.at[i];
    }
    return a;
}

/* Bit i is set if a != b in lane i. */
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
