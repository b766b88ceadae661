#include "world/vehicle_api.h"

#include "base/def.h"
#include "geometry/model/model.h"

brz_status brz_open_vehicle(brz_world *world, brz_vehicle handle, Vehicle **vehicle) {
    REQUIRE_PHYSICS(world);
    *vehicle = brz_handle_resolve(&world->context, &brz_vehicle_kind, handle.bits, "vehicle");
    return *vehicle ? BRZ_OK : BRZ_ERROR_HANDLE;
}

brz_status brz_require_chassis(Vehicle *vehicle) {
    if (!brz_find_chassis(vehicle)) {
        return FAIL(vehicle_context(vehicle), BRZ_ERROR_STATE, "the %s is not in the world",
                    vehicle->handle ? "vehicle's chassis" : "part's carrier");
    }
    return BRZ_OK;
}

/* For calls that change the vehicle. */
static brz_status open_present(brz_world *world, brz_vehicle handle, Vehicle **vehicle) {
    TRY(brz_open_vehicle(world, handle, vehicle));
    return brz_require_chassis(*vehicle);
}

/* An item that could not be added gives its id back. */
static brz_status settle_ids(Vehicle *vehicle, uint64_t ids_taken, brz_status status) {
    if (status != BRZ_OK) {
        vehicle->ids_taken = ids_taken;
    }
    return status;
}

brz_status brz_read_fitting(Context *context, const char *name, brz_mesh mesh, const char *argument,
                            bool is_required, brz_pose pose, brz_vec3 scale, Fitting *fitting) {
    *fitting = (Fitting){name, NULL, pose_widen(pose), v3_widen(scale)};
    if (!mesh.bits && !is_required) {
        return BRZ_OK;
    }
    fitting->mesh = brz_resolve_mesh(context, mesh, argument);
    return fitting->mesh ? BRZ_OK : BRZ_ERROR_HANDLE;
}

brz_status brz_vehicle_create(brz_world *world, const brz_vehicle_def *def, brz_vehicle *vehicle) {
    REQUIRE_PHYSICS(world);
    REQUIRE(&world->context, vehicle);
    brz_vehicle_def read;
    TRY(brz_read_vehicle_def(&world->context, def, &read));
    Vehicles *all = brz_use_component(world, COMPONENT_VEHICLES, &brz_vehicles_component);
    Vehicle *made = NULL;
    TRY(all ? brz_create_vehicle(all, &read, &made) : BRZ_ERROR_MEMORY);
    vehicle->bits = made->handle;
    return BRZ_OK;
}

brz_status brz_vehicle_destroy(brz_world *world, brz_vehicle vehicle) {
    REQUIRE_PHYSICS(world);
    Vehicle *found =
        brz_handle_resolve(&world->context, &brz_vehicle_kind, vehicle.bits, "vehicle");
    if (!found) {
        return BRZ_ERROR_HANDLE;
    }
    brz_destroy_vehicle(found);
    return BRZ_OK;
}

brz_status brz_vehicle_set_damage_def(brz_world *world, brz_vehicle vehicle,
                                      const brz_vehicle_damage_def *def) {
    Vehicle *found = NULL;
    TRY(brz_open_vehicle(world, vehicle, &found));
    brz_vehicle_damage_def read;
    TRY(brz_read_damage_def(&world->context, def, &read));
    TRY(brz_check_collider_setting(&world->context, &read, found->collider.built != NULL));
    found->damage = read;
    return BRZ_OK;
}

brz_status brz_vehicle_place(brz_world *world, brz_vehicle vehicle, brz_pose pose,
                             brz_dvec3 velocity) {
    Vehicle *found = NULL;
    TRY(open_present(world, vehicle, &found));
    TRY(brz_check_pose(&world->context, "pose", pose));
    TRY(brz_check_vector(&world->context, "velocity", velocity));
    brz_place_vehicle(found, pose_widen(pose), velocity);
    return BRZ_OK;
}

brz_status brz_vehicle_hit(brz_world *world, brz_vehicle vehicle, brz_dvec3 point,
                           brz_dvec3 direction, float strength) {
    Vehicle *found = NULL;
    TRY(open_present(world, vehicle, &found));
    REQUIRE_SAY(world);
    TRY(brz_check_vector(&world->context, "point", point));
    TRY(brz_check_vector(&world->context, "direction", direction));
    TRY(brz_check_range(&world->context, "strength", strength, 0, HUGE_VALUE));
    Pose chassis = brz_read_body_pose(world->physics, found->chassis);
    Blow blow = {.point = pose_unapply(chassis, point),
                 .direction = quat_unrotate(chassis.rotation, direction),
                 .strength = strength,
                 .cause = BRZ_CAUSE_CALL};
    blow.direction =
        v3_normalize(v3_length(blow.direction) > 0 ? blow.direction : v3_scale(blow.point, -1));
    return brz_apply_blow(found, blow);
}

