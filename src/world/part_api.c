#include "world/vehicle_api.h"

#include "base/def.h"
#include "physics/material.h"

static brz_status open_part(brz_world *world, brz_part handle, Part **part) {
    REQUIRE_PHYSICS(world);
    *part = brz_handle_resolve(&world->context, &brz_part_kind, handle.bits, "part");
    if (!*part) {
        return BRZ_ERROR_HANDLE;
    }
    (void)brz_find_chassis((*part)->vehicle);
    return BRZ_OK;
}

/* A plain body is no concern of ours once its last part has gone. */
static void release_carrier(Vehicle *vehicle) {
    if (!vehicle->handle && vehicle->parts.count == 0) {
        brz_destroy_vehicle(vehicle);
    }
}

static brz_status add_to_carrier(Vehicle *vehicle, const brz_part_def *def, brz_part *part) {
    Context *context = vehicle_context(vehicle);
    Fitting drawn;
    Fitting solid;
    Material *material = NULL;
    TRY(brz_require_chassis(vehicle));
    TRY(brz_read_fitting(context, def->name, def->mesh, "brz_part_def.mesh", true, def->pose,
                         def->scale, &drawn));
    TRY(brz_read_fitting(context, def->name, def->collider, "brz_part_def.collider", false,
                         def->pose, def->scale, &solid));
    TRY(brz_resolve_optional_material(vehicle_physics(vehicle), def->material,
                                      "brz_part_def.material", &material));
    Collider *collider = NULL;
    TRY(brz_hull_of_fitting(context, solid.mesh ? &solid : &drawn, &collider));
    Part *made = NULL;
    brz_status status = brz_add_part(vehicle, &drawn, def, collider, material, &made);
    brz_release_collider(context, collider);
    TRY(status);
    part->bits = made->handle;
    return BRZ_OK;
}

brz_status brz_part_create(brz_world *world, const brz_part_def *def, brz_part *part) {
    REQUIRE_PHYSICS(world);
    REQUIRE(&world->context, part);
    brz_part_def read;
    TRY(brz_read_part_def(&world->context, def, false, &read));
    Body *carrier = brz_resolve_body(world->physics, read.carrier, "brz_part_def.carrier");
    if (!carrier) {
        return BRZ_ERROR_HANDLE;
    }
    Vehicles *all = brz_use_component(world, COMPONENT_VEHICLES, &brz_vehicles_component);
    uint64_t ids_taken = world->stage.ids_taken;
    Vehicle *vehicle = NULL;
    TRY(all ? brz_use_carrier(all, carrier, &vehicle) : BRZ_ERROR_MEMORY);
    uint64_t own_ids_taken = vehicle->ids_taken;
    brz_status status = add_to_carrier(vehicle, &read, part);
    if (status != BRZ_OK) {
        world->stage.ids_taken = ids_taken;
        vehicle->ids_taken = own_ids_taken;
    }
    release_carrier(vehicle);
    return status;
}

brz_status brz_part_destroy(brz_world *world, brz_part part) {
    Part *found = NULL;
    TRY(open_part(world, part, &found));
    Vehicle *vehicle = found->vehicle;
    brz_remove_part(found);
    release_carrier(vehicle);
    return BRZ_OK;
}

brz_status brz_part_get_state_sized(brz_world *world, brz_part part, brz_part_state *state,
                                    size_t size) {
    Part *found = NULL;
    TRY(open_part(world, part, &found));
    REQUIRE(&world->context, state);
    const Panel *panel = &found->panel;
    brz_part_state result = {
        .id = found->id,
        .name = panel->name,
        .user_data = found->def.user_data,
        .vehicle = {found->vehicle->handle},
        .body = {found->body->handle},
        .visual = {panel->visual.handle},
        .pose = pose_narrow(brz_pose_of_visual(&world->stage, &panel->visual)),
        .phase = found->phase,
        .strength = (float)found->strength,
        .dent_depth = (float)brz_deepest_dent(&panel->dents, v3_widen(panel->visual.scale))};
    if (found->vehicle->chassis) {
        Pose place =
            pose_mul(brz_read_body_pose(world->physics, found->vehicle->chassis), found->home);
        Pose error = pose_mul(pose_inverse(place), brz_read_body_pose(world->physics, found->body));
        Quat turn = error.rotation;
        result.offset = (float)v3_length(error.position);
        result.angle = (float)(2 * atan2(v3_length(v3(turn.x, turn.y, turn.z)), fabs(turn.w)));
    }
    brz_copy_result(state, size, &result, sizeof result);
    return BRZ_OK;
}

brz_status brz_part_apply_damage(brz_world *world, brz_part part, float amount) {
    Part *found = NULL;
    TRY(open_part(world, part, &found));
    REQUIRE_SAY(world);
    TRY(brz_check_range(&world->context, "amount", amount, 0, HUGE_VALUE));
    (void)brz_check_chassis(found->vehicle);
    if (found->vehicle->damage.use_damage && found->vehicle->damage.use_parts) {
        brz_damage_part(found, amount);
    }
    return BRZ_OK;
}

brz_status brz_part_repair(brz_world *world, brz_part part) {
    Part *found = NULL;
    TRY(open_part(world, part, &found));
    REQUIRE_SAY(world);
    Vehicle *vehicle = found->vehicle;
    TRY(brz_require_chassis(vehicle));
    if (!vehicle->damage.use_damage || !vehicle->damage.use_parts) {
        return BRZ_OK;
    }
    return brz_repair_part(found);
}
