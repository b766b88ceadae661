/* Putting shards back, and undoing the set-up. */
#include "rigid/create.h"
#include "rigid/form.h"
#include "structure/backlog.h"
#include "structure/loading.h"

bool brz_is_at(const Rigid *rigid, Pose pose) {
    Pose off = pose_mul(pose_inverse(pose), brz_pose_of_rigid(rigid));
    double turn = v3_length(v3(off.rotation.x, off.rotation.y, off.rotation.z));
    return turn < 1e-4 && v3_length(off.position) <
                              1e-4 * brz_size_of_rigid(rigid) + 1e-6 * v3_length(pose.position);
}

/* Whether the bonds that the structure has still describe the shards that were reset. */
static bool bonds_still_fit(const Structure *structure) {
    bool has_frame = structure->def.kind == BRZ_STRUCTURE_CONNECTIVITY;
    Pose frame = structure->frame;
    for (uint32_t i = 0; i < structure->shards.count; i++) {
        const Shard *shard = &structure->shards.items[i];
        if (!shard->is_regained || shard->phase == BRZ_SHARD_LEFT_OUT) {
            continue;
        }
        frame = has_frame ? frame : brz_frame_at_shard(structure, i);
        has_frame = true;
        if (!shard->was_bonded || !brz_is_at(shard->rigid, pose_mul(frame, local_pose_of(shard)))) {
            return false;
        }
    }
    return true;
}

static bool has_come_back(const Shard *shard) {
    return shard->is_regained && shard->was_bonded && shard->phase != BRZ_SHARD_LEFT_OUT;
}

/* A bond needs both its shards in one place: back from the reset, or standing all along. */
static bool is_whole_after_reset(const Structure *structure, uint32_t bond) {
    const Shard *a = &structure->shards.items[structure->graph.bonds[bond].first];
    const Shard *b = &structure->shards.items[structure->graph.bonds[bond].second];
    if (!has_come_back(a) && !has_come_back(b)) {
        return !structure->graph.is_broken[bond];
    }
    return (has_come_back(a) || a->phase == BRZ_SHARD_STANDING) &&
           (has_come_back(b) || b->phase == BRZ_SHARD_STANDING) &&
           !(structure->graph.is_broken[bond] && (structure->reset_keeps & BRZ_RESET_KEEP_BONDS));
}

static brz_status restore_bonds(Structure *structure) {
    const Graph *old = &structure->graph;
    Graph graph;
    Loading *loading;
    TRY(brz_prepare_graph(structure, old->node_count, old->bonds, old->bond_count, &graph,
                          &loading));
    for (uint32_t i = 0; i < graph.bond_count; i++) {
        if (!is_whole_after_reset(structure, i)) {
            brz_break_bond(&graph, i);
        }
        if (loading) {
            loading->statics.stress->conditions[i].strengthening =
                stress_of(structure)->conditions[i].strengthening;
        }
    }
    for (uint32_t i = 0; i < graph.node_count; i++) {
        if (has_come_back(&structure->shards.items[i])) {
            bool stands = structure->def.kind == BRZ_STRUCTURE_CONNECTIVITY;
            brz_set_shard_phase(structure, i, stands ? BRZ_SHARD_STANDING : BRZ_SHARD_CLUSTERED);
        }
    }
    brz_install_graph(structure, &graph, loading);
    return BRZ_OK;
}

/* Leaves the shards that were reset for a set-up to deal with. */
static void drop_regained(Structure *structure) {
    for (uint32_t i = 0; i < structure->shards.count; i++) {
        const Shard *shard = &structure->shards.items[i];
        if (shard->is_regained) {
            if (is_bonded(shard)) {
                brz_remove_node(&structure->graph, i);
            }
            brz_set_shard_phase(structure, i, BRZ_SHARD_WAITING);
        }
    }
    note_anchors_changed(structure);
}

