/* Disjoint sets (union-find) over an array of parents. A set's root is its lowest member. */
#ifndef BRZ_BASE_SETS_H
#define BRZ_BASE_SETS_H

#include "base/arena.h"

/* Each of `count` members is in a set of its own. */
static inline uint32_t *sets_create(Arena *arena, uint32_t count) {
    uint32_t *parents = SCRATCH(arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        parents[i] = i;
    }
    return parents;
}

static inline uint32_t sets_root(uint32_t *parents, uint32_t member) {
    while (parents[member] != member) {
        parents[member] = parents[parents[member]];
        member = parents[member];
    }
    return member;
}

/* Returns the root of the joined set. */
static inline uint32_t sets_join(uint32_t *parents, uint32_t first, uint32_t second) {
    uint32_t a = sets_root(parents, first), b = sets_root(parents, second);
    uint32_t root = a < b ? a : b;
    parents[a] = parents[b] = root;
    return root;
}

/* Replaces each parent by the number of its set, counted in the order of the roots, and returns
 * how many sets there are. */
static inline uint32_t sets_number(uint32_t *parents, uint32_t count) {
    uint32_t sets = 0;
    for (uint32_t i = 0; i < count; i++) {
        parents[i] = parents[i] == i ? sets++ : parents[parents[i]];
    }
    return sets;
}

#endif
