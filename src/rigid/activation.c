/* What makes a sleeping, inactive or kinematic Rigid dynamic. */
#include "rigid/internal.h"
#include "rigid/standing.h"

/* An inactive body that is pushed aside loses its speed at this rate, a second. */
#define INACTIVE_DRAG 6.0
#define STILL_SPEED 1e-3

static bool is_held(const Rigid *rigid) {
    return rigid->simulation == BRZ_SIMULATION_INACTIVE ||
           rigid->simulation == BRZ_SIMULATION_KINEMATIC;
}

bool brz_can_activate_rigid(const Rigid *rigid, brz_cause cause) {
    const brz_rigid_def *def = def_of(rigid);
    if (!is_whole(rigid) || is_root(rigid) || (rigid->is_unyielding && !rigid->is_activatable)) {
        return false;
    }
    if (!is_held(rigid)) {
        return rigid->simulation == BRZ_SIMULATION_SLEEPING;
    }
    switch (cause) {
    case BRZ_CAUSE_VELOCITY:
        return def->activation_velocity > 0;
    case BRZ_CAUSE_OFFSET:
        return def->activation_offset > 0;
    case BRZ_CAUSE_DAMAGE:
        return def->activation_damage > 0;
    case BRZ_CAUSE_ACTIVATOR:
        return def->activate_by_activator;
    case BRZ_CAUSE_GUN:
    case BRZ_CAUSE_BOMB:
        return def->activate_by_impact;
    case BRZ_CAUSE_CONNECTIVITY:
        return def->activate_by_connectivity;
    default:
        return true;
    }
}

static brz_status activate(void *subject, Command *command) {
    Rigid *rigid = subject;
    brz_cause cause = command->cause;
    Stage *stage = stage_of(rigid);
    Velocity velocity = brz_velocity_of_rigid(rigid);
    brz_note_standing_change(rigid);
    bool was_debris = rigid->piece_slot != NO_SLOT;
    brz_status status = rigid->holder ? brz_treat_as_debris(rigid) : BRZ_OK;
    status = status == BRZ_OK ? brz_unstow_or_stay(rigid, BRZ_SIMULATION_DYNAMIC) : status;
    if (status != BRZ_OK && !was_debris) {
        brz_stop_fading(rigid);
        brz_uncount_piece(rigid);
    }
    TRY(status);
    brz_leave_holder(rigid, cause, false);
    brz_set_rigid_velocity(rigid, velocity);
    brz_set_body_awake(stage->physics, rigid->body, true);
    brz_event event = event_about(rigid, BRZ_EVENT_ACTIVATION, cause);
    event.point = brz_centre_of_rigid(rigid);
    brz_emit(stage, event);
    return BRZ_OK;
}

brz_status brz_activate_rigid(Rigid *rigid, brz_cause cause) {
    Command command = {.kind = COMMAND_ACTIVATION, .cause = cause, .id = rigid->visual.id};
    return brz_issue_command(stage_of(rigid), command, activate, rigid);
}

static bool is_damaged_enough(const Rigid *rigid) {
    return rigid->damage > def_of(rigid)->activation_damage &&
           brz_can_activate_rigid(rigid, BRZ_CAUSE_DAMAGE);
}

bool brz_needs_activation_watch(const Rigid *rigid) {
    if (!is_whole(rigid) || rigid->simulation == BRZ_SIMULATION_DYNAMIC) {
        return false;
    }
    bool can_drift = rigid->simulation == BRZ_SIMULATION_INACTIVE ||
                     rigid->simulation == BRZ_SIMULATION_SLEEPING;
    return is_damaged_enough(rigid) ||
           (rigid->body && (can_drift || brz_can_activate_rigid(rigid, BRZ_CAUSE_VELOCITY) ||
                            brz_can_activate_rigid(rigid, BRZ_CAUSE_OFFSET)));
}

static brz_cause find_cause(const Rigid *rigid, Velocity velocity) {
    const brz_rigid_def *def = def_of(rigid);
    double speed = v3_length(velocity.linear);
    if (is_damaged_enough(rigid)) {
        return BRZ_CAUSE_DAMAGE;
    }
    if (speed > def->activation_velocity && brz_can_activate_rigid(rigid, BRZ_CAUSE_VELOCITY)) {
        return BRZ_CAUSE_VELOCITY;
    }
    if (is_held(rigid) && brz_can_activate_rigid(rigid, BRZ_CAUSE_OFFSET) &&
        v3_distance(brz_centre_of_rigid(rigid), pose_apply(rigid->home, v3_widen(rigid->centre))) >
            def->activation_offset) {
        return BRZ_CAUSE_OFFSET;
    }
    return BRZ_CAUSE_NONE;
}

static void slow_down(Rigid *rigid, Velocity velocity) {
    double fastest = larger(v3_length(velocity.linear), v3_length(velocity.angular));
    if (fastest > 0) {
        double kept =
            fastest < STILL_SPEED ? 0 : 1 / (1 + INACTIVE_DRAG * stage_of(rigid)->time_step);
        brz_set_rigid_velocity(
            rigid, (Velocity){v3_scale(velocity.linear, kept), v3_scale(velocity.angular, kept)});
    }
}

void brz_watch_for_activation(Rigid *rigid) {
    Velocity velocity = brz_velocity_of_rigid(rigid);
    brz_cause cause = find_cause(rigid, velocity);
    if (cause != BRZ_CAUSE_NONE) {
        brz_warn_about(rigid, brz_activate_rigid(rigid, cause));
    }
    if (rigid->simulation != BRZ_SIMULATION_DYNAMIC && rigid->body &&
        brz_motion_of_rigid(rigid) == MOTION_DYNAMIC) {
        slow_down(rigid, velocity);
    }
}
