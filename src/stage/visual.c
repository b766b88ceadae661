#include "stage/drawing.h"

const HandleKind brz_visual_kind = {"visual", NULL};

void brz_announce_visual(Stage *stage, const Visual *visual, brz_event_kind kind) {
    brz_emit(stage, (brz_event){.kind = kind,
                                .id = visual->id,
                                .user_data = visual->user_data,
                                .rigid = visual->rigid,
                                .visual = {visual->handle}});
}

brz_status brz_show_visual(Stage *stage, Visual *visual) {
    if (visual->handle != 0) {
        return BRZ_OK;
    }
    if (!ARRAY_RESERVE(stage->context, &stage->visuals, 1)) {
        return BRZ_ERROR_MEMORY;
    }
    TRY(brz_reserve_drawing(stage, 1));
    TRY(brz_handle_add(stage->context, &brz_visual_kind, visual, &visual->handle));
    brz_enter_id(stage->context, &stage->visual_ids, visual->id, visual->handle);
    visual->slot = stage->visuals.count;
    ARRAY_APPEND(&stage->visuals, visual);
    brz_list_visual(stage, visual);
    return BRZ_OK;
}

void brz_hide_visual(Stage *stage, Visual *visual) {
    if (visual->handle == 0) {
        return;
    }
    brz_unlist_visual(stage, visual);
    stage->visuals.items[stage->visuals.count - 1]->slot = visual->slot;
    ARRAY_SWAP_REMOVE(&stage->visuals, visual->slot);
    brz_handle_remove(stage->context, visual->handle);
    visual->handle = 0;
}

void brz_mark_visual_changed(Stage *stage, Visual *visual, uint32_t first, uint32_t count) {
    if (batch_of(stage, visual)) { /* which was made of its last mesh */
        brz_leave_batch(stage, visual);
        brz_draw_visual(stage, visual);
    }
    brz_touch_visual(stage, visual);
    visual->version++;
    visual->first_changed = first;
    visual->changed_count = count;
}

Pose brz_pose_of_visual(const Stage *stage, const Visual *visual) {
    return visual->body ? pose_mul(brz_read_body_pose(stage->physics, visual->body), visual->pose)
                        : visual->pose;
}

Pose brz_smooth_pose_of_visual(const Stage *stage, const Visual *visual) {
    const double *time =
        stage->interpolation.step == stage->step + 1 ? &stage->interpolation.time : NULL;
    return visual->body
               ? pose_mul(brz_read_smooth_pose(stage->physics, visual->body, time), visual->pose)
               : visual->pose;
}

void brz_attach_visual(Stage *stage, Visual *visual, Body *body) {
    brz_touch_visual(stage, visual);
    Pose pose = brz_pose_of_visual(stage, visual);
    visual->body = body;
    visual->pose =
        body ? pose_mul(pose_inverse(brz_read_body_pose(stage->physics, body)), pose) : pose;
}

brz_status brz_find_visual(Stage *stage, uint64_t id, Visual **visual) {
    IdTable *table = &stage->visual_ids;
    if (!table->slots) {
        TRY(brz_make_id_table(stage->context, table, stage->visuals.count));
        for (uint32_t i = 0; i < stage->visuals.count; i++) {
            const Visual *shown = stage->visuals.items[i];
            brz_enter_id(stage->context, table, shown->id, shown->handle);
        }
    }
    *visual = brz_handle_find(stage->context, &brz_visual_kind, brz_look_up_id(table, id));
    return BRZ_OK;
}
