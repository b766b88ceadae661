/* From 64-bit keys to numbers or pointers. A zeroed table is empty. */
#ifndef BRZ_APP_RENDER_TABLE_H
#define BRZ_APP_RENDER_TABLE_H

#include "base/context.h"

typedef struct Entry {
    uint64_t key;
    union {
        void *pointer;
        uint32_t number;
    };
    bool is_used;
} Entry;

typedef struct Table {
    Entry *entries;
    uint32_t count, capacity;
} Table;

/* Null if the key is not there. */
Entry *brz_find_entry(const Table *table, uint64_t key);
/* Finds it, or adds it with a zeroed value. Null if memory ran out. */
Entry *brz_add_entry(Context *context, Table *table, uint64_t key);
void brz_clear_table(Table *table);
void brz_free_table(Context *context, Table *table);

#endif
