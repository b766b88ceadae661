/* Stable sorts by integer keys, in scratch memory. */
#ifndef BRZ_BASE_SORT_H
#define BRZ_BASE_SORT_H

#include "base/arena.h"

#define NO_BUCKET UINT32_MAX

typedef struct Keyed {
    uint64_t key;
    uint32_t item;
} Keyed;

/* By rising key; equal keys keep their order. Leaves nothing in the arena. */
void brz_sort_keyed(Arena *arena, Keyed *entries, uint32_t count);

/* Bucket b has items[starts[b]] up to items[starts[b + 1]], in rising order. */
typedef struct Buckets {
    uint32_t *starts;
    uint32_t *items;
} Buckets;

/* Puts each i below `count` in the bucket keys[i], unless that is NO_BUCKET. */
Buckets brz_fill_buckets(Arena *arena, const uint32_t *keys, uint32_t count, uint32_t bucket_count);

typedef struct IndexList {
    uint32_t *items;
    uint32_t count;
} IndexList;

static inline IndexList bucket_at(const Buckets *buckets, uint32_t bucket) {
    uint32_t start = buckets->starts[bucket];
    IndexList list = {buckets->items + start, buckets->starts[bucket + 1] - start};
    return list;
}

#endif
