#include "vehicle/replay.h"

#include "vehicle/vehicle.h"

Record brz_record_of_blow(RecordKind kind, uint64_t id, const Blow *blow) {
    return (Record){.kind = kind,
                    .cause = blow->cause,
                    .id = id,
                    .point = v3_narrow(blow->point),
                    .direction = v3_narrow(blow->direction),
                    .strength = (float)blow->strength,
                    .speed = (float)blow->speed};
}

Blow brz_blow_of_record(const Record *record) {
    return (Blow){.point = v3_widen(record->point),
                  .direction = v3_widen(record->direction),
                  .strength = record->strength,
                  .speed = record->speed,
                  .cause = record->cause};
}

static brz_status check_ranges(Context *context, const Record *record) {
    bool is_sound = v3_length(v3_widen(record->direction)) < 1.01;
    if (record->kind == RECORD_WHEEL) {
        is_sound = record->state <= BRZ_WHEEL_DETACHED;
    } else if (record->kind == RECORD_PART_DAMAGE) {
        is_sound = record->state <= BRZ_PART_DETACHED;
    } else if (record->kind == RECORD_REPAIR_STOP) {
        is_sound = record->strength <= 1;
    }
    if (!is_sound) {
        return FAIL(context, BRZ_ERROR_FORMAT,
                    "the record is damaged: a field of kind %u is out of range",
                    (unsigned)record->kind);
    }
    return BRZ_OK;
}

static brz_status replay_on_light(Vehicle *vehicle, const Record *record) {
    if (record->index >= vehicle->lights.count) {
        return brz_refuse_record(vehicle->stage, record, "it has fewer lights here");
    }
    const Light *light = vehicle->lights.items[record->index];
    if (record->kind == RECORD_SCATTERING) {
        return brz_scatter_shards(vehicle, record->index, record->strength);
    }
    if (!light->is_lit) {
        return brz_refuse_record(vehicle->stage, record, "the light is out already here");
    }
    Blow blow = brz_blow_of_record(record);
    return brz_break_light(vehicle, record->index, &blow);
}

static brz_status replay_on_vehicle(Vehicle *vehicle, const Record *record) {
    if (!brz_check_chassis(vehicle)) {
        return brz_refuse_record(vehicle->stage, record, "its chassis is not in the world");
    }
    TRY(vehicle->handle ? brz_update_wheels(vehicle) : BRZ_OK);
    Blow blow = brz_blow_of_record(record);
    switch (record->kind) {
    case RECORD_DENT:
        return brz_dent_vehicle(vehicle, &blow);
    case RECORD_WHEEL:
        return record->index < vehicle->wheels.count
                   ? brz_set_wheel(vehicle, record->index, record->state, v3_widen(record->point))
                   : brz_refuse_record(vehicle->stage, record, "it has fewer wheels here");
    case RECORD_REPAIR_START:
        return brz_begin_repair(vehicle);
    case RECORD_REPAIR_STOP:
        brz_stop_repair(vehicle, record->strength);
        return BRZ_OK;
    case RECORD_REPAIR_END:
        return vehicle->is_repairing ? brz_finish_repair(vehicle) : BRZ_OK;
    default:
        return replay_on_light(vehicle, record);
    }
}

static brz_status replay_on_part(Part *part, const Record *record) {
    Vehicle *vehicle = part->vehicle;
    bool has_chassis = brz_check_chassis(vehicle);
    if (record->kind == RECORD_PART_DAMAGE) {
        brz_weaken_part(part, record->strength, record->state);
        return BRZ_OK;
    }
    if (record->kind == RECORD_PART_DISABLING) {
        brz_detach_part(part);
        brz_disable_part(part);
        return BRZ_OK;
    }
    if (!has_chassis) {
        return brz_refuse_record(vehicle->stage, record, "its carrier is not in the world");
    }
    Blow blow = brz_blow_of_record(record);
    return record->kind == RECORD_PART_DENT ? brz_dent_loose_part(part, &blow)
                                            : brz_repair_part(part);
}

brz_status brz_replay_on_vehicles(Vehicles *all, const Record *record, bool *is_found) {
    if (!all) {
        return BRZ_OK;
    }
    TRY(check_ranges(all->stage->context, record));
    bool is_about_part = brz_subject_of_record(record->kind) == ABOUT_PART;
    for (uint32_t i = 0; i < all->list.count; i++) {
        Vehicle *vehicle = all->list.items[i];
        if (!is_about_part && vehicle->id == record->id) {
            *is_found = true;
            return replay_on_vehicle(vehicle, record);
        }
        for (uint32_t k = 0; is_about_part && k < vehicle->parts.count; k++) {
            if (vehicle->parts.items[k]->id == record->id) {
                *is_found = true;
                return replay_on_part(vehicle->parts.items[k], record);
            }
        }
    }
    return BRZ_OK;
}
