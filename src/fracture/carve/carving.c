#include "fracture/carve/carving.h"

/* With no chunks and no batches. */
static bool start_like(Context *context, const Carving *carving, uint32_t room, Carving *made) {
    *made = (Carving){.surface = retain_mesh(carving->surface),
                      .ids_taken = carving->ids_taken,
                      .shell_count = carving->shell_count,
                      .size = carving->size,
                      .fill = carving->fill};
    bool has_room = ARRAY_RESERVE(context, &made->chunks, room) &&
                    ARRAY_RESERVE(context, &made->bridges, carving->bridges.count);
    for (uint32_t i = 0; has_room && i < carving->bridges.count; i++) {
        ARRAY_APPEND(&made->bridges, carving->bridges.items[i]);
    }
    return has_room;
}

static bool copy_batch(Context *context, const ChunkBatch *batch, ChunkBatch *copy) {
    *copy = *batch;
    copy->slots = (IndexArray){0};
    copy->mesh = batch->mesh ? retain_mesh(batch->mesh) : NULL;
    copy->collider = batch->collider ? retain_collider(batch->collider) : NULL;
    bool has_room = ARRAY_RESERVE(context, &copy->slots, batch->slots.count);
    for (uint32_t i = 0; has_room && i < batch->slots.count; i++) {
        ARRAY_APPEND(&copy->slots, batch->slots.items[i]);
    }
    return has_room;
}

brz_status brz_copy_carving(Context *context, const Carving *carving, Carving *copy) {
    bool has_room = start_like(context, carving, carving->chunks.count, copy) &&
                    ARRAY_RESERVE(context, &copy->batch_of, carving->chunks.count) &&
                    ARRAY_RESERVE(context, &copy->batches, carving->batches.count);
    for (uint32_t i = 0; has_room && i < carving->batches.count; i++) {
        has_room = copy_batch(context, &carving->batches.items[i],
                              &copy->batches.items[copy->batches.count++]);
    }
    if (!has_room) {
        brz_free_carving(context, copy);
        return BRZ_ERROR_MEMORY;
    }
    for (uint32_t slot = 0; slot < carving->chunks.count; slot++) {
        Chunk *chunk = carving->chunks.items[slot];
        if (chunk) {
            chunk->references++;
        }
        ARRAY_APPEND(&copy->chunks, chunk);
        ARRAY_APPEND(&copy->batch_of, carving->batch_of.items[slot]);
    }
    copy->chunk_count = carving->chunk_count;
    return BRZ_OK;
}

typedef struct Extraction {
    const Carving *carving;
    const uint32_t *slots;
    uint32_t count;
    Carving *part;
} Extraction;

static brz_status extract(Arena *arena, void *data) {
    const Extraction *job = data;
    uint32_t *places = blank_indices(arena, job->carving->chunks.count);
    for (uint32_t i = 0; i < job->count; i++) {
        places[job->slots[i]] = i;
    }
    for (uint32_t i = 0; i < job->count; i++) {
        Chunk *chunk = brz_copy_chunk(arena->context, job->carving->chunks.items[job->slots[i]]);
        if (!chunk) {
            return BRZ_ERROR_MEMORY;
        }
        for (ChunkFace *face = chunk->faces; face < chunk->faces + chunk->cut_count; face++) {
            face->link = face->link == NO_INDEX ? NO_INDEX : places[face->link];
        }
        ARRAY_APPEND(&job->part->chunks, chunk);
    }
    return brz_gather_batches(arena->context, job->part);
}

brz_status brz_extract_carving(Context *context, const Carving *carving, const uint32_t *slots,
                               uint32_t count, Carving *part) {
    Extraction job = {carving, slots, count, part};
    brz_status status = start_like(context, carving, count, part)
                            ? brz_arena_run(&context->scratch, extract, &job)
                            : BRZ_ERROR_MEMORY;
    if (status != BRZ_OK) {
        brz_free_carving(context, part);
    }
    return status;
}

void brz_move_to_batch(Carving *carving, uint32_t slot, uint32_t batch) {
    uint32_t before = carving->batch_of.items[slot];
    if (before != NO_INDEX && before != batch) {
        ChunkBatch *left = &carving->batches.items[before];
        uint32_t at = left->slots.count - 1;
        while (left->slots.items[at] != slot) {
            at--;
        }
        ARRAY_SWAP_REMOVE(&left->slots, at);
        left->needs_mesh = left->needs_collider = true;
        carving->chunk_count--;
    }
    if (batch != NO_INDEX && before != batch) {
        ARRAY_APPEND(&carving->batches.items[batch].slots, slot);
        carving->chunk_count++;
    }
    carving->batch_of.items[slot] = batch;
}

void brz_remove_chunks(Context *context, Carving *carving, const uint32_t *slots, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        brz_move_to_batch(carving, slots[i], NO_INDEX);
        brz_release_chunk(context, carving->chunks.items[slots[i]]);
        carving->chunks.items[slots[i]] = NULL;
    }
}

void brz_free_carving(Context *context, Carving *carving) {
    for (uint32_t slot = 0; slot < carving->chunks.count; slot++) {
        brz_release_chunk(context, carving->chunks.items[slot]);
    }
    for (uint32_t i = 0; i < carving->batches.count; i++) {
        ChunkBatch *batch = &carving->batches.items[i];
        ARRAY_FREE(context, &batch->slots);
        brz_release_mesh(context, batch->mesh);
        brz_release_collider(context, batch->collider);
    }
    ARRAY_FREE(context, &carving->chunks);
    ARRAY_FREE(context, &carving->batch_of);
    ARRAY_FREE(context, &carving->batches);
    ARRAY_FREE(context, &carving->bridges);
    brz_release_mesh(context, carving->surface);
    *carving = (Carving){0};
}
