#include "stage/ids.h"

void brz_drop_id_table(Context *context, IdTable *table) {
    brz_free(context, table->slots);
    *table = (IdTable){0};
}

/* Ids are well mixed already. */
static IdSlot *slot_of(const IdTable *table, uint64_t id) {
    uint32_t at = (uint32_t)id & (table->capacity - 1);
    while (table->slots[at].handle != 0 && table->slots[at].id != id) {
        at = (at + 1) & (table->capacity - 1);
    }
    return &table->slots[at];
}

void brz_enter_id(Context *context, IdTable *table, uint64_t id, uint64_t handle) {
    if (table->count >= table->capacity / 4 * 3) {
        brz_drop_id_table(context, table);
        return;
    }
    IdSlot *slot = slot_of(table, id);
    table->count += slot->handle == 0;
    *slot = (IdSlot){id, handle};
}

brz_status brz_make_id_table(Context *context, IdTable *table, uint32_t count) {
    uint32_t capacity = 256;
    while (capacity / 2 < count) {
        capacity *= 2;
    }
    table->slots = NEW_ARRAY(context, IdSlot, capacity);
    table->capacity = table->slots ? capacity : 0;
    return table->slots ? BRZ_OK : BRZ_ERROR_MEMORY;
}

uint64_t brz_look_up_id(const IdTable *table, uint64_t id) {
    return slot_of(table, id)->handle;
}
