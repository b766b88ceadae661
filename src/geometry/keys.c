#include "geometry/keys.h"

#include <string.h>

static void sort_by_insertion(uint64_t *keys, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        uint64_t key = keys[i];
        uint32_t at = i;
        for (; at > 0 && keys[at - 1] > key; at--) {
            keys[at] = keys[at - 1];
        }
        keys[at] = key;
    }
}

static void sort_by_byte(const uint64_t *from, uint64_t *to, uint32_t count, int shift) {
    uint32_t starts[257] = {0};
    for (uint32_t i = 0; i < count; i++) {
        starts[((from[i] >> shift) & 255) + 1]++;
    }
    for (int digit = 0; digit < 256; digit++) {
        starts[digit + 1] += starts[digit];
    }
    for (uint32_t i = 0; i < count; i++) {
        to[starts[(from[i] >> shift) & 255]++] = from[i];
    }
}

void brz_sort_keys(Arena *arena, uint64_t *keys, uint32_t count) {
    if (count <= 64) {
        sort_by_insertion(keys, count);
        return;
    }
    uint64_t varying = 0;
    bool sorted = true;
    for (uint32_t i = 1; i < count; i++) {
        varying |= keys[i] ^ keys[0];
        sorted = sorted && keys[i - 1] <= keys[i];
    }
    if (sorted) {
        return;
    }
    ArenaMark mark = arena_mark(arena);
    uint64_t *from = keys;
    uint64_t *to = SCRATCH(arena, uint64_t, count);
    for (int shift = 0; shift < 64; shift += 8) {
        if ((varying >> shift) & 255) {
            sort_by_byte(from, to, count, shift);
            uint64_t *filled = to;
            to = from;
            from = filled;
        }
    }
    memmove(keys, from, count * sizeof *keys);
    brz_arena_rewind(arena, mark);
}

uint32_t *brz_blank_indices(Arena *arena, size_t count) {
    return memset(SCRATCH(arena, uint32_t, count), 0xff, count * sizeof(uint32_t));
}

uint32_t *brz_counted_indices(Arena *arena, uint32_t count) {
    uint32_t *indices = SCRATCH(arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        indices[i] = i;
    }
    return indices;
}

Buckets brz_fill_buckets(Arena *arena, const uint32_t *labels, uint32_t count,
                         uint32_t label_count) {
    Buckets buckets;
    buckets.starts = SCRATCH_ZEROED(arena, uint32_t, (size_t)label_count + 2);
    buckets.items = SCRATCH(arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        buckets.starts[labels[i] + 2]++;
    }
    for (uint32_t label = 0; label < label_count; label++) {
        buckets.starts[label + 2] += buckets.starts[label + 1];
    }
    for (uint32_t i = 0; i < count; i++) {
        buckets.items[buckets.starts[labels[i] + 1]++] = i;
    }
    return buckets;
}

uint32_t brz_number_sets(uint32_t *parents, uint32_t count) {
    uint32_t sets = 0;
    for (uint32_t i = 0; i < count; i++) {
        /* A parent is never above its child, so it has its number already. */
        parents[i] = parents[i] == i ? sets++ : parents[parents[i]];
    }
    return sets;
}
