#include "base/tasks.h"

typedef struct Batch {
    Context *context;
    TaskItem *item;
    void *data;
    uint32_t count;
    uint32_t next, failures; /* shared by the workers */
} Batch;

static brz_status take_items(Arena *arena, void *data) {
    Batch *batch = data;
    for (;;) {
        uint32_t index = add_atomically(&batch->next, 1);
        if (index >= batch->count) {
            return BRZ_OK;
        }
        batch->item(arena, batch->data, index);
    }
}

static void run_worker(void *data, uint32_t worker) {
    Batch *batch = data;
    /* Worked on as a copy, since neighbouring arenas share cache lines. */
    Arena arena = batch->context->worker_arenas[worker];
    if (brz_arena_try(&arena, take_items, batch) != BRZ_OK) {
        add_atomically(&batch->failures, 1);
    }
    batch->context->worker_arenas[worker] = arena;
}

brz_status brz_tasks_run(Context *context, uint32_t count, TaskItem *item, void *data) {
    if (!context->worker_arenas) {
        context->worker_arenas = NEW_ARRAY(context, Arena, context->workers);
        if (!context->worker_arenas) {
            return BRZ_ERROR_MEMORY;
        }
        for (uint32_t i = 0; i < context->workers; i++) {
            context->worker_arenas[i].context = context;
        }
    }
    Batch batch = {.context = context, .item = item, .data = data, .count = count};
    uint32_t workers = context->workers < count ? context->workers : count;
    if (workers > 1) {
        context->parallel_for(context->parallel_for_user, run_worker, &batch, workers);
    } else {
        run_worker(&batch, 0);
    }
    return batch.failures > 0 ? FAIL(context, BRZ_ERROR_MEMORY, "out of memory") : BRZ_OK;
}

void brz_tasks_release(Context *context) {
    for (uint32_t i = 0; context->worker_arenas && i < context->workers; i++) {
        brz_arena_clear(&context->worker_arenas[i]);
    }
}
