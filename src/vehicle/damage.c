/* What a blow does to a vehicle, and how a repair undoes it. */
#include "vehicle/vehicle.h"

/* What a part loses for each unit of strength. */
#define PART_LOSS 10

/* 0 for a strength that is ignored. */
static double within_limits(const Vehicle *vehicle, double strength) {
    return strength < vehicle->damage.min_strength
               ? 0
               : smaller(strength, vehicle->damage.max_strength);
}

static double loss_of(const Part *part, double strength) {
    bool can_break = part->vehicle->damage.use_parts && part->def.breakable;
    return can_break ? PART_LOSS * strength * part->def.multiplier : 0;
}

double brz_harm_to_part(const Part *part, double strength) {
    return loss_of(part, within_limits(part->vehicle, strength));
}

Dent brz_dent_of_blow(const Vehicle *vehicle, const Blow *blow) {
    const brz_vehicle_damage_def *damage = &vehicle->damage;
    bool is_along = damage->dent_direction == BRZ_DENT_ALONG_IMPACT;
    return (Dent){.point = blow->point,
                  .direction = is_along ? blow->direction : v3(0, 0, 0),
                  .radius = damage->dent_radius,
                  .depth = DEPTH_PER_STRENGTH * blow->strength * damage->dent_multiplier,
                  .maximum = damage->max_dent,
                  .crumple = damage->dent_crumple};
}

static brz_status show_all_dents(Vehicle *vehicle, double fraction) {
    Part *part = NULL;
    Panel *panel = NULL;
    for (uint32_t i = 0; (panel = brz_panel_at(vehicle, i, &part)); i++) {
        TRY(brz_show_panel_dents(vehicle, panel, fraction));
    }
    return BRZ_OK;
}

/* Dents the panels that are on `swinging`, or with null those that are fixed to the chassis.
 * Neither depends on where any body is, so a follower gets the same bits. */
static brz_status dent_panels(Vehicle *vehicle, const Part *swinging, const Dent *dent) {
    Part *part = NULL;
    Panel *panel = NULL;
    for (uint32_t i = 0; (panel = brz_panel_at(vehicle, i, &part)); i++) {
        bool is_meant = swinging ? part == swinging : !part || part_is_welded(part);
        if (panel->dents.source && is_meant) {
            Pose pose = part ? pose_mul(part->home, panel->visual.pose) : panel->visual.pose;
            TRY(brz_dent_mesh(vehicle_context(vehicle), &panel->dents, pose,
                              v3_widen(panel->visual.scale), dent, vehicle->damage.subdivision));
            TRY(vehicle->ease_left > 0 ? BRZ_OK : brz_show_panel_dents(vehicle, panel, 1));
        }
    }
    return BRZ_OK;
}

brz_status brz_dent_loose_part(Part *part, const Blow *blow) {
    Dent dent = brz_dent_of_blow(part->vehicle, blow);
    return dent_panels(part->vehicle, part, &dent);
}

static brz_status dent_part(void *part, Command *command) {
    Blow blow = brz_blow_of_command(command);
    return brz_dent_loose_part(part, &blow);
}

static brz_status dent_loose_parts(Vehicle *vehicle, const Blow *blow, Pose chassis) {
    for (uint32_t i = 0; i < vehicle->parts.count; i++) {
        Part *part = vehicle->parts.items[i];
        if (!part_is_attached(part) || part_is_welded(part)) {
            continue;
        }
        Pose body = brz_read_body_pose(vehicle_physics(vehicle), part->body);
        Pose back = pose_mul(part->home, pose_mul(pose_inverse(body), chassis));
        Blow own = *blow;
        own.point = pose_apply(back, blow->point);
        own.direction = quat_rotate(back.rotation, blow->direction);
        Command command = brz_command_of_blow(COMMAND_PART_DENT, part->id, &own);
        TRY(brz_issue_command(vehicle->stage, command, dent_part, part));
    }
    return BRZ_OK;
}

