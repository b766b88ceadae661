/* The meshes and colliders of a carving's batches. */
#include "fracture/carve/carve.h"

#include "base/sort.h"

/* What making a batch anew may cost, counted in chunks. So many faces cost as much as a chunk. */
enum { BATCH_COST = 64, FACES_PER_CHUNK = 64 };

brz_status brz_gather_batches(Context *context, Carving *carving) {
    IndexArray all = {0};
    uint32_t slot_count = carving->chunks.count;
    if (!ARRAY_RESERVE(context, &carving->batch_of, slot_count - carving->batch_of.count) ||
        !ARRAY_RESERVE(context, &carving->batches, 1) ||
        !ARRAY_RESERVE(context, &all, slot_count)) {
        return BRZ_ERROR_MEMORY;
    }
    if (carving->batches.count == 0) {
        ARRAY_APPEND(&carving->batches, (ChunkBatch){0});
    }
    for (uint32_t i = 0; i < carving->batches.count; i++) {
        ChunkBatch *batch = &carving->batches.items[i];
        batch->needs_mesh = batch->needs_collider = true;
        batch->bounds = box_empty();
        ARRAY_FREE(context, &batch->slots);
    }
    ChunkBatch *first = carving->batches.items;
    carving->batch_of.count = slot_count;
    for (uint32_t slot = 0; slot < slot_count; slot++) {
        const Chunk *chunk = carving->chunks.items[slot];
        carving->batch_of.items[slot] = chunk ? 0 : NO_INDEX;
        if (chunk) {
            ARRAY_APPEND(&all, slot);
            first->bounds = box_union(first->bounds, chunk->bounds);
        }
    }
    first->slots = all;
    carving->chunk_count = all.count;
    return BRZ_OK;
}

static const Chunk *member_of(const Carving *carving, const ChunkBatch *batch, uint32_t index) {
    return carving->chunks.items[batch->slots.items[index]];
}

/* By slot, so that nothing depends on how they came to be in the batch. */
static void sort_members(Arena *arena, ChunkBatch *batch) {
    Keyed *order = SCRATCH(arena, Keyed, batch->slots.count);
    for (uint32_t i = 0; i < batch->slots.count; i++) {
        order[i] = (Keyed){batch->slots.items[i], batch->slots.items[i]};
    }
    brz_sort_keyed(arena, order, batch->slots.count);
    for (uint32_t i = 0; i < batch->slots.count; i++) {
        batch->slots.items[i] = order[i].item;
    }
}

static bool is_too_large(const Carving *carving, const ChunkBatch *batch) {
    uint64_t faces = 0;
    for (uint32_t i = 0; i < batch->slots.count; i++) {
        faces += member_of(carving, batch, i)->face_count;
    }
    return batch->slots.count > 1 && batch->slots.count + faces / FACES_PER_CHUNK > BATCH_COST;
}

/* Across the direction in which its chunks' centres spread most. */
static brz_status halve(Arena *arena, Carving *carving, uint32_t index) {
    ChunkBatch *batch = &carving->batches.items[index];
    uint32_t count = batch->slots.count;
    Box centres = box_empty();
    for (uint32_t i = 0; i < count; i++) {
        centres = box_include(centres, box_centre(member_of(carving, batch, i)->bounds));
    }
    int axis = longest_axis(box_extent(centres));
    Keyed *order = SCRATCH(arena, Keyed, count);
    for (uint32_t i = 0; i < count; i++) {
        Vec3 place = v3_sub(box_centre(member_of(carving, batch, i)->bounds), centres.low);
        order[i] = (Keyed){falling_key(v3_at(place, axis)), batch->slots.items[i]};
    }
    brz_sort_keyed(arena, order, count);
    ChunkBatch half = {.bounds = batch->bounds, .needs_mesh = true, .needs_collider = true};
    if (!ARRAY_RESERVE(arena->context, &carving->batches, 1) ||
        !ARRAY_RESERVE(arena->context, &half.slots, count / 2)) {
        return BRZ_ERROR_MEMORY;
    }
    batch = &carving->batches.items[index];
    batch->slots.count = 0;
    batch->needs_mesh = true;
    for (uint32_t i = 0; i < count; i++) {
        IndexArray *slots = i < count / 2 ? &half.slots : &batch->slots;
        ARRAY_APPEND(slots, order[i].item);
        carving->batch_of.items[order[i].item] = i < count / 2 ? carving->batches.count : index;
    }
    ARRAY_APPEND(&carving->batches, half);
    sort_members(arena, batch);
    return BRZ_OK;
}

