#include "vehicle/replay.h"

#include "vehicle/vehicle.h"

Command brz_command_of_blow(CommandKind kind, uint64_t id, const Blow *blow) {
    return (Command){.kind = kind,
                     .cause = blow->cause,
                     .id = id,
                     .point = v3_narrow(blow->point),
                     .direction = v3_narrow(blow->direction),
                     .strength = (float)blow->strength,
                     .speed = (float)blow->speed};
}

Blow brz_blow_of_command(const Command *command) {
    return (Blow){.point = v3_widen(command->point),
                  .direction = v3_widen(command->direction),
                  .strength = command->strength,
                  .speed = command->speed,
                  .cause = command->cause};
}

static brz_status check_ranges(Context *context, const Command *command) {
    bool is_sound = v3_length(v3_widen(command->direction)) < 1.01;
    if (command->kind == COMMAND_WHEEL) {
        is_sound = command->state <= BRZ_WHEEL_DETACHED;
    } else if (command->kind == COMMAND_PART_DAMAGE) {
        is_sound = command->state <= BRZ_PART_DETACHED;
    } else if (command->kind == COMMAND_REPAIR_STOP) {
        is_sound = command->strength <= 1;
    }
    if (!is_sound) {
        return FAIL(context, BRZ_ERROR_FORMAT,
                    "the record is damaged: a field of kind %u is out of range",
                    (unsigned)command->kind);
    }
    return BRZ_OK;
}

static brz_status replay_on_light(Vehicle *vehicle, const Command *command) {
    if (command->index >= vehicle->lights.count) {
        return brz_refuse_command(vehicle->stage, command, "it has fewer lights here");
    }
    Light *light = vehicle->lights.items[command->index];
    if (command->kind == COMMAND_SCATTERING) {
        return brz_scatter_shards(vehicle, command->index, command->strength);
    }
    if (!light->is_lit) {
        return brz_refuse_command(vehicle->stage, command, "the light is out already here");
    }
    Blow blow = brz_blow_of_command(command);
    TRY(brz_put_out_light(vehicle, command->index, &blow));
    return brz_update_light_visual(vehicle, light);
}

static brz_status replay_on_vehicle(Vehicle *vehicle, const Command *command) {
    if (!brz_check_chassis(vehicle)) {
        return brz_refuse_command(vehicle->stage, command, "its chassis is not in the world");
    }
    TRY(vehicle->handle ? brz_update_wheels(vehicle) : BRZ_OK);
    Blow blow = brz_blow_of_command(command);
    switch (command->kind) {
    case COMMAND_DENT:
        return brz_dent_vehicle(vehicle, &blow);
    case COMMAND_WHEEL:
        return command->index < vehicle->wheels.count
                   ? brz_set_wheel(vehicle, command->index, command->state,
                                   v3_widen(command->point))
                   : brz_refuse_command(vehicle->stage, command, "it has fewer wheels here");
    case COMMAND_REPAIR_START:
        return brz_begin_repair(vehicle);
    case COMMAND_REPAIR_STOP:
        return brz_stop_repair(vehicle, command->strength);
    case COMMAND_REPAIR_END:
        return vehicle->is_repairing ? brz_finish_repair(vehicle) : BRZ_OK;
    default:
        return replay_on_light(vehicle, command);
    }
}

static brz_status replay_on_part(Part *part, const Command *command) {
    Vehicle *vehicle = part->vehicle;
    bool has_chassis = brz_check_chassis(vehicle);
    if (command->kind == COMMAND_PART_DAMAGE) {
        brz_weaken_part(part, command->strength, command->state);
        return BRZ_OK;
    }
    if (command->kind == COMMAND_PART_DISABLING) {
        brz_detach_part(part);
        return brz_disable_part(part);
    }
    if (!has_chassis) {
        return brz_refuse_command(vehicle->stage, command, "its carrier is not in the world");
    }
    Blow blow = brz_blow_of_command(command);
    return command->kind == COMMAND_PART_DENT ? brz_dent_loose_part(part, &blow)
                                              : brz_repair_part(part);
}

brz_status brz_replay_on_vehicles(Vehicles *all, const Command *command, bool *is_found) {
    if (!all) {
        return BRZ_OK;
    }
    TRY(check_ranges(all->stage->context, command));
    bool is_about_part = command->kind >= COMMAND_PART_DENT;
    for (uint32_t i = 0; i < all->list.count; i++) {
        Vehicle *vehicle = all->list.items[i];
        if (!is_about_part && vehicle->id == command->id) {
            *is_found = true;
            return replay_on_vehicle(vehicle, command);
        }
        for (uint32_t k = 0; is_about_part && k < vehicle->parts.count; k++) {
            if (vehicle->parts.items[k]->id == command->id) {
                *is_found = true;
                return replay_on_part(vehicle->parts.items[k], command);
            }
        }
    }
    return BRZ_OK;
}
