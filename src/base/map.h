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

/* 0 if the key is not there. */
uint32_t brz_map_get(const Map *map, uint64_t key);
/* `value` is not 0. */
void brz_map_set(Arena *arena, Map *map, uint64_t key, uint32_t value);

#endif
