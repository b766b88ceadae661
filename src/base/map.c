#include "base/map.h"

void brz_map_set(Arena *arena, Map *map, uint64_t key, uint32_t value) {
    if (2 * map->count >= map->capacity) {
        Map grown = {.count = map->count, .capacity = map->capacity > 0 ? 4 * map->capacity : 64};
        grown.slots = SCRATCH_ZEROED(arena, MapSlot, grown.capacity);
        for (size_t i = 0; i < map->capacity; i++) {
            if (map->slots[i].value != 0) {
                *slot_in_map(&grown, map->slots[i].key) = map->slots[i];
            }
        }
        *map = grown;
    }
    MapSlot *slot = slot_in_map(map, key);
    map->count += slot->value == 0;
    *slot = (MapSlot){key, value};
}
