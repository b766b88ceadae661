/* A vehicle's life, and its place in a step. */
#include "vehicle/vehicle.h"

#include "base/random.h"
#include "geometry/model/model.h"
#include "physics/material.h"

const HandleKind brz_vehicle_kind = {"vehicle", NULL};

static void chassis_touched(const Contact *contact) {
    brz_note_contact(contact->body->owner, NULL, contact);
}

static brz_status chassis_hit(Body *body, const Hit *hit) {
    return brz_note_hit(body->owner, NULL, hit);
}

static void drop_parts(Vehicle *vehicle) {
    for (uint32_t i = 0; i < vehicle->parts.count; i++) {
        brz_detach_part(vehicle->parts.items[i]);
    }
}

static void let_go_of_chassis(Vehicle *vehicle) {
    Body *chassis = brz_find_body(vehicle_physics(vehicle), vehicle->chassis_handle);
    if (chassis && chassis->owner == vehicle) {
        chassis->role = NULL;
        chassis->owner = NULL;
    }
    vehicle->chassis = NULL;
    vehicle->chassis_handle.bits = 0;
}

static void chassis_lost(Body *body) {
    Vehicle *vehicle = body->owner;
    if (vehicle->handle) {
        brz_destroy_vehicle(vehicle);
        return;
    }
    let_go_of_chassis(vehicle);
    drop_parts(vehicle);
}

const BodyRole brz_chassis_role = {.family = brz_family_of_vehicle_body,
                                   .touched = chassis_touched,
                                   .hit = chassis_hit,
                                   .lost = chassis_lost};

Vehicle *brz_vehicle_of_body(const Body *body) {
    const Part *part = brz_part_of_body(body);
    if (part) {
        return part_is_attached(part) ? part->vehicle : NULL;
    }
    return body->role == &brz_chassis_role ? body->owner : NULL;
}

bool brz_find_chassis(Vehicle *vehicle) {
    Physics *physics = vehicle_physics(vehicle);
    vehicle->chassis = brz_find_body(physics, vehicle->chassis_handle);
    return vehicle->chassis && brz_body_is_reachable(physics, vehicle->chassis) &&
           brz_read_body(physics, vehicle->chassis).in_world;
}

bool brz_check_chassis(Vehicle *vehicle) {
    if (brz_find_chassis(vehicle)) {
        return true;
    }
    if (!vehicle->handle) {
        drop_parts(vehicle);
    } else if (vehicle->chassis) {
        vehicle->was_absent = true;
        brz_joints_follow_body(vehicle_physics(vehicle), vehicle->chassis);
    }
    return false;
}

double brz_mass_of_vehicle(const Vehicle *vehicle) {
    double chassis = brz_read_body(vehicle_physics(vehicle), vehicle->chassis).mass;
    double parts = 0;
    for (uint32_t i = 0; i < vehicle->parts.count; i++) {
        const Part *part = vehicle->parts.items[i];
        parts += part_is_attached(part) ? part->def.mass : 0;
    }
    return chassis > 0 ? chassis + parts : 0;
}

uint64_t brz_take_vehicle_id(Vehicle *vehicle) {
    return mix_seeds(vehicle->id, vehicle->ids_taken++);
}

brz_event brz_vehicle_event(const Vehicle *vehicle, brz_event_kind kind) {
    return (brz_event){.kind = kind,
                       .id = vehicle->id,
                       .user_data = vehicle->user_data,
                       .vehicle = {vehicle->handle}};
}

void brz_place_vehicle(Vehicle *vehicle, Pose pose, Vec3 velocity) {
    Physics *physics = vehicle_physics(vehicle);
    Pose move = pose_mul(pose, pose_inverse(brz_read_body_pose(physics, vehicle->chassis)));
    Velocity motion = {velocity, {0, 0, 0}};
    for (uint32_t i = 0; i < vehicle->parts.count; i++) {
        const Part *part = vehicle->parts.items[i];
        if (part_is_attached(part)) {
            brz_place_body(physics, part->body,
                           pose_mul(move, brz_read_body_pose(physics, part->body)));
            brz_set_body_velocity(physics, part->body, motion);
            brz_set_body_awake(physics, part->body, true);
        }
    }
    brz_place_body(physics, vehicle->chassis, pose);
    brz_set_body_velocity(physics, vehicle->chassis, motion);
    brz_set_body_awake(physics, vehicle->chassis, true);
}

