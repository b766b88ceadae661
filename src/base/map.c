#include "base/map.h"

#include "base/random.h"

/* Where the key is, or else the gap where it would be. */
static MapSlot *slot_of(const Map *map, uint64_t key) {
    size_t last = map->capacity - 1;
    size_t at = (size_t)scramble(key) & last;
    while (map->slots[at].value != 0 && map->slots[at].key != key) {
        at = (at + 1) & last;
    }
    return &map->slots[at];
}

uint32_t brz_map_get(const Map *map, uint64_t key) {
    return map->capacity > 0 ? slot_of(map, key)->value : 0;
}

void brz_map_set(Arena *arena, Map *map, uint64_t key, uint32_t value) {
    if (2 * map->count >= map->capacity) {
        Map grown = {.count = map->count, .capacity = map->capacity > 0 ? 4 * map->capacity : 64};
        grown.slots = SCRATCH_ZEROED(arena, MapSlot, grown.capacity);
        for (size_t i = 0; i < map->capacity; i++) {
            if (map->slots[i].value != 0) {
                *slot_of(&grown, map->slots[i].key) = map->slots[i];
            }
        }
        *map = grown;
    }
    MapSlot *slot = slot_of(map, key);
    map->count += slot->value == 0;
    *slot = (MapSlot){key, value};
}
