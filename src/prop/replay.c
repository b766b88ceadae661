#include "prop/replay.h"

#include "prop/prop.h"

static brz_status replay_death(Prop *prop, const Command *command) {
    Stage *stage = prop->props->stage;
    if (prop->phase == PROP_DEAD) {
        return brz_refuse_command(stage, command, "it is dead already here");
    }
    BodyState state = brz_read_body(stage->physics, prop->body);
    DeathBlow blow = {.cause = command->cause,
                      .point = pose_apply(brz_pose_of_prop(prop), v3_widen(command->point)),
                      .impulse = v3_widen(command->direction),
                      .pose = state.pose,
                      .velocity = state.velocity};
    return brz_kill_prop(prop, &blow);
}

static brz_status replay_expiry(Prop *prop, const Command *command) {
    for (uint32_t i = 0; i < command->index_count; i++) {
        uint32_t index = command->indices[i];
        if (index >= prop->piece_count || prop->pieces[index].role != BRZ_PROP_PARTICLE) {
            return brz_refuse_command(prop->props->stage, command, "it lacks that particle here");
        }
    }
    for (uint32_t i = 0; i < command->index_count; i++) {
        brz_remove_piece(prop, &prop->pieces[command->indices[i]]);
    }
    return BRZ_OK;
}

brz_status brz_replay_on_props(Props *props, const Command *command, bool *is_found) {
    for (uint32_t i = 0; props && i < props->all.count; i++) {
        Prop *prop = props->all.items[i];
        if (prop->visual.id == command->id) {
            *is_found = true;
            return command->kind == COMMAND_DEATH    ? replay_death(prop, command)
                   : command->kind == COMMAND_EXPIRY ? replay_expiry(prop, command)
                                                     : brz_reset_prop(prop);
        }
    }
    return BRZ_OK;
}