brz_status brz_vehicle_deflate(brz_world *world, brz_vehicle vehicle, uint32_t wheel) {
    Vehicle *found = NULL;
    TRY(open_present(world, vehicle, &found));
    REQUIRE_SAY(world);
    TRY(brz_check_index(&world->context, "wheel", wheel, found->wheels.count));
    brz_deflate_wheel(found, wheel);
    return BRZ_OK;
}

brz_status brz_vehicle_repair(brz_world *world, brz_vehicle vehicle) {
    Vehicle *found = NULL;
    TRY(open_present(world, vehicle, &found));
    REQUIRE_SAY(world);
    return brz_begin_repair(found);
}

brz_status brz_vehicle_add_panel(brz_world *world, brz_vehicle vehicle, const brz_panel_def *def) {
    Vehicle *found = NULL;
    TRY(open_present(world, vehicle, &found));
    brz_panel_def read;
    Fitting fitting;
    TRY(brz_read_panel_def(&world->context, def, &read));
    TRY(brz_read_fitting(&world->context, read.name, read.mesh, "brz_panel_def.mesh", true,
                         read.pose, read.scale, &fitting));
    uint64_t ids_taken = found->ids_taken;
    return settle_ids(found, ids_taken, brz_add_panel(found, &fitting));
}

brz_status brz_vehicle_add_wheel(brz_world *world, brz_vehicle vehicle, const brz_wheel_def *def) {
    Vehicle *found = NULL;
    TRY(open_present(world, vehicle, &found));
    brz_wheel_def read;
    Fitting fitting;
    TRY(brz_read_wheel_def(&world->context, def, &read));
    TRY(brz_read_fitting(&world->context, read.name, read.mesh, "brz_wheel_def.mesh", false,
                         read.pose, read.scale, &fitting));
    uint64_t ids_taken = found->ids_taken;
    TRY(settle_ids(found, ids_taken, brz_add_wheel(found, &fitting, read.radius)));
    brz_pair_last_wheel(found);
    return BRZ_OK;
}

brz_status brz_vehicle_add_light(brz_world *world, brz_vehicle vehicle, const brz_light_def *def) {
    Vehicle *found = NULL;
    TRY(open_present(world, vehicle, &found));
    Context *context = &world->context;
    brz_light_def read;
    Fitting fitting;
    TRY(brz_read_light_def(context, def, false, &read));
    TRY(brz_read_fitting(context, read.name, read.mesh, "brz_light_def.mesh", false, read.pose,
                         read.scale, &fitting));
    Part *part = NULL;
    if (read.part.bits && !(part = brz_handle_resolve(context, &brz_part_kind, read.part.bits,
                                                      "brz_light_def.part"))) {
        return BRZ_ERROR_HANDLE;
    }
    if (part && part->vehicle != found) {
        return FAIL(context, BRZ_ERROR_ARGUMENT, "brz_light_def.part is not on this vehicle");
    }
    uint64_t ids_taken = found->ids_taken;
    return settle_ids(found, ids_taken, brz_add_light(found, &fitting, &read, part));
}

brz_status brz_vehicle_remove_panel(brz_world *world, brz_vehicle vehicle, uint32_t index) {
    Vehicle *found = NULL;
    TRY(brz_open_vehicle(world, vehicle, &found));
    TRY(brz_check_index(&world->context, "index", index, found->panels.count));
    brz_remove_panel(found, index);
    return BRZ_OK;
}

brz_status brz_vehicle_remove_wheel(brz_world *world, brz_vehicle vehicle, uint32_t index) {
    Vehicle *found = NULL;
    TRY(brz_open_vehicle(world, vehicle, &found));
    TRY(brz_check_index(&world->context, "index", index, found->wheels.count));
    brz_remove_wheel(found, index);
    return BRZ_OK;
}

brz_status brz_vehicle_remove_light(brz_world *world, brz_vehicle vehicle, uint32_t index) {
    Vehicle *found = NULL;
    TRY(brz_open_vehicle(world, vehicle, &found));
    TRY(brz_check_index(&world->context, "index", index, found->lights.count));
    brz_remove_light(found, index);
    return BRZ_OK;
}

static float depth_of(const Panel *panel) {
    return (float)brz_deepest_dent(&panel->dents, v3_widen(panel->visual.scale));
}

