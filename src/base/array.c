#include "base/array.h"

#include <string.h>

/* SIZE_MAX, which no allocation satisfies, if the count would not fit its 32 bits. */
static size_t next_capacity(uint32_t capacity, size_t wanted) {
    if (wanted > UINT32_MAX / 2) {
        return SIZE_MAX;
    }
    size_t doubled = capacity > 0 ? 2 * (size_t)capacity : 4;
    return doubled > wanted ? doubled : wanted;
}

void *brz_array_grow(Context *context, void *items, uint32_t *capacity, size_t wanted,
                     size_t size) {
    size_t count = next_capacity(*capacity, wanted);
    void *grown = brz_allocate(context, count, size);
    if (!grown) {
        return items;
    }
    if (items) {
        memcpy(grown, items, *capacity * size);
        brz_free(context, items);
    }
    *capacity = (uint32_t)count;
    return grown;
}

void *brz_array_grow_in(Arena *arena, void *items, uint32_t *capacity, size_t wanted, size_t size) {
    size_t count = next_capacity(*capacity, wanted);
    void *grown = arena_allocate(arena, count, size);
    if (items) {
        memcpy(grown, items, *capacity * size);
    }
    *capacity = (uint32_t)count;
    return grown;
}
