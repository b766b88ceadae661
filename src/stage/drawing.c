#include "stage/drawing.h"

brz_status brz_start_drawing(Stage *stage) {
    if (stage->drawing) {
        return BRZ_OK;
    }
    stage->drawing = NEW(stage->context, Drawing);
    if (!stage->drawing || brz_reserve_drawing(stage, stage->visuals.count) != BRZ_OK) {
        brz_free_drawing(stage);
        return BRZ_ERROR_MEMORY;
    }
    brz_relist_visuals(stage);
    return BRZ_OK;
}

void brz_free_drawing(Stage *stage) {
    if (stage->drawing) {
        brz_forget_changes(stage);
        ARRAY_FREE(stage->context, &stage->drawing->listings);
        ARRAY_FREE(stage->context, &stage->drawing->drawn);
        brz_free(stage->context, stage->drawing);
        stage->drawing = NULL;
    }
}

brz_status brz_reserve_drawing(Stage *stage, uint32_t count) {
    Drawing *drawing = stage->drawing;
    if (!drawing) {
        return BRZ_OK;
    }
    uint32_t undrawn = drawing->listings.count + drawing->batch_count - drawing->drawn.count;
    bool has_room = ARRAY_RESERVE(stage->context, &drawing->listings, count) &&
                    ARRAY_RESERVE(stage->context, &drawing->drawn, (size_t)undrawn + count);
    return has_room ? BRZ_OK : BRZ_ERROR_MEMORY;
}

static void append_drawn(Stage *stage, Visual *visual) {
    listing_of(stage, visual)->place = stage->drawing->drawn.count;
    ARRAY_APPEND(&stage->drawing->drawn, visual);
    brz_track_visual(stage, visual);
}

void brz_draw_visual(Stage *stage, Visual *visual) {
    if (stage->drawing && visual->handle != 0 && listing_of(stage, visual)->place == NO_INDEX) {
        append_drawn(stage, visual);
        brz_announce_visual(stage, visual, BRZ_EVENT_APPEAR);
    }
}

void brz_withhold_visual(Stage *stage, Visual *visual) {
    Drawing *drawing = stage->drawing;
    Listing *listing = listing_of(stage, visual);
    if (listing->batch || listing->place == NO_INDEX) {
        return;
    }
    brz_announce_visual(stage, visual, BRZ_EVENT_VANISH);
    brz_untrack_visual(stage, visual);
    listing_of(stage, drawing->drawn.items[drawing->drawn.count - 1])->place = listing->place;
    ARRAY_SWAP_REMOVE(&drawing->drawn, listing->place);
    listing->place = NO_INDEX;
}

void brz_list_visual(Stage *stage, Visual *visual) {
    if (!stage->drawing) {
        brz_announce_visual(stage, visual, BRZ_EVENT_APPEAR);
        return;
    }
    ARRAY_APPEND(&stage->drawing->listings, (Listing){.place = NO_INDEX});
    if (!stage->drawing->withholds) {
        brz_draw_visual(stage, visual);
    }
}

void brz_unlist_visual(Stage *stage, Visual *visual) {
    if (!stage->drawing) {
        brz_announce_visual(stage, visual, BRZ_EVENT_VANISH);
        return;
    }
    brz_leave_batch(stage, visual);
    brz_withhold_visual(stage, visual);
    ARRAY_SWAP_REMOVE(&stage->drawing->listings, visual->slot);
}

void brz_relist_visuals(Stage *stage) {
    for (uint32_t i = 0; stage->drawing && i < stage->visuals.count; i++) {
        ARRAY_APPEND(&stage->drawing->listings, (Listing){0});
        append_drawn(stage, stage->visuals.items[i]);
    }
}

void brz_touch_visual(Stage *stage, Visual *visual) {
    if (!stage->drawing || visual->handle == 0) {
        return;
    }
    const VisualBatch *batch = batch_of(stage, visual);
    if (batch && batch->kind->needs_stillness) {
        brz_leave_batch(stage, visual);
        brz_draw_visual(stage, visual);
    }
    brz_requeue_visual(stage, visual);
}

uint32_t brz_count_drawn(const Stage *stage) {
    return stage->drawing ? stage->drawing->drawn.count : stage->visuals.count;
}

Visual *brz_drawn_at(const Stage *stage, uint32_t index) {
    return stage->drawing ? stage->drawing->drawn.items[index] : stage->visuals.items[index];
}

brz_status brz_describe_visual(Stage *stage, Visual *visual, brz_visual_state *state) {
    bool is_batch = visual->slot == NO_INDEX;
    TRY(is_batch ? brz_refresh_batch(stage, (VisualBatch *)visual) : BRZ_OK);
    const VisualBatch *batch = batch_of(stage, visual);
    *state =
        (brz_visual_state){.id = visual->id,
                           .pose = pose_narrow(brz_pose_of_visual(stage, visual)),
                           .offset = pose_narrow(visual->pose),
                           .body = {visual->body ? visual->body->handle : 0},
                           .rigid = visual->rigid,
                           .user_data = visual->user_data,
                           .scale = visual->scale,
                           .version = visual->version,
                           .first_changed = visual->first_changed,
                           .changed_count = visual->changed_count,
                           .lod_count = visual->lod_count,
                           .smooth_pose = pose_narrow(brz_smooth_pose_of_visual(stage, visual)),
                           .batch = {batch ? batch->visual.handle : 0},
                           .member_count = is_batch ? ((VisualBatch *)visual)->members.count : 0};
    return brz_lend_mesh(stage->context, visual->mesh, &state->mesh);
}