brz_status brz_vehicle_get_state_sized(brz_world *world, brz_vehicle vehicle,
                                       brz_vehicle_state *state, size_t size) {
    Vehicle *found = NULL;
    TRY(brz_open_vehicle(world, vehicle, &found));
    REQUIRE(&world->context, state);
    BodyState chassis = brz_read_body(world->physics, found->chassis);
    brz_vehicle_state result = {.id = found->id,
                                .user_data = found->user_data,
                                .chassis = found->chassis_handle,
                                .pose = pose_narrow(chassis.pose),
                                .velocity = chassis.velocity.linear,
                                .up = v3_narrow(found->up),
                                .forward = v3_narrow(found->forward),
                                .mass = (float)brz_mass_of_vehicle(found),
                                .panel_count = found->panels.count,
                                .wheel_count = found->wheels.count,
                                .light_count = found->lights.count,
                                .part_count = found->parts.count,
                                .is_damaged = found->is_damaged,
                                .is_repairing = found->is_repairing,
                                .has_stability_control = found->has_stability_control};
    for (uint32_t i = 0; i < found->panels.count; i++) {
        result.dent_depth = fmaxf(result.dent_depth, depth_of(found->panels.items[i]));
    }
    brz_copy_result(state, size, &result, sizeof result);
    return BRZ_OK;
}

brz_status brz_vehicle_get_panel_sized(brz_world *world, brz_vehicle vehicle, uint32_t index,
                                       brz_panel_state *state, size_t size) {
    Vehicle *found = NULL;
    TRY(brz_open_vehicle(world, vehicle, &found));
    REQUIRE(&world->context, state);
    TRY(brz_check_index(&world->context, "index", index, found->panels.count));
    const Panel *panel = found->panels.items[index];
    brz_panel_state result = {
        .name = panel->name, .visual = {panel->visual.handle}, .dent_depth = depth_of(panel)};
    brz_copy_result(state, size, &result, sizeof result);
    return BRZ_OK;
}

brz_status brz_vehicle_get_wheel_sized(brz_world *world, brz_vehicle vehicle, uint32_t index,
                                       brz_wheel_state *state, size_t size) {
    Vehicle *found = NULL;
    TRY(brz_open_vehicle(world, vehicle, &found));
    REQUIRE(&world->context, state);
    TRY(brz_check_index(&world->context, "index", index, found->wheels.count));
    const Wheel *wheel = found->wheels.items[index];
    brz_wheel_state result = {.name = wheel->name,
                              .visual = {wheel->visual.handle},
                              .body = {wheel->loose ? wheel->loose->body->handle : 0},
                              .centre = v3_narrow(wheel->centre),
                              .shift = v3_narrow(wheel->shift),
                              .radius = (float)wheel->radius,
                              .phase = wheel->phase};
    brz_copy_result(state, size, &result, sizeof result);
    return BRZ_OK;
}

brz_status brz_vehicle_get_light_sized(brz_world *world, brz_vehicle vehicle, uint32_t index,
                                       brz_light_state *state, size_t size) {
    Vehicle *found = NULL;
    TRY(brz_open_vehicle(world, vehicle, &found));
    REQUIRE(&world->context, state);
    TRY(brz_check_index(&world->context, "index", index, found->lights.count));
    const Light *light = found->lights.items[index];
    brz_light_state result = {.name = light->panel.name,
                              .visual = {light->panel.visual.handle},
                              .rigid = {light->shards},
                              .position = brz_position_of_light(found, light),
                              .strength = (float)light->strength,
                              .is_lit = light->is_lit};
    brz_copy_result(state, size, &result, sizeof result);
    return BRZ_OK;
}

brz_status brz_vehicle_get_part(brz_world *world, brz_vehicle vehicle, uint32_t index,
                                brz_part *part) {
    Vehicle *found = NULL;
    TRY(brz_open_vehicle(world, vehicle, &found));
    REQUIRE(&world->context, part);
    TRY(brz_check_index(&world->context, "index", index, found->parts.count));
    part->bits = found->parts.items[index]->handle;
    return BRZ_OK;
}

brz_status brz_vehicle_find_part(brz_world *world, brz_vehicle vehicle, const char *name,
                                 brz_part *part) {
    Vehicle *found = NULL;
    TRY(brz_open_vehicle(world, vehicle, &found));
    REQUIRE(&world->context, name);
    REQUIRE(&world->context, part);
    part->bits = 0;
    for (uint32_t i = 0; i < found->parts.count && !part->bits; i++) {
        const Part *candidate = found->parts.items[i];
        part->bits = brz_names_match(candidate->panel.name, name) ? candidate->handle : 0;
    }
    return BRZ_OK;
}
