/* Batches: one visual that draws many. */
#include "base/lanes.h"
#include "stage/drawing.h"

brz_status brz_create_batch(Stage *stage, const VisualBatch *model, uint32_t room,
                            VisualBatch **batch) {
    Context *context = stage->context;
    TRY(brz_reserve_drawing(stage, 1));
    VisualBatch *made = NEW(context, VisualBatch);
    if (!made) {
        return BRZ_ERROR_MEMORY;
    }
    *made = *model;
    made->visual.scale = (brz_vec3){1, 1, 1};
    made->visual.slot = made->listing.place = NO_INDEX;
    made->is_stale = true;
    if (!ARRAY_RESERVE(context, &made->members, room) ||
        brz_handle_add(context, &brz_visual_kind, made, &made->visual.handle) != BRZ_OK) {
        ARRAY_FREE(context, &made->members);
        brz_free(context, made);
        return BRZ_ERROR_MEMORY;
    }
    stage->drawing->batch_count++;
    brz_draw_visual(stage, &made->visual);
    *batch = made;
    return BRZ_OK;
}

VisualBatch *brz_find_batch(const Stage *stage, uint64_t handle) {
    return brz_handle_find(stage->context, &brz_visual_kind, handle);
}

static void end_batch(Stage *stage, VisualBatch *batch) {
    brz_withhold_visual(stage, &batch->visual);
    stage->drawing->batch_count--;
    brz_handle_remove(stage->context, batch->visual.handle);
    brz_release_mesh(stage->context, batch->visual.mesh);
    ARRAY_FREE(stage->context, &batch->members);
    brz_free(stage->context, batch);
}

void brz_mark_batch_stale(Stage *stage, VisualBatch *batch) {
    if (!batch->is_stale) {
        batch->is_stale = true;
        batch->visual.version++;
        brz_requeue_visual(stage, &batch->visual);
    }
}

static void take_out(Stage *stage, Visual *visual, bool tells_owner) {
    VisualBatch *batch = batch_of(stage, visual);
    if (!batch) {
        return;
    }
    Listing *listing = listing_of(stage, visual);
    uint32_t tag = batch->members.items[listing->place].tag;
    listing_of(stage, batch->members.items[batch->members.count - 1].visual)->place =
        listing->place;
    ARRAY_SWAP_REMOVE(&batch->members, listing->place);
    *listing = (Listing){.place = NO_INDEX};
    if (tells_owner && batch->kind->left) {
        batch->kind->left(batch, tag);
    }
    if (batch->members.count == 0) {
        end_batch(stage, batch);
    } else {
        brz_mark_batch_stale(stage, batch);
    }
}

void brz_leave_batch(Stage *stage, Visual *visual) {
    take_out(stage, visual, true);
}

void brz_join_batch(Stage *stage, VisualBatch *batch, BatchMember member) {
    take_out(stage, member.visual, false);
    brz_withhold_visual(stage, member.visual);
    *listing_of(stage, member.visual) = (Listing){.batch = batch, .place = batch->members.count};
    ARRAY_APPEND(&batch->members, member);
    brz_mark_batch_stale(stage, batch);
}

/* The members' meshes lie all over memory, and waiting for them is most of a rebuild. */
static void fetch_ahead(const VisualBatch *batch, uint32_t at) {
    enum { LINE = 64, MOST_BYTES = 4096 };
    if (at + 3 >= batch->members.count) {
        return;
    }
    const BatchMember *next = &batch->members.items[at + 1];
    const Mesh *mesh = next[0].visual->mesh;
    size_t size = (size_t)smaller(32.0 * mesh->vertex_count + 4.0 * mesh->index_count, MOST_BYTES);
    for (size_t offset = 0; offset < size; offset += LINE) {
        prefetch((const char *)mesh->positions + offset);
    }
    for (size_t offset = 0; offset < sizeof(Mesh); offset += LINE) {
        prefetch((const char *)next[1].visual->mesh + offset);
    }
    prefetch(&next[2].visual->mesh);
    prefetch(&next[2].visual->scale);
}

static brz_status rebuild(Arena *arena, void *data) {
    VisualBatch *batch = data;
    Draft draft = {.arena = arena};
    const Mesh *old = batch->visual.mesh;
    if (old) {
        SCRATCH_RESERVE(arena, &draft.vertices, old->vertex_count + old->vertex_count / 4);
        SCRATCH_RESERVE(arena, &draft.triangles, old->index_count / 2);
    }
    for (uint32_t i = 0; i < batch->members.count; i++) {
        fetch_ahead(batch, i);
        batch->kind->add_member(&draft, batch, batch->members.items[i]);
    }
    Mesh *mesh;
    TRY(brz_finish_draft(&draft, NULL, &mesh));
    if (mesh->index_count == 0) {
        mesh->bounds = (Box){{0, 0, 0}, {0, 0, 0}};
    }
    brz_release_mesh(arena->context, batch->visual.mesh);
    batch->visual.mesh = mesh;
    batch->visual.changed_count = batch->visual.version > 0 ? mesh->vertex_count : 0;
    batch->is_stale = false;
    return BRZ_OK;
}

brz_status brz_refresh_batch(Stage *stage, VisualBatch *batch) {
    return batch->is_stale ? brz_arena_run(&stage->context->scratch, rebuild, batch) : BRZ_OK;
}
