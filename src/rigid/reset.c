/* Puts Rigids back as they were initialized. */
#include "rigid/internal.h"

#include "physics/query.h"
#include "rigid/local/internal.h"
#include "rigid/standing.h"

static brz_status restore_body(Rigid *rigid, uint32_t keep) {
    Physics *physics = stage_of(rigid)->physics;
    if (rigid->holder) {
        brz_stow_rigid(rigid, NULL);
        rigid->simulation = (uint8_t)brz_first_simulation(rigid);
        return rigid->holder->regain(rigid->holder, rigid, keep);
    }
    TRY(brz_unstow_rigid(rigid, brz_first_simulation(rigid)));
    brz_restore_joints(physics, rigid->body);
    if (brz_motion_of_rigid(rigid) == MOTION_DYNAMIC) {
        if (!(keep & BRZ_RESET_KEEP_POSE)) {
            brz_set_rigid_velocity(rigid, (Velocity){{0, 0, 0}, {0, 0, 0}});
            brz_start_moving(rigid);
        }
        brz_set_body_awake(physics, rigid->body, rigid->simulation != BRZ_SIMULATION_SLEEPING);
    }
    return BRZ_OK;
}

static brz_status reset_one(Rigid *rigid, uint32_t keep) {
    Stage *stage = stage_of(rigid);
    brz_note_standing_change(rigid);
    brz_cancel_order(rigid);
    rigid->demolition = (uint8_t)def_of(rigid)->demolition;
    if (rigid->phase != BRZ_RIGID_WHOLE || !brz_keeps_piece_meshes(rigid)) {
        brz_drop_prepared(rigid, brz_keeps_piece_meshes(rigid));
    }
    TRY(brz_prepare_rigid(rigid));
    brz_stop_fading(rigid);
    TRY(brz_mend_local(rigid));
    TRY(brz_show_visual(stage, &rigid->visual));
    brz_uncount_piece(rigid);
    if (!(keep & BRZ_RESET_KEEP_DAMAGE)) {
        rigid->damage = 0;
    }
    if (!(keep & BRZ_RESET_KEEP_POSE)) {
        brz_move_rigid(rigid, rigid->home);
    }
    rigid->phase = BRZ_RIGID_WHOLE;
    rigid->born = stage->time;
    /* The joints come back first, since they would end with the pieces that hold them. */
    brz_status status = restore_body(rigid, keep);
    brz_note_standing_change(rigid);
    brz_destroy_pieces(rigid);
    return status;
}

static brz_status reset_all(Rigid *rigid, uint32_t keep) {
    if (!is_root(rigid)) {
        return reset_one(rigid, keep);
    }
    /* Backward, since a child that the user destroyed leaves the list with its last piece. */
    for (uint32_t i = brz_count_children(rigid); i-- > 0;) {
        Rigid *child = brz_child_of(rigid, i);
        if (child->handle == 0) {
            brz_destroy_pieces(child);
        }
    }
    for (uint32_t i = 0; i < brz_count_children(rigid); i++) {
        TRY(reset_one(brz_child_of(rigid, i), keep));
    }
    return BRZ_OK;
}

static brz_status tell_holders(const Rigid *rigid) {
    RigidHolder *told = NULL;
    for (uint32_t i = 0; i < (is_root(rigid) ? brz_count_children(rigid) : 1); i++) {
        RigidHolder *holder = (is_root(rigid) ? brz_child_of(rigid, i) : rigid)->holder;
        if (holder && holder != told) {
            TRY(holder->regained(holder));
            told = holder;
        }
    }
    return BRZ_OK;
}

static brz_status reset(void *rigid, Command *command) {
    Physics *physics = stage_of(rigid)->physics;
    brz_begin_batch(physics);
    brz_status status = reset_all(rigid, command->state);
    brz_status told = tell_holders(rigid);
    brz_end_batch(physics);
    return status == BRZ_OK ? told : status;
}

brz_status brz_reset_rigid(Rigid *rigid, uint32_t keep) {
    Stage *stage = stage_of(rigid);
    if (rigid->is_piece || rigid->phase == BRZ_RIGID_INERT) {
        return FAIL(stage->context, BRZ_ERROR_STATE, "the Rigid cannot be reset: %s",
                    rigid->is_piece ? "it is a piece, so reset its root" : "it is not initialized");
    }
    if (rigid->body && !brz_body_is_reachable(stage->physics, rigid->body)) {
        return FAIL(stage->context, BRZ_ERROR_STATE,
                    "the Rigid cannot be reset: the host took its body out of the world");
    }
    Command command = {.kind = COMMAND_RIGID_RESET, .state = keep, .id = rigid->visual.id};
    TRY(brz_issue_command(stage, command, reset, rigid));
    brz_emit(stage, event_about(rigid, BRZ_EVENT_RESET, BRZ_CAUSE_CALL));
    return BRZ_OK;
}
