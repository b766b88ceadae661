#include "base/sort.h"

#include <stdbool.h>
#include <string.h>

enum { SHORT_RUN = 8 };

static void sort_by_insertion(Keyed *entries, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        Keyed entry = entries[i];
        uint32_t at = i;
        for (; at > 0 && entries[at - 1].key > entry.key; at--) {
            entries[at] = entries[at - 1];
        }
        entries[at] = entry;
    }
}

/* `spare` has room for half of the entries. */
static void sort_by_merging(Keyed *entries, uint32_t count, Keyed *spare) {
    if (count <= SHORT_RUN) {
        sort_by_insertion(entries, count);
        return;
    }
    uint32_t half = count / 2;
    sort_by_merging(entries, half, spare);
    sort_by_merging(entries + half, count - half, spare);
    memcpy(spare, entries, half * sizeof *entries);
    const Keyed *left = spare, *right = entries + half;
    Keyed *out = entries;
    while (left < spare + half && right < entries + count) {
        bool from_right = right->key < left->key;
        *out++ = *(from_right ? right : left);
        right += from_right;
        left += !from_right;
    }
    memcpy(out, left, (size_t)(spare + half - left) * sizeof *entries);
}

void brz_sort_keyed(Arena *arena, Keyed *entries, uint32_t count) {
    ArenaMark mark = arena_mark(arena);
    sort_by_merging(entries, count, SCRATCH(arena, Keyed, count / 2));
    brz_arena_rewind(arena, mark);
}

Buckets brz_fill_buckets(Arena *arena, const uint32_t *keys, uint32_t count,
                         uint32_t bucket_count) {
    /* Counted two places up, so that filling leaves each start in its own place. */
    uint32_t *starts = SCRATCH_ZEROED(arena, uint32_t, (size_t)bucket_count + 2);
    for (uint32_t i = 0; i < count; i++) {
        if (keys[i] != NO_BUCKET) {
            starts[keys[i] + 2]++;
        }
    }
    for (uint32_t i = 2; i < bucket_count + 2; i++) {
        starts[i] += starts[i - 1];
    }
    uint32_t *items = SCRATCH(arena, uint32_t, starts[bucket_count + 1]);
    for (uint32_t i = 0; i < count; i++) {
        if (keys[i] != NO_BUCKET) {
            items[starts[keys[i] + 1]++] = i;
        }
    }
    return (Buckets){starts, items};
}