void brz_measure_batch(const Carving *carving, ChunkBatch *batch) {
    batch->mass = (MassProperties){0};
    batch->bounds = box_empty();
    for (uint32_t i = 0; i < batch->slots.count; i++) {
        const Chunk *chunk = member_of(carving, batch, i);
        batch->bounds = box_union(batch->bounds, chunk->bounds);
        batch->mass = batch->mass.mass > 0 ? brz_mass_add(&batch->mass, &chunk->mass) : chunk->mass;
    }
}

static brz_status make_collider(Arena *arena, const Carving *carving, ChunkBatch *batch) {
    Hull *hulls = SCRATCH(arena, Hull, batch->slots.count);
    for (uint32_t i = 0; i < batch->slots.count; i++) {
        hulls[i] = *hull_of_chunk(member_of(carving, batch, i));
    }
    Collider *collider = NULL;
    if (batch->slots.count > 0) {
        TRY(brz_collider_from_hulls(arena->context, hulls, batch->slots.count, &collider));
    }
    brz_release_collider(arena->context, batch->collider);
    brz_measure_batch(carving, batch);
    batch->collider = collider;
    batch->needs_collider = false;
    return BRZ_OK;
}

typedef struct Refresh {
    Carving *carving;
    const CutLook *look;
    bool divides;
    uint32_t index;
} Refresh;

static brz_status refresh_batch(Arena *arena, void *data) {
    const Refresh *job = data;
    Carving *carving = job->carving;
    ChunkBatch *batch = &carving->batches.items[job->index];
    sort_members(arena, batch);
    while (job->divides && batch->needs_collider && is_too_large(carving, batch)) {
        TRY(halve(arena, carving, job->index));
        batch = &carving->batches.items[job->index];
    }
    if (batch->needs_collider) {
        TRY(make_collider(arena, carving, batch));
    }
    if (batch->needs_mesh) {
        Mesh *mesh;
        TRY(brz_draw_chunks(arena, carving, batch->slots.items, batch->slots.count, job->look,
                            &mesh));
        brz_release_mesh(arena->context, batch->mesh);
        batch->mesh = mesh;
        batch->needs_mesh = false;
    }
    return BRZ_OK;
}

brz_status brz_refresh_batches(Context *context, Carving *carving, const CutLook *look,
                               bool divides) {
    for (Refresh job = {carving, look, divides, 0}; job.index < carving->batches.count;
         job.index++) {
        const ChunkBatch *batch = &carving->batches.items[job.index];
        if (batch->needs_mesh || batch->needs_collider) {
            TRY(brz_arena_run(&context->scratch, refresh_batch, &job));
        }
    }
    return BRZ_OK;
}

MassProperties brz_mass_of_carving(const Carving *carving) {
    MassProperties mass = {0};
    for (uint32_t i = 0; i < carving->batches.count; i++) {
        const MassProperties *own = &carving->batches.items[i].mass;
        if (own->mass > 0) {
            mass = mass.mass > 0 ? brz_mass_add(&mass, own) : *own;
        }
    }
    return brz_mass_times(&mass, carving->fill);
}

Box brz_bounds_of_carving(const Carving *carving) {
    Box bounds = box_empty();
    for (uint32_t i = 0; i < carving->batches.count; i++) {
        bounds = box_union(bounds, carving->batches.items[i].bounds);
    }
    return bounds;
}
