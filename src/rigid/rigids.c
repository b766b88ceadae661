/* The world's Rigids as a whole, and their share of a substep. */
#include "rigid/internal.h"
#include "rigid/local/internal.h"
#include "rigid/replay.h"
#include "rigid/strain.h"
#include "rigid/thrift.h"

static const brz_limits_def limits_defaults = {
    .max_pieces = 10000, .pieces_per_step = 1000, .solidity = 1};
static const DefField limits_fields[] = {
    FIELD(brz_limits_def, max_pieces, UINT, 1, UINT32_MAX),
    FIELD(brz_limits_def, when_full, UINT, 0, BRZ_WHEN_FULL_REFUSE),
    FIELD(brz_limits_def, pieces_per_step, UINT, 1, UINT32_MAX),
    FIELD(brz_limits_def, solidity, FLOAT, 0, HUGE_VALUE),
    FIELD(brz_limits_def, min_piece_mass, FLOAT, 0, HUGE_VALUE),
    FIELD(brz_limits_def, max_piece_mass, FLOAT, 0, HUGE_VALUE),
    FIELD_ANY(brz_limits_def, bounds_low, VEC3),
    FIELD_ANY(brz_limits_def, bounds_high, VEC3),
};
const DefType brz_limits_def_type = DEF_TYPE(brz_limits_def, limits_defaults, limits_fields);

brz_status brz_create_rigids(Stage *stage) {
    stage->rigids = NEW(stage->context, Rigids);
    if (!stage->rigids) {
        return BRZ_ERROR_MEMORY;
    }
    brz_def_fill(&brz_limits_def_type, &stage->rigids->limits, sizeof(brz_limits_def));
    return BRZ_OK;
}

void brz_destroy_rigids(Stage *stage) {

    Rigids *rigids = stage->rigids;
    if (!rigids) {
        return;
    }
    brz_free_lattices(stage);
    while (rigids->all.count > 0) {
        brz_destroy_rigid(rigids->all.items[rigids->all.count - 1]);
    }
    ARRAY_FREE(stage->context, &rigids->all);
    ARRAY_FREE(stage->context, &rigids->watched);
    ARRAY_FREE(stage->context, &rigids->pieces);
    ARRAY_FREE(stage->context, &rigids->queue);
    ARRAY_FREE(stage->context, &rigids->bites);
    ARRAY_FREE(stage->context, &rigids->strained);
    ARRAY_FREE(stage->context, &rigids->found);
    ARRAY_FREE(stage->context, &rigids->lives.list);
    brz_free(stage->context, rigids);
    stage->rigids = NULL;
}

void brz_warn_about(const Rigid *rigid, brz_status status) {
    brz_warn(stage_of(rigid), status, event_about(rigid, BRZ_EVENT_WARNING, BRZ_CAUSE_NONE));
}

static bool awaits_initialization(const Rigid *rigid) {
    return rigid->phase == BRZ_RIGID_INERT &&
           def_of(rigid)->initialization == BRZ_INITIALIZATION_NEXT_STEP;
}

static bool is_caching(const Rigid *rigid) {
    return rigid->extras && rigid->extras->job && def_of(rigid)->caching != BRZ_CACHING_OFF;
}

static bool needs_watching(const Rigid *rigid) {
    return awaits_initialization(rigid) || is_caching(rigid) || brz_needs_activation_watch(rigid) ||
           rigid->phase == BRZ_RIGID_FADING || brz_needs_local_watch(rigid);
}

brz_status brz_watch_rigid(Rigid *rigid) {
    RigidList *watched = &stage_of(rigid)->rigids->watched;
    if (rigid->watch_slot != NO_SLOT || !needs_watching(rigid)) {
        return BRZ_OK;
    }
    if (!ARRAY_PUSH(stage_of(rigid)->context, watched, rigid)) {
        return BRZ_ERROR_MEMORY;
    }
    rigid->watch_slot = watched->count - 1;
    return BRZ_OK;
}

/* Leaves a gap, since the list may be in the middle of a pass. */
void brz_unwatch_rigid(Rigid *rigid) {
    if (rigid->watch_slot != NO_SLOT) {
        stage_of(rigid)->rigids->watched.items[rigid->watch_slot] = NULL;
        rigid->watch_slot = NO_SLOT;
    }
}

static void close_gaps(RigidList *watched) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < watched->count; i++) {
        Rigid *rigid = watched->items[i];
        if (rigid && needs_watching(rigid)) {
            rigid->watch_slot = kept;
            watched->items[kept++] = rigid;
        } else if (rigid) {
            rigid->watch_slot = NO_SLOT;
        }
    }
    watched->count = kept;
}

static void advance(Rigid *rigid) {
    if (awaits_initialization(rigid)) {
        brz_status status = brz_command_rigid(rigid, COMMAND_INITIALIZATION, BRZ_CAUSE_NONE);
        if (status != BRZ_OK) {
            brz_warn_about(rigid, status);
            brz_unwatch_rigid(rigid);
        }
        return;
    }
    if (is_caching(rigid)) {
        brz_warn_about(rigid, brz_continue_caching(rigid));
    }
    if (brz_needs_local_watch(rigid)) {
        brz_watch_local(rigid);
    }
    if (brz_needs_activation_watch(rigid)) {
        brz_watch_for_activation(rigid);
    }
}

static void visit_watched(const RigidList *watched, void (*visit)(Rigid *rigid)) {
    for (uint32_t i = 0, count = watched->count; i < count; i++) {
        if (watched->items[i]) {
            visit(watched->items[i]);
        }
    }
}

static void run_damage_phase(void *stage, double time_step) {
    (void)time_step;
    visit_watched(&((Stage *)stage)->rigids->watched, advance);
}

static void run_break_phase(void *stage, double time_step) {
    (void)time_step;
    brz_run_local_collisions(stage);
    brz_take_waiting_hits(stage);
    brz_judge_strains(stage);
    brz_advance_lattices(stage);
    brz_run_orders(stage);
    brz_shed_crumbs(stage);
}

static void run_fade_phase(void *stage, double time_step) {
    (void)time_step;
    RigidList *watched = &((Stage *)stage)->rigids->watched;
    brz_remove_strays(stage);
    brz_thin_out_pieces(stage);
    visit_watched(watched, brz_watch_fading);
    brz_age_lives(stage);
    close_gaps(watched);
    brz_renew_budget(stage);
}

const Component brz_rigids_component = {
    .phases = {[PHASE_DAMAGE] = run_damage_phase, [PHASE_FADE] = run_fade_phase},
    .decisions = {[PHASE_BREAK] = run_break_phase}};

brz_status brz_find_rigid(Stage *stage, uint64_t id, Rigid **rigid) {
    IdTable *table = &stage->rigid_ids;
    const RigidList *all = &stage->rigids->all;
    if (!table->slots) {
        TRY(brz_make_id_table(stage->context, table, all->count));
        for (uint32_t i = 0; i < all->count; i++) {
            brz_enter_id(stage->context, table, all->items[i]->visual.id, all->items[i]->handle);
        }
    }
    *rigid = brz_handle_find(stage->context, &brz_rigid_kind, brz_look_up_id(table, id));
    return BRZ_OK;
}