static brz_status new_vehicle(Vehicles *all, uint64_t key, Vehicle **vehicle) {
    Context *context = all->stage->context;
    Vehicle *made = ARRAY_RESERVE(context, &all->list, 1) ? NEW(context, Vehicle) : NULL;
    if (!made) {
        return BRZ_ERROR_MEMORY;
    }
    made->all = all;
    made->stage = all->stage;
    made->id = brz_take_id(all->stage, key);
    made->damage = brz_vehicle_damage_def_default();
    made->has_stability_control = true;
    ARRAY_APPEND(&all->list, made);
    *vehicle = made;
    return BRZ_OK;
}

static void take_chassis(Vehicle *vehicle, Body *chassis) {
    vehicle->chassis = chassis;
    vehicle->chassis_handle.bits = chassis->handle;
    if (!chassis->role) {
        chassis->role = &brz_chassis_role;
        chassis->owner = vehicle;
    }
}

brz_status brz_use_carrier(Vehicles *all, Body *body, Vehicle **vehicle) {
    for (uint32_t i = 0; i < all->list.count; i++) {
        if (all->list.items[i]->chassis_handle.bits == body->handle) {
            *vehicle = all->list.items[i];
            return BRZ_OK;
        }
    }
    TRY(new_vehicle(all, 0, vehicle));
    take_chassis(*vehicle, body);
    return BRZ_OK;
}

static brz_status resolve_chassis(Physics *physics, Context *context, brz_body handle,
                                  Body **chassis) {
    Body *body = brz_resolve_body(physics, handle, "brz_vehicle_def.chassis");
    if (!body) {
        return BRZ_ERROR_HANDLE;
    }
    if (body->role) {
        return FAIL(context, BRZ_ERROR_STATE, "brz_vehicle_def.chassis %s",
                    body->role == &brz_chassis_role
                        ? "has a vehicle or parts already: make the vehicle once, and first"
                        : "belongs to a Rigid, a structure, a prop or a part");
    }
    BodyState state = brz_read_body(physics, body);
    if (!state.in_world || state.motion != MOTION_DYNAMIC) {
        return FAIL(context, BRZ_ERROR_STATE,
                    "brz_vehicle_def.chassis must be a dynamic body that is in the world");
    }
    *chassis = body;
    return BRZ_OK;
}

static brz_status fill_vehicle(Vehicle *vehicle, const brz_vehicle_def *def, Model *model) {
    Context *context = vehicle_context(vehicle);
    TRY(brz_handle_add(context, &brz_vehicle_kind, vehicle, &vehicle->handle));
    Quat turn = vehicle->chassis ? pose_widen(def->pose).rotation : quat_identity();
    vehicle->up = v3_normalize(v3_widen(def->up));
    vehicle->forward = v3_normalize(v3_widen(def->forward));
    if (model) {
        TRY(brz_install_model(vehicle, def, model));
        take_chassis(vehicle, vehicle->chassis);
    }
    if (v3_length(vehicle->forward) == 0) {
        vehicle->forward = v3_axis(vehicle->up.z == 0 ? 2 : 1);
    }
    vehicle->up = quat_rotate(turn, vehicle->up);
    vehicle->forward = quat_rotate(turn, vehicle->forward);
    return brz_update_wheels(vehicle);
}

brz_status brz_create_vehicle(Vehicles *all, const brz_vehicle_def *def, Vehicle **vehicle) {
    Context *context = all->stage->context;
    Physics *physics = all->stage->physics;
    brz_vehicle_damage_def damage;
    TRY(brz_read_damage_def(context, def->damage, &damage));
    Material *material = NULL;
    TRY(brz_resolve_optional_material(physics, def->material, "brz_vehicle_def.material",
                                      &material));
    Model *model = NULL;
    if (def->model.bits &&
        !(model = brz_resolve_model(context, def->model, "brz_vehicle_def.model"))) {
        return BRZ_ERROR_HANDLE;
    }
    Body *chassis = NULL;
    if (def->chassis.bits) {
        TRY(resolve_chassis(physics, context, def->chassis, &chassis));
    }
    TRY(brz_check_collider_setting(context, &damage, chassis == NULL));
    uint64_t ids_taken = all->stage->ids_taken;
    Vehicle *made = NULL;
    TRY(new_vehicle(all, def->key, &made));
    made->damage = damage;
    made->user_data = def->user_data;
    made->material = retain_material(material);
    if (chassis) {
        take_chassis(made, chassis);
    }
    brz_status status = fill_vehicle(made, def, model);
    if (status != BRZ_OK) {
        brz_destroy_vehicle(made);
        all->stage->ids_taken = ids_taken;
        return status;
    }
    *vehicle = made;
    return BRZ_OK;
}

