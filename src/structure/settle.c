/* Makes the bodies follow the bond graph. */
#include "rigid/embody.h"
#include "rigid/rigids.h"
#include "rigid/standing.h"
#include "structure/backlog.h"
#include "structure/loading.h"

#include "rigid/inherit.h"
/* Under a budget, a group of more shards than this does not come apart at once. */
enum { MOST_LOOSENED = 32 };

typedef struct Group {
    Structure *structure;
    uint32_t island;
    uint32_t *shards;
    uint32_t count;
    bool may_stay_whole;
} Group;

static void note_made(Structure *structure, Body *body) {
    if (body) {
        ARRAY_APPEND(&structure->made, body);
    }
}

static brz_status activate_each(const Group *group) {
    Structure *structure = group->structure;
    for (uint32_t i = 0; i < group->count; i++) {
        Rigid *rigid = structure->shards.items[group->shards[i]].rigid;
        TRY(brz_treat_as_debris(rigid));
        /* Leaving first lets the parts go together, when the carriers are tidied. */
        TRY(brz_unstow_shard(structure, group->shards[i], BRZ_SIMULATION_DYNAMIC));
        TRY(brz_activate_rigid(rigid, BRZ_CAUSE_CONNECTIVITY));
        note_made(structure, rigid->body);
    }
    return BRZ_OK;
}

static void activate_in_place(Structure *structure, uint32_t index) {
    structure->shards.items[index].rigid->simulation = BRZ_SIMULATION_DYNAMIC;
    brz_set_shard_phase(structure, index, BRZ_SHARD_CLUSTERED);
    brz_announce_activation(structure, index, BRZ_CAUSE_CONNECTIVITY);
}

static brz_status make_cluster(Arena *arena, const Group *group) {
    Structure *structure = group->structure;
    if (!brz_refit_cluster(structure, group->shards, group->count)) {
        TRY(brz_house_cluster(structure, arena, group->shards, group->count));
    }
    note_made(structure, structure->shards.items[group->shards[0]].carrier->body);
    return BRZ_OK;
}

/* From the outside in, so that what is left stays in one piece. */
static brz_status loosen_later(const Group *group, Vec3 centre) {
    Structure *structure = group->structure;
    structure->stage->budget.state.groups_kept_whole++;
    for (uint32_t i = 0; i < group->count && !structure->stage->gate.is_follower; i++) {
        double away = v3_distance(brz_centre_of_shard(structure, group->shards[i]), centre);
        TRY(brz_put_off_loosening(structure, group->shards[i], larger(structure->size - away, 0)));
    }
    return BRZ_OK;
}

static brz_status free_standing(Arena *arena, const Group *group) {
    Structure *structure = group->structure;
    brz_rigid *handles = SCRATCH(arena, brz_rigid, group->count);
    brz_event event = event_of_structure(structure, BRZ_EVENT_GROUP_FREED, BRZ_CAUSE_CONNECTIVITY);
    for (uint32_t i = 0; i < group->count; i++) {
        brz_note_standing_change(structure->shards.items[group->shards[i]].rigid);
        handles[i].bits = structure->shards.items[group->shards[i]].rigid->handle;
        event.point = v3_add_scaled(event.point, brz_centre_of_shard(structure, group->shards[i]),
                                    1.0 / group->count);
    }
    bool is_late =
        !structure->def.clusterize && group->may_stay_whole && group->count > MOST_LOOSENED;
    if (group->count == 1 || !(structure->def.clusterize || is_late)) {
        TRY(activate_each(group));
    } else {
        TRY(make_cluster(arena, group));
        for (uint32_t i = 0; i < group->count; i++) {
            activate_in_place(structure, group->shards[i]);
        }
    }
    note_standing_changed(structure);
    event.pieces = handles;
    event.piece_count = group->count;
    brz_emit(structure->stage, event);
    return is_late ? loosen_later(group, event.point) : BRZ_OK;
}

/* What is left of a broken cluster fades as a whole piece would. */
static brz_status let_fade(const Group *group) {
    const Shard *shards = group->structure->shards.items;
    const Carrier *carrier = shards[group->shards[0]].carrier;
    const brz_rigid_def *def = def_of_shard(&shards[carrier->first_shard]);
    if (def->fade == BRZ_FADE_NONE || (def->fade_size > 0 && carrier->size > def->fade_size)) {
        return BRZ_OK;
    }
    for (uint32_t i = 0; i < group->count; i++) {
        TRY(brz_treat_as_debris(shards[group->shards[i]].rigid));
    }
    return BRZ_OK;
}

