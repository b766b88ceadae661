/* A hash table from 64-bit keys to numbers, in an arena. Zeroed, it is empty. */
#ifndef BRZ_BASE_MAP_H
#define BRZ_BASE_MAP_H

#include "base/arena.h"

typedef struct MapSlot {
    uint64_t key;
    uint32_t value; /* 0 while the slot is free */
} MapSlot;

typedef struct Map {
    MapSlot *slots;
    size_t count, capacity; /* the capacity is 0 or a power of two */
} Map;

/* Where the key is, or else the gap where it would be. */
static inline MapSlot *slot_in_map(const Map *map, uint64_t key) {
    size_t last = map->capacity - 1;
    size_t at = (size_t)((key ^ key >> 29) * 0x9e3779b97f4a7c15U >> 32) & last;
    while (map->slots[at].value != 0 && map->slots[at].key != key) {
        at = (at + 1) & last;
    }
    return &map->slots[at];
}

/* 0 if the key is not there. */
static inline uint32_t map_get(const Map *map, uint64_t key) {
    return map->capacity > 0 ? slot_in_map(map, key)->value : 0;
}

/* `value` is not 0. */
void brz_map_set(Arena *arena, Map *map, uint64_t key, uint32_t value);

#endif