static void empty_lists(Vehicle *vehicle) {
    Context *context = vehicle_context(vehicle);
    while (vehicle->lights.count > 0) {
        brz_remove_light(vehicle, vehicle->lights.count - 1);
    }
    while (vehicle->parts.count > 0) {
        brz_remove_part(vehicle->parts.items[vehicle->parts.count - 1]);
    }
    brz_remove_loose_wheels(vehicle);
    while (vehicle->wheels.count > 0) {
        brz_remove_wheel(vehicle, vehicle->wheels.count - 1);
    }
    while (vehicle->panels.count > 0) {
        brz_remove_panel(vehicle, vehicle->panels.count - 1);
    }
    ARRAY_FREE(context, &vehicle->lights);
    ARRAY_FREE(context, &vehicle->parts);
    ARRAY_FREE(context, &vehicle->loose_wheels);
    ARRAY_FREE(context, &vehicle->wheels);
    ARRAY_FREE(context, &vehicle->panels);
}

void brz_destroy_vehicle(Vehicle *vehicle) {
    Context *context = vehicle_context(vehicle);
    Physics *physics = vehicle_physics(vehicle);
    brz_begin_batch(physics);
    Body *chassis = vehicle->chassis = brz_find_body(physics, vehicle->chassis_handle);
    empty_lists(vehicle);
    let_go_of_chassis(vehicle);
    if (chassis && vehicle->collider.built) {
        brz_destroy_body(physics, chassis);
    }
    brz_end_batch(physics);
    brz_release_collider(context, vehicle->collider.built);
    brz_free(context, vehicle->collider.points);
    brz_release_material(physics, vehicle->material);
    brz_handle_remove(context, vehicle->handle);
    Vehicles *all = vehicle->all;
    uint32_t index = all->list.count - 1;
    while (all->list.items[index] != vehicle) {
        index--;
    }
    LIST_REMOVE(&all->list, index);
    brz_free(context, vehicle);
}

static void init_vehicles(void *state, Stage *stage) {
    ((Vehicles *)state)->stage = stage;
}

static void free_vehicles(void *state) {
    Vehicles *all = state;
    while (all->list.count > 0) {
        brz_destroy_vehicle(all->list.items[all->list.count - 1]);
    }
    ARRAY_FREE(all->stage->context, &all->list);
}

static void finish_contacts(void *state, double time_step) {
    (void)time_step;
    brz_weld_vehicles(state);
}

static void update_vehicle(Vehicle *vehicle, double time_step) {
    Stage *stage = vehicle->stage;
    brz_event subject = brz_vehicle_event(vehicle, BRZ_EVENT_WARNING);
    bool is_present = brz_check_chassis(vehicle);
    for (uint32_t i = 0; i < vehicle->parts.count; i++) {
        brz_update_part(vehicle->parts.items[i], time_step);
    }
    if (is_present) {
        brz_warn(stage, brz_ease_vehicle(vehicle, time_step), subject);
        brz_warn(stage, brz_close_impacts(vehicle, time_step), subject);
    }
    if (is_present && vehicle->handle) {
        brz_warn(stage, brz_update_wheels(vehicle), subject);
    }
}

static void end_substep(void *state, double time_step) {
    Vehicles *all = state;
    /* Whatever broke since the first weld pushed single parts, and holds nothing up. */
    for (uint32_t i = 0; i < all->list.count; i++) {
        all->list.items[i]->hold_count = 0;
    }
    brz_weld_vehicles(all);
    for (uint32_t i = 0; i < all->list.count; i++) {
        update_vehicle(all->list.items[i], time_step);
    }
    brz_end_clear_passes(all->stage->physics);
}

const Component brz_vehicles_component = {
    .size = sizeof(Vehicles),
    .init = init_vehicles,
    .free = free_vehicles,
    .phases = {[PHASE_DAMAGE] = finish_contacts, [PHASE_FADE] = end_substep},
};
