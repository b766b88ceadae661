/* Lists and tables in the engine's memory, and work on many threads. */
#include "debris/rubble.h"

#include "base/tasks.h"

#include <string.h>

void *brz_grow_list(const Rubble *rubble, void *items, uint32_t *capacity, size_t wanted,
                    size_t size) {
    size_t grown = wanted + wanted / 2 + 16;
    void *moved = rubble->backend->allocate(grown * size);
    if (items) {
        memcpy(moved, items, *capacity * size);
        rubble->backend->release(items);
    }
    *capacity = (uint32_t)grown;
    return moved;
}

typedef struct TableSlot {
    uint64_t key;
    uint32_t value;
} TableSlot;

/* Where the key is, or else the gap where it would be. */
static TableSlot *slot_of(const Table *table, uint64_t key) {
    uint32_t last = table->capacity - 1;
    uint32_t at = (uint32_t)(((key ^ key >> 29) * 0x9e3779b97f4a7c15U) >> 32) & last;
    while (table->slots[at].key && table->slots[at].key != key) {
        at = (at + 1) & last;
    }
    return &table->slots[at];
}

uint32_t *brz_find_in_table(const Table *table, uint64_t key) {
    TableSlot *slot = table->count ? slot_of(table, key) : NULL;
    return slot && slot->key ? &slot->value : NULL;
}

void brz_add_to_table(const Rubble *rubble, Table *table, uint64_t key, uint32_t value) {
    if (2 * table->count >= table->capacity) {
        Table grown = {NULL, table->count, table->capacity ? 2 * table->capacity : 64};
        grown.slots = rubble->backend->allocate(grown.capacity * sizeof(TableSlot));
        memset(grown.slots, 0, grown.capacity * sizeof(TableSlot));
        for (uint32_t i = 0; i < table->capacity; i++) {
            if (table->slots[i].key) {
                *slot_of(&grown, table->slots[i].key) = table->slots[i];
            }
        }
        rubble->backend->release(table->slots);
        *table = grown;
    }
    *slot_of(table, key) = (TableSlot){key, value};
    table->count++;
}

void brz_remove_from_table(Table *table, uint64_t key) {
    TableSlot *slot = slot_of(table, key);
    slot->key = 0;
    table->count--;
    /* The rest of the run may have been pushed past this slot. */
    uint32_t last = table->capacity - 1;
    for (uint32_t at = (uint32_t)(slot - table->slots + 1) & last; table->slots[at].key;
         at = (at + 1) & last) {
        TableSlot moved = table->slots[at];
        table->slots[at].key = 0;
        *slot_of(table, moved.key) = moved;
    }
}

typedef struct Sharing {
    Rubble *rubble;
    RubbleWork *work;
    const void *data;
    uint32_t count, grain;
} Sharing;

static void do_share(Arena *arena, void *data, uint32_t share) {
    (void)arena;
    const Sharing *sharing = data;
    uint32_t first = share * sharing->grain;
    uint32_t end =
        sharing->count - first < sharing->grain ? sharing->count : first + sharing->grain;
    sharing->work(sharing->rubble, first, end, sharing->data);
}

void brz_share_out(Rubble *rubble, uint32_t count, uint32_t grain, RubbleWork *work,
                   const void *data) {
    Context *context = rubble->physics->context;
    Sharing sharing = {rubble, work, data, count, grain};
    /* The work allocates nothing, so if the workers fail it is before any has started. */
    if (context->workers < 2 || count <= grain ||
        brz_tasks_run(context, (count + grain - 1) / grain, do_share, &sharing) != BRZ_OK) {
        work(rubble, 0, count, data);
    }
}
