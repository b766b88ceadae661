#include "rigid/follower.h"

#include "rigid/rigids.h"

static void drop_table(Context *context, IdTable *table) {
    brz_free(context, table->slots);
    *table = (IdTable){0};
}

void brz_restart_follower(Stage *stage) {
    Follower *follower = stage->follower;
    drop_table(stage->context, &follower->rigids);
    drop_table(stage->context, &follower->visuals);
    follower->newest_step = 0;
    follower->restored_at = stage->next_record;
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
        drop_table(context, table);
        return;
    }
    IdSlot *slot = slot_of(table, id);
    table->count += slot->handle == 0;
    *slot = (IdSlot){id, handle};
}

static brz_status make_table(Context *context, IdTable *table, uint32_t count) {
    uint32_t capacity = 256;
    while (capacity / 2 < count) {
        capacity *= 2;
    }
    table->slots = NEW_ARRAY(context, IdSlot, capacity);
    table->capacity = table->slots ? capacity : 0;
    return table->slots ? BRZ_OK : BRZ_ERROR_MEMORY;
}

brz_status brz_find_rigid(Stage *stage, uint64_t id, Rigid **rigid) {
    IdTable *table = &stage->follower->rigids;
    const RigidList *all = &stage->rigids->all;
    if (!table->slots) {
        TRY(make_table(stage->context, table, all->count));
        for (uint32_t i = 0; i < all->count; i++) {
            brz_enter_id(stage->context, table, all->items[i]->visual.id, all->items[i]->handle);
        }
    }
    *rigid = brz_handle_find(stage->context, &brz_rigid_kind, slot_of(table, id)->handle);
    return BRZ_OK;
}

brz_status brz_find_visual(Stage *stage, uint64_t id, Visual **visual) {
    IdTable *table = &stage->follower->visuals;
    if (!table->slots) {
        TRY(make_table(stage->context, table, stage->visuals.count));
        for (uint32_t i = 0; i < stage->visuals.count; i++) {
            const Visual *shown = stage->visuals.items[i];
            brz_enter_id(stage->context, table, shown->id, shown->handle);
        }
    }
    *visual = brz_handle_find(stage->context, &brz_visual_kind, slot_of(table, id)->handle);
    return BRZ_OK;
}