static void damage_parts(Vehicle *vehicle, const Blow *blow, Vec3 point) {
    for (uint32_t i = 0; i < vehicle->parts.count; i++) {
        Part *part = vehicle->parts.items[i];
        if (!part_is_attached(part)) {
            continue;
        }
        double near = falloff_at(brz_distance_to_part(part, point), part->def.radius);
        double loss = loss_of(part, blow->strength * near);
        for (uint32_t k = 0; k < blow->shares.count; k++) {
            if (blow->shares.items[k].part == part->handle) {
                loss = larger(loss_of(part, blow->strength),
                              brz_harm_to_part(part, blow->shares.items[k].amount));
            }
        }
        brz_damage_part(part, loss);
    }
}

static brz_status stop_repair(void *subject, Command *command) {
    Vehicle *vehicle = subject;
    Part *part = NULL;
    Panel *panel = NULL;
    for (uint32_t i = 0; (panel = brz_panel_at(vehicle, i, &part)); i++) {
        brz_cancel_dent_repair(&panel->dents, command->strength);
    }
    vehicle->is_repairing = false;
    return BRZ_OK;
}

/* Each world has eased the wheels by its own clock, so they are set to where they are here. */
brz_status brz_stop_repair(Vehicle *vehicle, float share) {
    Command command = {.kind = COMMAND_REPAIR_STOP, .id = vehicle->id, .strength = share};
    TRY(brz_issue_command(vehicle->stage, command, stop_repair, vehicle));
    for (uint32_t i = 0; i < vehicle->wheels.count; i++) {
        TRY(brz_set_wheel(vehicle, i, vehicle->wheels.items[i]->phase,
                          vehicle->wheels.items[i]->shift));
    }
    return BRZ_OK;
}

static void report_blow(Vehicle *vehicle, const Blow *blow, Pose chassis) {
    brz_event event = brz_vehicle_event(vehicle, BRZ_EVENT_VEHICLE_IMPACT);
    const Body *other = brz_find_body(vehicle_physics(vehicle), blow->other);
    event.cause = blow->cause;
    event.source = blow->source;
    event.other = blow->other;
    event.other_native = other ? other->native : NULL;
    event.point = pose_apply(chassis, blow->point);
    event.normal = quat_rotate(chassis.rotation, blow->direction);
    event.speed = (float)blow->speed;
    event.strength = (float)blow->strength;
    brz_emit(vehicle->stage, event);
}

brz_status brz_dent_vehicle(Vehicle *vehicle, const Blow *blow) {
    const brz_vehicle_damage_def *damage = &vehicle->damage;
    if (vehicle->handle) {
        report_blow(vehicle, blow, brz_read_body_pose(vehicle_physics(vehicle), vehicle->chassis));
    }
    vehicle->is_damaged = true;
    if (!damage->use_dents) {
        return BRZ_OK;
    }
    Dent dent = brz_dent_of_blow(vehicle, blow);
    vehicle->ease_left = damage->dent_mode == BRZ_DENT_ACCURATE ? damage->dent_time : 0;
    TRY(dent_panels(vehicle, NULL, &dent));
    return damage->dent_collider ? brz_dent_shell(vehicle, &dent) : BRZ_OK;
}

static brz_status dent_chassis(void *subject, Command *command) {
    const BlowOn *given = subject;
    Blow rounded = brz_blow_of_command(command);
    rounded.source = given->blow->source;
    rounded.other = given->blow->other;
    return brz_dent_vehicle(given->vehicle, &rounded);
}

