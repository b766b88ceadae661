#include "app/render/table.h"

#include "base/random.h"

#include <string.h>

static Entry *probe(const Table *table, uint64_t key) {
    uint32_t mask = table->capacity - 1;
    uint32_t index = (uint32_t)scramble(key) & mask;
    while (table->entries[index].is_used && table->entries[index].key != key) {
        index = (index + 1) & mask;
    }
    return &table->entries[index];
}

Entry *brz_find_entry(const Table *table, uint64_t key) {
    Entry *entry = table->count ? probe(table, key) : NULL;
    return entry && entry->is_used ? entry : NULL;
}

Entry *brz_add_entry(Context *context, Table *table, uint64_t key) {
    if (2 * table->count >= table->capacity) {
        uint32_t capacity = table->capacity ? 2 * table->capacity : 64;
        Table grown = {NEW_ARRAY(context, Entry, capacity), table->count, capacity};
        if (!grown.entries) {
            return NULL;
        }
        for (uint32_t i = 0; i < table->capacity; i++) {
            if (table->entries[i].is_used) {
                *probe(&grown, table->entries[i].key) = table->entries[i];
            }
        }
        brz_free(context, table->entries);
        *table = grown;
    }
    Entry *entry = probe(table, key);
    table->count += !entry->is_used;
    entry->key = key;
    entry->is_used = true;
    return entry;
}

void brz_clear_table(Table *table) {
    if (table->count > 0) {
        memset(table->entries, 0, table->capacity * sizeof(Entry));
        table->count = 0;
    }
}

void brz_free_table(Context *context, Table *table) {
    brz_free(context, table->entries);
    *table = (Table){0};
}