static brz_status settle_island(Arena *arena, void *data) {
    Group *group = data;
    Structure *structure = group->structure;
    group->count = structure->graph.islands[group->island].node_count;
    group->shards = SCRATCH(arena, uint32_t, group->count);
    brz_list_island(&structure->graph, group->island, group->shards);
    const Shard *first = &structure->shards.items[group->shards[0]];
    bool is_standing = first->phase == BRZ_SHARD_STANDING;
    if (!ARRAY_RESERVE(context_of_structure(structure), &structure->made,
                       is_standing && !structure->def.clusterize ? group->count : 1)) {
        return BRZ_ERROR_MEMORY;
    }
    bool is_crumbled = first->is_crumbled;
    for (uint32_t i = 0; i < group->count; i++) {
        structure->shards.items[group->shards[i]].is_crumbled = false;
    }
    if (is_standing) {
        return free_standing(arena, group);
    }
    bool has_broken = first->carrier && structure->graph.broken_count > 0;
    if (group->count == 1) {
        TRY(brz_loosen_shard(structure, group->shards[0], BRZ_CAUSE_CONNECTIVITY));
        note_made(structure, first->rigid->body);
    } else {
        TRY(make_cluster(arena, group));
    }
    if (is_crumbled) {
        brz_dampen_shard(structure, group->shards[0]);
    }
    return has_broken && group->count > 1 ? let_fade(group) : BRZ_OK;
}

/* An island that found no memory is tried again in the next substep. */
static brz_status settle_islands(void *subject, Command *command) {
    Structure *structure = subject;
    Context *context = context_of_structure(structure);
    Graph *graph = &structure->graph;
    for (;;) {
        TRY(brz_split_islands(context, graph));
        if (graph->changed_count == 0) {
            return BRZ_OK;
        }
        Group group = {structure, .island = graph->changed[graph->changed_count - 1],
                       .may_stay_whole = command->state != 0};
        pop_changed_island(graph);
        if (graph->islands[group.island].node_count == 0 ||
            graph->islands[group.island].anchor_count > 0) {
            continue;
        }
        brz_status status = brz_arena_run(&context->scratch, settle_island, &group);
        if (status == BRZ_ERROR_MEMORY) {
            mark_island_changed(graph, group.island);
            return status;
        }
        brz_warn_of_structure(structure, status);
    }
}

static brz_status house_homeless(Arena *arena, void *data) {
    Structure *structure = data;
    TRY(brz_house_standing(structure, arena));
    structure->has_homeless = true;
    for (uint32_t i = 0; i < structure->shards.count; i++) {
        const Shard *shard = &structure->shards.items[i];
        if (shard->rigid && !shard->carrier && !is_bonded(shard)) {
            brz_status status = brz_embody_shard(structure, i);
            TRY(status == BRZ_ERROR_MEMORY ? status : BRZ_OK);
            brz_warn_of_structure(structure, status);
        }
    }
    structure->has_homeless = false;
    return BRZ_OK;
}

/* Once, when it first breaks. */
static void check_footing(Structure *structure) {
    if (structure->has_checked_footing || structure->graph.broken_count == 0) {
        return;
    }
    structure->has_checked_footing = true;
    for (uint32_t i = 0; i < structure->shards.count; i++) {
        const Carrier *carrier = structure->shards.items[i].carrier;
        if (carrier && carrier->body) {
            brz_check_footing(structure->stage, brz_bounds_of_structure(structure),
                              brz_layer_of_pieces(structure->shards.items[i].rigid),
                              carrier->body->role->family(carrier->body),
                              event_of_structure(structure, BRZ_EVENT_WARNING, BRZ_CAUSE_NONE));
            return;
        }
    }
}

brz_status brz_settle_structure(Structure *structure) {
    return brz_settle_with(structure, has_budget(&structure->stage->budget) &&
                                          !structure->stage->gate.is_follower);
}

brz_status brz_settle_with(Structure *structure, bool keeps_groups) {
    const Graph *graph = &structure->graph;
    structure->made.count = 0;
    if (graph->split_count == graph->broken_count && graph->changed_count == 0 &&
        !structure->first_stale && !structure->has_homeless) {
        return BRZ_OK;
    }
    check_footing(structure);
    brz_begin_batch(structure->stage->physics);
    /* A shard can be on one carrier's list of leavers only. */
    brz_tidy_carriers(structure, false);
    Command command = {.kind = COMMAND_SETTLING, .state = keeps_groups, .id = structure->id};
    brz_status status = brz_issue_command(structure->stage, command, settle_islands, structure);
    if (status == BRZ_OK && structure->has_homeless) {
        status =
            brz_arena_run(&context_of_structure(structure)->scratch, house_homeless, structure);
    }
    brz_tidy_carriers(structure, true);
    brz_end_batch(structure->stage->physics);
    return status;
}