brz_status brz_apply_blow(Vehicle *vehicle, Blow blow) {
    const brz_vehicle_damage_def *damage = &vehicle->damage;
    if (!damage->use_damage) {
        return BRZ_OK;
    }
    Pose chassis = brz_read_body_pose(vehicle_physics(vehicle), vehicle->chassis);
    blow.strength = within_limits(vehicle, blow.strength);
    if (blow.strength > 0) {
        if (vehicle->is_repairing) {
            double left = smaller(vehicle->ease_left / vehicle->repair_length, 1);
            TRY(brz_stop_repair(vehicle, (float)(left * left)));
        }
        Command command = brz_command_of_blow(COMMAND_DENT, vehicle->id, &blow);
        TRY(brz_issue_command(vehicle->stage, command, dent_chassis, &(BlowOn){vehicle, &blow}));
        TRY(damage->use_dents ? dent_loose_parts(vehicle, &blow, chassis) : BRZ_OK);
        TRY(damage->use_wheels ? brz_shift_wheels(vehicle, &blow) : BRZ_OK);
        TRY(damage->use_lights ? brz_damage_lights(vehicle, &blow) : BRZ_OK);
    }
    damage_parts(vehicle, &blow, pose_apply(chassis, blow.point));
    return BRZ_OK;
}

brz_status brz_finish_repair(Vehicle *vehicle) {
    const brz_vehicle_damage_def *damage = &vehicle->damage;
    TRY(show_all_dents(vehicle, 1));
    TRY(damage->use_dents ? brz_repair_shell(vehicle) : BRZ_OK);
    TRY(damage->use_wheels ? brz_restore_wheels(vehicle) : BRZ_OK);
    TRY(damage->use_lights ? brz_restore_lights(vehicle) : BRZ_OK);
    for (uint32_t i = 0; damage->use_parts && i < vehicle->parts.count; i++) {
        TRY(brz_restore_part(vehicle->parts.items[i], damage->reattach));
    }
    vehicle->is_repairing = vehicle->is_damaged = false;
    vehicle->ease_left = 0;
    brz_emit(vehicle->stage, brz_vehicle_event(vehicle, BRZ_EVENT_REPAIR));
    return BRZ_OK;
}

static brz_status begin_repair(void *subject, Command *command) {
    (void)command;
    Vehicle *vehicle = subject;
    const brz_vehicle_damage_def *damage = &vehicle->damage;
    Part *part = NULL;
    Panel *panel = NULL;
    for (uint32_t i = 0; damage->use_dents && (panel = brz_panel_at(vehicle, i, &part)); i++) {
        brz_begin_dent_repair(&panel->dents);
    }
    vehicle->ease_left = damage->dent_mode == BRZ_DENT_ACCURATE ? damage->repair_time : 0;
    vehicle->repair_length = vehicle->ease_left;
    vehicle->is_repairing = vehicle->ease_left > 0;
    return vehicle->is_repairing ? BRZ_OK : brz_finish_repair(vehicle);
}

brz_status brz_begin_repair(Vehicle *vehicle) {
    Command command = {.kind = COMMAND_REPAIR_START, .id = vehicle->id};
    return !vehicle->damage.use_damage || vehicle->is_repairing
               ? BRZ_OK
               : brz_issue_command(vehicle->stage, command, begin_repair, vehicle);
}

static brz_status end_repair(void *vehicle, Command *command) {
    (void)command;
    return brz_finish_repair(vehicle);
}

brz_status brz_ease_vehicle(Vehicle *vehicle, double time_step) {
    double before = vehicle->ease_left;
    if (before <= 0 || (vehicle->is_repairing && !vehicle->damage.use_damage)) {
        return BRZ_OK;
    }
    double after = before < 1.5 * time_step ? 0 : before - time_step;
    if (after == 0 && vehicle->is_repairing) {
        Command command = {.kind = COMMAND_REPAIR_END, .id = vehicle->id};
        return brz_issue_command(vehicle->stage, command, end_repair, vehicle);
    }
    vehicle->ease_left = after;
    /* What is left of the way goes with the square of the time left: fast at first, then gentle. */
    double fraction = 1 - (after * after) / (before * before);
    if (vehicle->is_repairing && vehicle->damage.use_wheels) {
        brz_align_wheels(vehicle, fraction);
    }
    return show_all_dents(vehicle, fraction);
}