brz_status brz_finish_reset(Structure *structure) {
    if (!structure->has_regained) {
        return BRZ_OK;
    }
    bool keeps_graph = structure->is_set_up && ((structure->reset_keeps & BRZ_RESET_KEEP_BONDS) ||
                                                bonds_still_fit(structure));
    brz_status status = keeps_graph ? restore_bonds(structure) : BRZ_OK;
    if (!keeps_graph || status != BRZ_OK) {
        drop_regained(structure);
        structure->is_stale = structure->is_set_up;
    }
    for (uint32_t i = 0; i < structure->shards.count; i++) {
        structure->shards.items[i].is_regained = false;
    }
    structure->has_regained = false;
    structure->has_homeless = true;
    if (!keeps_graph && structure->is_set_up) {
        /* The shards are back whether or not they can be bonded, so that does not fail the reset.
         */
        status = brz_set_up_structure(structure);
        if (status != BRZ_ERROR_MEMORY) {
            brz_warn_of_structure(structure, status);
            status = BRZ_OK;
        }
    }
    brz_status settled = brz_settle_structure(structure);
    return status == BRZ_OK ? settled : status;
}

static brz_status reset(void *subject, Command *command) {
    Structure *structure = subject;
    uint32_t keep = command->state;
    brz_status status = BRZ_OK;
    brz_begin_batch(structure->stage->physics);

    structure->is_resetting = true;
    for (uint32_t i = 0; i < structure->shards.count && status == BRZ_OK; i++) {
        Rigid *rigid = structure->shards.items[i].rigid;
        if (rigid && !rigid->is_piece && rigid->phase != BRZ_RIGID_INERT) {
            status = brz_reset_rigid(rigid, keep);
        }
    }
    structure->is_resetting = false;
    structure->collapse.is_running = false;
    structure->breaks = 0;
    brz_drop_backlog(structure);
    /* Shards that were moved go back, and those that were added get their set-up. */
    structure->is_stale = structure->is_stale && (keep & BRZ_RESET_KEEP_BONDS);
    brz_status finished = brz_finish_reset(structure);
    brz_end_batch(structure->stage->physics);
    return status == BRZ_OK ? finished : status;
}

brz_status brz_reset_structure(Structure *structure, uint32_t keep) {
    Command command = {.kind = COMMAND_STRUCTURE_RESET, .state = keep, .id = structure->id};
    TRY(brz_issue_command(structure->stage, command, reset, structure));
    brz_emit(structure->stage, event_of_structure(structure, BRZ_EVENT_RESET, BRZ_CAUSE_CALL));
    return BRZ_OK;
}

brz_status brz_clear_structure(Structure *structure) {
    brz_status status = BRZ_OK;
    brz_begin_batch(structure->stage->physics);
    for (uint32_t i = 0; i < structure->shards.count && status == BRZ_OK; i++) {
        status = structure->shards.items[i].rigid ? brz_embody_shard(structure, i) : BRZ_OK;
    }
    structure->made.count = 0;
    brz_tidy_carriers(structure, true);
    brz_end_batch(structure->stage->physics);
    structure->has_homeless = status != BRZ_OK;
    for (uint32_t i = 0; i < structure->shards.count; i++) {
        const Shard *shard = &structure->shards.items[i];
        if (status != BRZ_OK && shard->phase == BRZ_SHARD_CLUSTERED) {
            mark_island_changed(&structure->graph, structure->graph.nodes[i].island);
        } else if (status == BRZ_OK && (is_bonded(shard) || shard->phase == BRZ_SHARD_LEFT_OUT)) {
            brz_set_shard_phase(structure, i, BRZ_SHARD_WAITING);
        }
    }
    TRY(status);
    brz_install_graph(structure, &(Graph){0}, NULL);
    structure->has_homeless = structure->collapse.is_running = false;
    structure->is_set_up = structure->wants_set_up = structure->is_stale = false;
    structure->bonded_count = 0;
    structure->areas = structure->sizes = (Range){0, 0};
    return BRZ_OK;
}
