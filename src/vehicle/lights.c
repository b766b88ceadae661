/* Lights and panes: they go out, change their look, or shatter. */
#include "vehicle/vehicle.h"

#include "base/random.h"
#include "rigid/create.h"
#include "rigid/embody.h"
#include "rigid/judge.h"

#include <brisance/model.h>

/* What a light loses for each unit of strength. */
#define LIGHT_LOSS 20

/* m/s that shards get for each unit of strength: all toward what struck them, and each its own way.
 * With the latter comes a spin, in rad/s for each m/s. */
#define FLING 0.15
#define SCATTER 0.1
#define TUMBLE 8

static brz_status fill_light(Vehicle *vehicle, Light *light, const Fitting *fitting,
                             const brz_rigid_def *shatter) {
    if (shatter && fitting->mesh) {
        TRY(brz_make_rigid_settings(vehicle->stage, shatter, &light->shatter));
        if (light->shatter->def.demolition != BRZ_DEMOLITION_RUNTIME || shatter->body.bits ||
            shatter->mesh.bits || shatter->model.bits) {
            return FAIL(vehicle_context(vehicle), BRZ_ERROR_ARGUMENT,
                        "brz_light_def.shatter must have BRZ_DEMOLITION_RUNTIME, and no body, mesh "
                        "or model");
        }
    }
    const Part *part = light->part;
    TRY(brz_init_panel(vehicle, &light->panel, fitting, part ? part->body : vehicle->chassis,
                       part ? part->home : pose_identity()));
    return brz_update_light_visual(vehicle, light);
}

brz_status brz_add_light(Vehicle *vehicle, const Fitting *fitting, const brz_light_def *def,
                         Part *part) {
    Context *context = vehicle_context(vehicle);
    Light *light = ARRAY_RESERVE(context, &vehicle->lights, 1) ? NEW(context, Light) : NULL;
    if (!light) {
        return BRZ_ERROR_MEMORY;
    }
    *light = (Light){.def = *def, .part = part, .strength = def->strength, .is_lit = true};
    light->def.name = NULL;
    light->def.shatter = NULL;
    ARRAY_APPEND(&vehicle->lights, light);
    brz_status status = fill_light(vehicle, light, fitting, def->shatter);
    if (status != BRZ_OK) {
        brz_remove_light(vehicle, vehicle->lights.count - 1);
    }
    return status;
}

static void sweep_up_shards(Vehicle *vehicle, Light *light) {
    Rigid *rigid = brz_handle_find(vehicle_context(vehicle), &brz_rigid_kind, light->shards);
    if (rigid) {
        brz_begin_batch(vehicle_physics(vehicle));
        brz_destroy_pieces(rigid);
        brz_destroy_rigid(rigid);
        brz_end_batch(vehicle_physics(vehicle));
    }
    light->shards = 0;
}

void brz_remove_light(Vehicle *vehicle, uint32_t index) {
    Light *light = vehicle->lights.items[index];
    LIST_REMOVE(&vehicle->lights, index);
    sweep_up_shards(vehicle, light);
    if (light->shatter) {
        brz_release_rigid_settings(light->shatter);
    }
    brz_free_panel(vehicle, &light->panel);
    brz_free(vehicle_context(vehicle), light);
}

/* In its mesh's frame, after the scale. */
static Box bounds_of_light(const Light *light) {
    if (!light->panel.dents.source) {
        return (Box){{0, 0, 0}, {0, 0, 0}};
    }
    Box bounds = light->panel.dents.source->bounds;
    Vec3 scale = v3_widen(light->panel.visual.scale);
    return box_include(box_include(box_empty(), v3_mul(bounds.low, scale)),
                       v3_mul(bounds.high, scale));
}

Vec3 brz_position_of_light(const Vehicle *vehicle, const Light *light) {
    return pose_apply(brz_pose_of_visual(vehicle->stage, &light->panel.visual),
                      box_centre(bounds_of_light(light)));
}

brz_status brz_update_light_visual(Vehicle *vehicle, Light *light) {
    if (!light->panel.dents.source || light->shards ||
        (light->part && light->part->phase == BRZ_PART_DISABLED)) {
        brz_hide_visual(vehicle->stage, &light->panel.visual);
        return BRZ_OK;
    }
    TRY(brz_recolour_panel(vehicle, &light->panel,
                           light->is_lit ? BRZ_MATERIAL_KEEP : light->def.broken_material));
    return brz_show_visual(vehicle->stage, &light->panel.visual);
}

static void report_light(Vehicle *vehicle, uint32_t index) {
    const Light *light = vehicle->lights.items[index];
    brz_event event = brz_vehicle_event(vehicle, BRZ_EVENT_LIGHT);
    event.index = index;
    event.state = light->is_lit;
    event.name = light->panel.name;
    event.point = brz_position_of_light(vehicle, light);
    brz_emit(vehicle->stage, event);
}

static Rigid *shards_of(const Vehicle *vehicle, uint32_t index) {
    return brz_handle_find(vehicle_context(vehicle), &brz_rigid_kind,
                           vehicle->lights.items[index]->shards);
}

/* The shards start inside the vehicle's collider. Each gets a nudge of its own, or they would fly
 * in the shape of the pane. */
