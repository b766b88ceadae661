/* From ids to handles, by open addressing. A table is made by the first search, dropped when it
 * fills, and made anew, without its stale entries, by the next search. */
#ifndef BRZ_STAGE_IDS_H
#define BRZ_STAGE_IDS_H

#include "base/context.h"

typedef struct IdSlot {
    uint64_t id, handle; /* the handle is 0 in a free slot, and may be stale */
} IdSlot;

typedef struct IdTable {
    IdSlot *slots;
    uint32_t count, capacity; /* the capacity is 0 or a power of two */
} IdTable;

brz_status brz_make_id_table(Context *context, IdTable *table, uint32_t count);
void brz_drop_id_table(Context *context, IdTable *table);
/* Does nothing while there is no table. */
void brz_enter_id(Context *context, IdTable *table, uint64_t id, uint64_t handle);
/* 0 if it is not there. */
uint64_t brz_look_up_id(const IdTable *table, uint64_t id);

#endif
