#include "stage/save.h"

#include "stage/drawing.h"

static void archive_budget(Archive *archive, Budget *budget) {
    if (archive->version < 2) {
        *budget = archive->stage->stage->budget;
        return;
    }
    brz_archive_def(archive, &brz_budget_def_type, &budget->def);
    ARCHIVE_AMOUNT(archive, budget->spent);
    ARCHIVE_AMOUNT(archive, budget->debris);
    ARCHIVE_TALLY(archive, budget->state.steps_short);
    ARCHIVE_TALLY(archive, budget->state.groups_kept_whole);
    ARCHIVE_TALLY(archive, budget->state.crumbs_removed);
}

void brz_archive_stage(Archive *archive) {
    StagePlan *plan = archive->stage;
    Stage *saved = &plan->saved;
    if (!is_loading(archive)) {
        *saved = *plan->stage;
    }
    ARCHIVE_REAL(archive, saved->time, 0, LATEST_TIME);
    ARCHIVE_AMOUNT(archive, saved->time_step);
    ARCHIVE_TALLY(archive, saved->step);
    ARCHIVE_TALLY(archive, saved->ids_taken);
    archive_budget(archive, &saved->budget);
    /* The visuals come later, with their owners. */
    ARCHIVE_U32(archive, saved->visuals.count);
    ARCHIVE_CHECK(archive, !is_loading(archive) || saved->visuals.count <= archive->room / 12,
                  "there are more visuals than bytes for them");
    if (is_loading(archive)) {
        brz_archive_require(archive, brz_reserve_drawing(plan->stage, saved->visuals.count));
        saved->visuals.capacity = saved->visuals.count;
        ARCHIVE_PLACE(archive, saved->visuals.items, saved->visuals.count);
        plan->twins = SCRATCH_ZEROED(&archive->arena, Visual *, saved->visuals.count);
        plan->is_steady = SCRATCH_ZEROED(&archive->arena, bool, plan->stage->visuals.count);
    }
}

const Visual *brz_archive_visual(Archive *archive, Visual *visual) {
    StagePlan *plan = archive->stage;
    uint32_t place = visual->handle != 0 ? visual->slot + 1 : 0;
    ARCHIVE_U64(archive, visual->id);
    ARCHIVE_POSE(archive, visual->pose);
    ARCHIVE_VECTOR(archive, visual->scale);
    ARCHIVE_U32(archive, visual->version);
    ARCHIVE_UINT(archive, place, plan->saved.visuals.count);
    if (place == 0) {
        return NULL;
    }
    plan->shown_count++;
    Visual *twin =
        brz_archive_identity(archive, &brz_visual_kind, visual->id, visual, &visual->handle);
    if (is_loading(archive)) {
        visual->slot = place - 1;
        ARCHIVE_CHECK(archive, !plan->saved.visuals.items[visual->slot],
                      "two visuals have one place");
        plan->saved.visuals.items[visual->slot] = visual;
        plan->twins[visual->slot] = twin;
    }
    return twin;
}

void brz_check_archived_visuals(Archive *archive) {
    const StagePlan *plan = archive->stage;
    ARCHIVE_CHECK(archive, plan->shown_count == plan->saved.visuals.count, "a visual has no owner");
    for (uint32_t i = 0; i < plan->saved.visuals.count; i++) {
        ARCHIVE_CHECK(archive, plan->saved.visuals.items[i]->mesh, "a visual has no mesh");
    }
}

void brz_clear_stage(StagePlan *plan) {
    Stage *stage = plan->stage;
    for (uint32_t i = 0; i < plan->saved.visuals.count; i++) {
        const Visual *twin = plan->twins[i];
        if (twin && twin->mesh == plan->saved.visuals.items[i]->mesh && !batch_of(stage, twin)) {
            plan->is_steady[twin->slot] = true;
        } else {
            plan->twins[i] = NULL;
        }
    }
    for (uint32_t i = 0; i < brz_count_drawn(stage); i++) {
        const Visual *visual = brz_drawn_at(stage, i);
        if (visual->slot == NO_INDEX || !plan->is_steady[visual->slot]) {
            brz_announce_visual(stage, visual, BRZ_EVENT_VANISH);
        }
    }
    plan->events = stage->events;
    stage->events = (EventQueue){0};
}

void brz_restore_stage(StagePlan *plan) {
    Stage *stage = plan->stage;
    stage->events = plan->events;
    stage->time = plan->saved.time;
    stage->time_step = plan->saved.time_step;
    stage->step = plan->saved.step;
    stage->ids_taken = plan->saved.ids_taken;
    ARRAY_FREE(stage->context, &stage->visuals);
    stage->visuals = plan->saved.visuals;
    brz_relist_visuals(stage);
    stage->budget = plan->saved.budget;
    ARRAY_FREE(stage->context, &stage->waiting_blasts);
    stage->waiting_blasts = plan->saved.waiting_blasts;
    stage->heaps.may_grow = true;
    stage->interpolation.step = 0;
    for (uint32_t i = 0; i < stage->visuals.count; i++) {
        Visual *visual = stage->visuals.items[i];
        visual->changed_count = visual->version > 0 ? visual->mesh->vertex_count : 0;
        if (!plan->twins[i]) {
            brz_announce_visual(stage, visual, BRZ_EVENT_APPEAR);
        }
    }
}