static brz_status scatter_shards(void *subject, Command *command) {
    Vehicle *vehicle = ((BlowOn *)subject)->vehicle;
    Physics *physics = vehicle_physics(vehicle);
    const Rigid *rigid = shards_of(vehicle, command->index);
    double scatter = SCATTER * ((BlowOn *)subject)->blow->strength;
    Random random = random_from(rigid->visual.id);
    for (uint32_t i = 0; i < brz_count_children(rigid); i++) {
        Body *body = brz_child_of(rigid, i)->body;
        if (body) {
            TRY(brz_pass_until_clear(vehicle, body));
            Velocity velocity = brz_read_body(physics, body).velocity;
            velocity.linear = v3_add_scaled(velocity.linear, random_direction(&random), scatter);
            velocity.angular =
                v3_add_scaled(velocity.angular, random_direction(&random), TUMBLE * scatter);
            brz_set_body_velocity(physics, body, velocity);
        }
    }
    return BRZ_OK;
}

brz_status brz_scatter_shards(Vehicle *vehicle, uint32_t index, double strength) {
    Command command = {
        .kind = COMMAND_SCATTERING, .id = vehicle->id, .index = index, .strength = (float)strength};
    return !shards_of(vehicle, index)
               ? BRZ_OK
               : brz_issue_command(vehicle->stage, command, scatter_shards,
                                   &(BlowOn){vehicle, &(Blow){.strength = strength}});
}

/* The undented mesh breaks: its solid is shared by every vehicle that has it. */
static brz_status loosen_glass(Vehicle *vehicle, uint32_t index, const Blow *blow) {
    Light *light = vehicle->lights.items[index];
    Physics *physics = vehicle_physics(vehicle);
    const Visual *visual = &light->panel.visual;
    RigidForm form = {.mesh = light->panel.dents.source,
                      .pose = brz_pose_of_visual(vehicle->stage, visual),
                      .scale = v3_widen(visual->scale),
                      .node = BRZ_NODE_NONE};
    Rigid *rigid = NULL;
    TRY(brz_create_rigid_from_form(light->shatter, &form, brz_take_vehicle_id(vehicle), &rigid));
    light->shards = rigid->handle;
    TRY(brz_unstow_rigid(rigid, BRZ_SIMULATION_DYNAMIC));
    BodyState carrier = brz_read_body(physics, visual->body);
    Vec3 centre = brz_read_body_pose(physics, rigid->body).position;
    /* An impact is judged once it is over, by when the vehicle has lost the speed that glass would
     * have flown on with. A share of that comes back. */
    Pose chassis = brz_read_body_pose(physics, vehicle->chassis);
    Vec3 fling = v3_scale(quat_rotate(chassis.rotation, blow->direction), -FLING * blow->strength);
    Vec3 linear = v3_add(velocity_at(carrier.velocity, carrier.pose.position, centre), fling);
    brz_set_body_velocity(physics, rigid->body, (Velocity){linear, carrier.velocity.angular});
    return brz_pass_until_clear(vehicle, rigid->body);
}

static brz_status put_out(void *subject, Command *command) {
    const BlowOn *given = subject;
    Vehicle *vehicle = given->vehicle;
    Light *light = vehicle->lights.items[command->index];
    light->strength = smaller(light->strength, light->def.break_point);
    light->is_lit = false;
    report_light(vehicle, command->index);

    if (light->shatter) {
        brz_warn(vehicle->stage, loosen_glass(vehicle, command->index, given->blow),
                 brz_vehicle_event(vehicle, BRZ_EVENT_WARNING));
    }

    return BRZ_OK;
}

brz_status brz_put_out_light(Vehicle *vehicle, uint32_t index, const Blow *blow) {
    Command command = brz_command_of_blow(COMMAND_LIGHT, vehicle->id, blow);
    command.index = index;
    return brz_issue_command(vehicle->stage, command, put_out, &(BlowOn){vehicle, blow});
}

static brz_status shatter(Vehicle *vehicle, uint32_t index, const Blow *blow) {
    Rigid *glass = shards_of(vehicle, index);
    if (!glass || !glass->body) {
        return BRZ_OK;
    }
    Vec3 point =
        pose_apply(brz_read_body_pose(vehicle_physics(vehicle), vehicle->chassis), blow->point);
    brz_status status = brz_demolish_rigid(glass, &point, blow->cause);
    TRY(brz_scatter_shards(vehicle, index, blow->strength));
    /* A limit, such as that on size, leaves it to fall whole. */
    return status == BRZ_ERROR_LIMIT ? BRZ_OK : status;
}

brz_status brz_damage_lights(Vehicle *vehicle, const Blow *blow) {
    for (uint32_t i = 0; i < vehicle->lights.count; i++) {
        Light *light = vehicle->lights.items[i];
        if (!light->def.breakable || (light->part && !part_is_attached(light->part))) {
            continue;
        }
        Vec3 point = pose_unapply(brz_pose_of_panel(vehicle, &light->panel), blow->point);
        double distance = v3_distance(point, box_nearest(bounds_of_light(light), point));
        double loss = LIGHT_LOSS * blow->strength * light->def.multiplier *
                      falloff_at(distance, light->def.radius);
        light->strength = larger(light->strength - loss, 0);
        if (light->is_lit && light->strength <= light->def.break_point) {
            TRY(brz_put_out_light(vehicle, i, blow));
            brz_warn(vehicle->stage, shatter(vehicle, i, blow),
                     brz_vehicle_event(vehicle, BRZ_EVENT_WARNING));
            TRY(brz_update_light_visual(vehicle, light));
        }
    }
    return BRZ_OK;
}

brz_status brz_restore_lights(Vehicle *vehicle) {
    for (uint32_t i = 0; i < vehicle->lights.count; i++) {
        Light *light = vehicle->lights.items[i];
        light->strength = light->def.strength;
        sweep_up_shards(vehicle, light);
        if (!light->is_lit) {
            light->is_lit = true;
            report_light(vehicle, i);
        }
        TRY(brz_update_light_visual(vehicle, light));
    }
    return BRZ_OK;
}
