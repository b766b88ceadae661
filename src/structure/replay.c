#include "structure/replay.h"

#include "physics/material.h"

void brz_note_bond(Structure *structure, uint32_t bond, brz_cause cause) {
    const Bond *broken = &structure->graph.bonds[bond];
    brz_note_indices(structure->stage, RECORD_BONDS, structure->id, cause,
                     (const uint32_t[]){broken->first, broken->second}, 2);
}

void brz_note_crumbling(Structure *structure, Arena *arena, uint32_t struck,
                        const brz_event *event) {
    if (!is_noting(structure->stage)) {
        return;
    }
    uint32_t *singles = SCRATCH(arena, uint32_t, event->piece_count);
    for (uint32_t i = 0; i < event->piece_count; i++) {
        const Rigid *rigid =
            brz_handle_find(arena->context, &brz_rigid_kind, event->pieces[i].bits);
        singles[i] = rigid->holder_index;
    }
    Pose pose = brz_pose_of_rigid(structure->shards.items[struck].rigid);
    brz_note(structure->stage, &(Record){.kind = RECORD_CRUMBLING,
                                         .cause = event->cause,
                                         .id = structure->id,
                                         .index = struck,
                                         .point = v3_narrow(pose_unapply(pose, event->point)),
                                         .normal = event->normal,
                                         .strength = event->strength,
                                         .speed = event->speed,
                                         .indices = singles,
                                         .index_count = event->piece_count});
}

static void sever_between(Structure *structure, uint32_t first, uint32_t second, brz_cause cause) {
    const Graph *graph = &structure->graph;
    for (uint32_t i = 0; first < graph->node_count && i < graph->nodes[first].link_count; i++) {
        Link link = link_at(graph, first, i);
        if (link.node == second) {
            brz_sever_bond(structure, link.bond, cause);
            return;
        }
    }
}

/* A follower that stepped in between may have freed the shard already. */
static brz_status replay_on_shard(Structure *structure, uint32_t index, const Record *record) {
    const Shard *shard = &structure->shards.items[index];
    if (record->kind == RECORD_LOOSENING) {
        return shard->phase == BRZ_SHARD_CLUSTERED
                   ? brz_loosen_shard(structure, index, record->cause)
                   : BRZ_OK;
    }
    if (shard->carrier && !shard->carrier->is_cluster) {
        TRY(brz_unstow_shard(structure, index, BRZ_SIMULATION_INACTIVE));
    }
    return BRZ_OK;
}

static brz_status replay_on_shards(Structure *structure, const Record *record) {
    brz_status status = BRZ_OK;
    for (uint32_t i = 0; i < record->index_count && status == BRZ_OK; i++) {
        status = replay_on_shard(structure, record->indices[i], record);
    }
    brz_tidy_carriers(structure, false);
    return status;
}

typedef struct Announcement {
    Structure *structure;
    const Record *record;
} Announcement;

static brz_status announce_crumbling(Arena *arena, void *data) {
    const Structure *structure = ((Announcement *)data)->structure;
    const Record *record = ((Announcement *)data)->record;
    const Shard *shards = structure->shards.items;
    if (record->index >= structure->shards.count || !shards[record->index].rigid) {
        return brz_refuse_record(structure->stage, record, "it lacks the shard that was struck");
    }
    const Rigid *struck = shards[record->index].rigid;
    brz_rigid *singles = SCRATCH(arena, brz_rigid, record->index_count);
    brz_event event = event_of_structure(structure, BRZ_EVENT_DEMOLITION, record->cause);
    for (uint32_t i = 0; i < record->index_count; i++) {
        const Rigid *single = shards[record->indices[i]].rigid;
        if (single) {
            singles[event.piece_count++].bits = single->handle;
        }
    }
    event.pieces = singles;
    event.point = pose_apply(brz_pose_of_rigid(struck), v3_widen(record->point));
    event.normal = record->normal;
    event.speed = record->speed;
    event.strength = record->strength;
    event.name = struck->settings->material->def.surface;
    event.effect = struck->settings->material->def.breakage_effect;
    brz_emit(structure->stage, event);
    return BRZ_OK;
}

static brz_status replay(Structure *structure, const Record *record) {
    Stage *stage = structure->stage;
    for (uint32_t i = 0; i < record->index_count; i++) {
        if (record->indices[i] >= structure->shards.count) {
            return brz_refuse_record(stage, record, "it has fewer shards here");
        }
    }
    if (record->kind == RECORD_STRUCTURE_RESET) {
        return brz_reset_structure(structure, record->state);
    }
    if (record->kind == RECORD_BONDS && record->index_count % 2 != 0) {
        return FAIL(stage->context, BRZ_ERROR_FORMAT,
                    "the record is damaged: a bond has only one shard");
    }
    if (structure->wants_set_up) {
        brz_status status = brz_set_up_structure(structure);
        TRY(status == BRZ_ERROR_MEMORY ? status : BRZ_OK);
    }
    if (record->kind == RECORD_SETTLING) {
        return brz_settle_structure(structure);
    }
    if (record->kind == RECORD_LOOSENING || record->kind == RECORD_GIVING_WAY) {
        return replay_on_shards(structure, record);
    }
    if (!structure->is_set_up) {
        return brz_refuse_record(stage, record, "it is not set up here");
    }
    if (record->kind == RECORD_CRUMBLING) {
        return brz_arena_run(&stage->context->scratch, announce_crumbling,
                             &(Announcement){structure, record});
    }
    for (uint32_t i = 0; i < record->index_count; i += 2) {
        sever_between(structure, record->indices[i], record->indices[i + 1], record->cause);
    }
    return BRZ_OK;
}

brz_status brz_replay_on_structures(Structures *structures, const Record *record, bool *is_found) {
    for (uint32_t i = 0; structures && i < structures->all.count; i++) {
        if (structures->all.items[i]->id == record->id) {
            *is_found = true;
            return replay(structures->all.items[i], record);
        }
    }
    return BRZ_OK;
}
