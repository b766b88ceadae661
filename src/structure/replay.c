#include "structure/replay.h"

#include "physics/material.h"
#include "rigid/form.h"
#include "structure/loading.h"

/* NO_INDEX unless a whole bond joins them. */
static uint32_t find_bond(const Graph *graph, uint32_t first, uint32_t second) {
    for (uint32_t i = 0; first < graph->node_count && i < graph->nodes[first].link_count; i++) {
        Link link = link_at(graph, first, i);
        if (link.node == second) {
            return link.bond;
        }
    }
    return NO_INDEX;
}

static brz_status replay_on_pair(Structure *structure, const Command *command, uint32_t first,
                                 uint32_t second) {
    if (command->kind != COMMAND_BONDS && !structure->loading) {
        return brz_refuse_command(structure->stage, command, "it has no stress here");
    }
    uint32_t bond = find_bond(&structure->graph, first, second);
    if (command->kind == COMMAND_TEARING) {
        brz_tear_hinge(structure, first, second);
    } else if (bond != NO_INDEX && command->kind == COMMAND_TYING) {
        return brz_tie_bond(structure, bond, command->point, command->direction);
    } else if (bond != NO_INDEX) {
        brz_sever_bond(structure, bond, command->cause);
    }
    return BRZ_OK;
}

/* A follower that stepped in between may have freed the shard already. */
static brz_status replay_on_shard(Structure *structure, uint32_t index, const Command *command) {
    const Shard *shard = &structure->shards.items[index];
    if (command->kind == COMMAND_LOOSENING) {
        return shard->phase == BRZ_SHARD_CLUSTERED
                   ? brz_loosen_shard(structure, index, command->cause)
                   : BRZ_OK;
    }
    if (shard->carrier && !shard->carrier->is_cluster) {
        TRY(brz_unstow_shard(structure, index, BRZ_SIMULATION_INACTIVE));
    }
    return BRZ_OK;
}

static brz_status replay_on_shards(Structure *structure, const Command *command) {
    brz_status status = BRZ_OK;
    for (uint32_t i = 0; i < command->index_count && status == BRZ_OK; i++) {
        status = replay_on_shard(structure, command->indices[i], command);
    }
    brz_tidy_carriers(structure, false);
    return status;
}

typedef struct Announcement {
    Structure *structure;
    const Command *command;
} Announcement;

static brz_status announce_crumbling(Arena *arena, void *data) {
    const Structure *structure = ((Announcement *)data)->structure;
    const Command *command = ((Announcement *)data)->command;
    const Shard *shards = structure->shards.items;
    if (command->index >= structure->shards.count || !shards[command->index].rigid) {
        return brz_refuse_command(structure->stage, command, "it lacks the shard that was struck");
    }
    const Rigid *struck = shards[command->index].rigid;
    brz_rigid *singles = SCRATCH(arena, brz_rigid, command->index_count);
    brz_event event = event_of_structure(structure, BRZ_EVENT_DEMOLITION, command->cause);
    for (uint32_t i = 0; i < command->index_count; i++) {
        const Rigid *single = shards[command->indices[i]].rigid;
        if (single) {
            singles[event.piece_count++].bits = single->handle;
        }
    }
    event.pieces = singles;
    event.point = pose_apply(brz_pose_of_rigid(struck), v3_widen(command->point));
    event.normal = command->normal;
    event.speed = command->speed;
    event.strength = command->strength;
    event.name = struck->settings->material->def.surface;
    event.effect = struck->settings->material->def.breakage_effect;
    brz_emit(structure->stage, event);
    return BRZ_OK;
}

static brz_status replay(Structure *structure, const Command *command) {
    Stage *stage = structure->stage;
    for (uint32_t i = 0; i < command->index_count; i++) {
        if (command->indices[i] >= structure->shards.count) {
            return brz_refuse_command(stage, command, "it has fewer shards here");
        }
    }
    if (command->kind == COMMAND_STRUCTURE_RESET) {
        return brz_reset_structure(structure, command->state);
    }
    bool names_pairs = command->kind == COMMAND_BONDS || command->kind == COMMAND_TYING ||
                       command->kind == COMMAND_TEARING;
    if (names_pairs && command->index_count % 2 != 0) {
        return FAIL(stage->context, BRZ_ERROR_FORMAT,
                    "the record is damaged: a bond has only one shard");
    }
    if (structure->wants_set_up) {
        brz_status status = brz_set_up_structure(structure);
        TRY(status == BRZ_ERROR_MEMORY ? status : BRZ_OK);
    }
    if (command->kind == COMMAND_SETTLING) {
        return brz_settle_with(structure, command->state != 0);
    }
    if (command->kind == COMMAND_LOOSENING || command->kind == COMMAND_GIVING_WAY) {
        return replay_on_shards(structure, command);
    }
    if (!structure->is_set_up) {
        return brz_refuse_command(stage, command, "it is not set up here");
    }
    if (command->kind == COMMAND_CRUMBLING) {
        return brz_arena_run(&stage->context->scratch, announce_crumbling,
                             &(Announcement){structure, command});
    }
    for (uint32_t i = 0; i < command->index_count; i += 2) {
        TRY(replay_on_pair(structure, command, command->indices[i], command->indices[i + 1]));
    }
    return BRZ_OK;
}

brz_status brz_replay_on_structures(Structures *structures, const Command *command,
                                    bool *is_found) {
    for (uint32_t i = 0; structures && i < structures->all.count; i++) {
        if (structures->all.items[i]->id == command->id) {
            *is_found = true;
            return replay(structures->all.items[i], command);
        }
    }
    return BRZ_OK;
}
