/* DetachablePart: its body, its joint and its phases. */
#include "vehicle/vehicle.h"

#include <float.h>

const HandleKind brz_part_kind = {"part", NULL};

static bool is_on_a_chassis(Part *part) {
    return part_is_attached(part) && brz_check_chassis(part->vehicle);
}

static void part_touched(const Contact *contact) {
    Part *part = contact->body->owner;
    if (!is_on_a_chassis(part)) {
        return;
    }
    Vehicle *vehicle = part->vehicle;
    brz_note_contact(vehicle, part, contact);
    if (part_is_welded(part) && vehicle->hold_count < MAX_HOLDS) {
        vehicle->holds[vehicle->hold_count++] =
            (Hold){part->handle, {contact->other->handle}, *contact, 0};
    }
}

static brz_status part_hit(Body *body, const Hit *hit) {
    Part *part = body->owner;
    return is_on_a_chassis(part) ? brz_note_hit(part->vehicle, part, hit) : BRZ_OK;
}

const BodyRole brz_part_role = {.family = brz_family_of_vehicle_body,
                                .touched = part_touched,
                                .hit = part_hit,
                                .decides_nothing = true};

Part *brz_part_of_body(const Body *body) {
    return body->role == &brz_part_role ? body->owner : NULL;
}

static Joint *joint_of(const Part *part) {
    return brz_handle_find(vehicle_context(part->vehicle), &brz_joint_kind, part->joint);
}

static void enter_phase(Part *part, brz_part_phase phase) {
    part->phase = phase;
    part->body->carried_mass = 0;
    brz_event event = {.kind = BRZ_EVENT_PART,
                       .id = part->id,
                       .user_data = part->def.user_data,
                       .vehicle = {part->vehicle->handle},
                       .part = {part->handle},
                       .point =
                           brz_read_body_pose(vehicle_physics(part->vehicle), part->body).position,
                       .state = phase,
                       .name = part->panel.name};
    brz_emit(part->vehicle->stage, event);
}

static brz_status set_passing(Vehicle *vehicle, Body *body, Passing passing) {
    Physics *physics = vehicle_physics(vehicle);
    if (vehicle->chassis) {
        TRY(brz_set_passing(physics, body, vehicle->chassis, passing));
    }
    for (uint32_t i = 0; i < vehicle->parts.count; i++) {
        Part *other = vehicle->parts.items[i];
        if (other->body != body && part_is_attached(other)) {
            TRY(brz_set_passing(physics, body, other->body, passing));
        }
    }
    return BRZ_OK;
}

brz_status brz_pass_until_clear(Vehicle *vehicle, Body *body) {
    return set_passing(vehicle, body, PASS_UNTIL_CLEAR);
}

/* A weld is solved best from the part's centre of mass. It is slack because weld.c corrects the
 * pose, so a carrier that is moved by hand is not yanked back. */
static JointSetup joint_setup(const Part *part, brz_part_phase phase) {
    bool is_welded = phase == BRZ_PART_LOCKED || !part->has_play;
    Pose frame = is_welded ? part->home : pose_widen(part->def.joint_pose);
    return (JointSetup){{part->vehicle->chassis, part->body},
                        {frame, pose_mul(pose_inverse(part->home), frame)},
                        is_welded ? (JointLimits){.is_slack = true} : part->loose_limits};
}

/* Puts the body in its place and in the world, and joins it to the chassis. */
static brz_status attach(Part *part, brz_part_phase phase) {
    Vehicle *vehicle = part->vehicle;
    Physics *physics = vehicle_physics(vehicle);
    TRY(set_passing(vehicle, part->body, PASS_ALWAYS));
    Joint *joint = joint_of(part);
    JointSetup setup = joint_setup(part, phase);
    if (!joint) {
        TRY(brz_create_joint(physics, &setup, true, &joint));
        part->joint = joint->handle;
    }
    BodyState chassis = brz_read_body(physics, vehicle->chassis);
    Pose pose = pose_mul(chassis.pose, part->home);
    brz_place_body(physics, part->body, pose);
    if (!brz_read_body(physics, part->body).in_world) {
        brz_add_body(physics, part->body);
    }
    Vec3 linear = velocity_at(chassis.velocity, chassis.pose.position, pose.position);
    brz_set_body_velocity(physics, part->body, (Velocity){linear, chassis.velocity.angular});
    brz_reshape_joint(physics, joint, setup.frames, &setup.limits);
    return BRZ_OK;
}

static brz_status fill_part(Part *part, const Fitting *fitting, const Collider *collider,
                            Material *material) {
    Vehicle *vehicle = part->vehicle;
    Context *context = vehicle_context(vehicle);
    const brz_part_def *def = &part->def;
    brz_vec3 linear[2] = {def->linear_low, def->linear_high};
    brz_vec3 angular[2] = {def->angular_low, def->angular_high};
    TRY(brz_make_joint_limits(context, "brz_part_def", linear, angular, &part->loose_limits));
    for (int axis = 0; axis < JOINT_AXES; axis++) {
        part->has_play |= part->loose_limits.low[axis] != 0 || part->loose_limits.high[axis] != 0;
    }
    TRY(brz_handle_add(context, &brz_part_kind, part, &part->handle));
    TRY(brz_create_hull_body(vehicle, collider, def->mass, v3_widen(def->centre), &part->home,
                             &part->body));
    part->body->role = &brz_part_role;
    part->body->owner = part;
    part->moments = brz_read_body(vehicle_physics(vehicle), part->body).moments;
    if (material) {
        brz_set_body_material(vehicle_physics(vehicle), part->body, material);
    }
    TRY(brz_transform_collider(context, collider, pose_inverse(part->home), v3(1, 1, 1),
                               &part->collider));
    TRY(attach(part, part->phase));
    TRY(brz_init_panel(vehicle, &part->panel, fitting, part->body, part->home));
    if (def->user_data) {
        part->panel.visual.user_data = def->user_data;
    }
    return BRZ_OK;
}

brz_status brz_add_part(Vehicle *vehicle, const Fitting *fitting, const brz_part_def *def,
                        const Collider *collider, Material *material, Part **part) {
    Context *context = vehicle_context(vehicle);
    Part *made = ARRAY_RESERVE(context, &vehicle->parts, 1) ? NEW(context, Part) : NULL;
    if (!made) {
        return BRZ_ERROR_MEMORY;
    }
    made->vehicle = vehicle;
    made->id = brz_take_vehicle_id(vehicle);
    made->def = *def;
    made->def.name = NULL;
    made->phase = def->lock_at_start ? BRZ_PART_LOCKED : BRZ_PART_LOOSE;
    made->strength = def->strength;
    ARRAY_APPEND(&vehicle->parts, made);
    brz_status status = fill_part(made, fitting, collider, material);
    if (status != BRZ_OK) {
        brz_remove_part(made);
        return status;
    }
    *part = made;
    return BRZ_OK;
}

static void remove_joint(Part *part) {
    Joint *joint = joint_of(part);
    if (joint) {
        brz_destroy_joint(vehicle_physics(part->vehicle), joint);
    }
    part->joint = 0;
}

void brz_remove_part(Part *part) {
    Vehicle *vehicle = part->vehicle;
    Context *context = vehicle_context(vehicle);
    for (uint32_t i = vehicle->lights.count; i-- > 0;) {
        if (vehicle->lights.items[i]->part == part) {
            brz_remove_light(vehicle, i);
        }
    }
    uint32_t index = vehicle->parts.count - 1;
    while (vehicle->parts.items[index] != part) {
        index--;
    }
    LIST_REMOVE(&vehicle->parts, index);
    brz_call_off_life(vehicle->stage, &part->life_slot);
    brz_free_panel(vehicle, &part->panel);
    remove_joint(part);
    if (part->body) {
        brz_destroy_body(vehicle_physics(vehicle), part->body);
    }
    brz_release_collider(context, part->collider);
    brz_handle_remove(context, part->handle);
    brz_free(context, part);
}

void brz_detach_part(Part *part) {
    if (!part_is_attached(part)) {
        return;
    }
    remove_joint(part);
    Vehicle *vehicle = part->vehicle;
    if (vehicle->damage.dent_collider && part->panel.dents.is_dented) {
        brz_warn(vehicle->stage, brz_wear_dents(part),
                 brz_vehicle_event(vehicle, BRZ_EVENT_WARNING));
    }
    /* Every pair is there already, so this cannot fail. */
    (void)brz_pass_until_clear(vehicle, part->body);
    brz_set_body_awake(vehicle_physics(vehicle), part->body, true);
    if (part->def.deactivate_after > 0) {
        Life life = {&brz_part_life, part, &part->life_slot, FROM_THIS_SUBSTEP,
                     part->def.deactivate_after};
        brz_warn(vehicle->stage, brz_begin_life(vehicle->stage, life),
                 brz_vehicle_event(vehicle, BRZ_EVENT_WARNING));
    }
    enter_phase(part, BRZ_PART_DETACHED);
}

static brz_status weaken(void *subject, Command *command) {
    Part *part = subject;
    brz_part_phase phase = command->state;
    part->vehicle->is_damaged = true;
    Joint *joint = joint_of(part);
    if (joint && part->phase == BRZ_PART_LOCKED && phase != BRZ_PART_LOCKED) {
        JointSetup setup = joint_setup(part, BRZ_PART_LOOSE);
        brz_reshape_joint(vehicle_physics(part->vehicle), joint, setup.frames, &setup.limits);
        enter_phase(part, BRZ_PART_LOOSE);
    }
    if (phase == BRZ_PART_DETACHED) {
        brz_detach_part(part);
    }
    return BRZ_OK;
}

void brz_weaken_part(Part *part, double strength, brz_part_phase phase) {
    Command command = {
        .kind = COMMAND_PART_DAMAGE, .state = phase, .id = part->id, .strength = (float)strength};
    if (part_is_attached(part) &&
        brz_issue_command(part->vehicle->stage, command, weaken, part) == BRZ_OK) {
        part->strength = strength;
    }
}

void brz_damage_part(Part *part, double amount) {
    if (part->def.breakable && amount > 0) {
        double strength = larger(part->strength - amount, 0);
        brz_weaken_part(part, strength,
                        strength <= part->def.detach_point  ? BRZ_PART_DETACHED
                        : strength <= part->def.loose_point ? BRZ_PART_LOOSE
                                                            : part->phase);
    }
}

static brz_status update_visuals(Part *part) {
    Vehicle *vehicle = part->vehicle;
    if (part->phase == BRZ_PART_DISABLED) {
        brz_hide_visual(vehicle->stage, &part->panel.visual);
    } else {
        TRY(brz_show_visual(vehicle->stage, &part->panel.visual));
    }
    for (uint32_t i = 0; i < vehicle->lights.count; i++) {
        if (vehicle->lights.items[i]->part == part) {
            TRY(brz_update_light_visual(vehicle, vehicle->lights.items[i]));
        }
    }
    return BRZ_OK;
}

brz_status brz_restore_part(Part *part, bool reattaches) {
    Physics *physics = vehicle_physics(part->vehicle);
    if (!part_is_attached(part)) {
        TRY(brz_shed_dents(part));
    }
    if (part->phase != BRZ_PART_LOCKED && (reattaches || part_is_attached(part))) {
        TRY(attach(part, BRZ_PART_LOCKED));
        enter_phase(part, BRZ_PART_LOCKED);
    } else if (part->phase == BRZ_PART_DISABLED) {
        TRY(brz_pass_until_clear(part->vehicle, part->body));
        brz_add_body(physics, part->body);
        brz_set_body_velocity(physics, part->body, (Velocity){{0, 0, 0}, {0, 0, 0}});
        enter_phase(part, BRZ_PART_DETACHED);
    }
    part->strength = part->def.strength;
    brz_call_off_life(part->vehicle->stage, &part->life_slot);
    return update_visuals(part);
}

static brz_status repair(void *subject, Command *command) {
    (void)command;
    Part *part = subject;
    TRY(brz_restore_part(part, true));
    brz_begin_dent_repair(&part->panel.dents);
    return brz_show_panel_dents(part->vehicle, &part->panel, 1);
}

brz_status brz_repair_part(Part *part) {
    Command command = {.kind = COMMAND_PART_REPAIR, .id = part->id};
    return brz_issue_command(part->vehicle->stage, command, repair, part);
}

static brz_status disable(void *subject, Command *command) {
    (void)command;
    Part *part = subject;
    brz_call_off_life(part->vehicle->stage, &part->life_slot);
    if (part->phase == BRZ_PART_DETACHED) {
        brz_remove_body(vehicle_physics(part->vehicle), part->body);
        enter_phase(part, BRZ_PART_DISABLED);
    }
    return update_visuals(part);
}

brz_status brz_disable_part(Part *part) {
    Command command = {.kind = COMMAND_PART_DISABLING, .id = part->id};
    return brz_issue_command(part->vehicle->stage, command, disable, part);
}

static uint64_t id_of(const void *part) {
    return ((const Part *)part)->id;
}

static brz_status expire(void *part) {
    return brz_disable_part(part);
}

const LifeRules brz_part_life = {.leeway = 0.5, .id = id_of, .end = expire};

/* Wind is from outside the vehicle, so the chassis gets no opposite torque. */
static void apply_torque(Part *part, double time_step) {
    Physics *physics = vehicle_physics(part->vehicle);
    BodyState chassis = brz_read_body(physics, part->vehicle->chassis);
    BodyState body = brz_read_body(physics, part->body);
    if (!body.is_awake) {
        return;
    }
    Quat axes = quat_mul(chassis.pose.rotation, pose_widen(part->def.joint_pose).rotation);
    Vec3 impulse = v3_scale(quat_rotate(axes, v3_widen(part->def.torque)),
                            v3_length(chassis.velocity.linear) * time_step);
    Vec3 local = quat_unrotate(body.pose.rotation, impulse);
    Vec3 spin = v3(local.x / body.moments.x, local.y / body.moments.y, local.z / body.moments.z);
    body.velocity.angular = v3_add(body.velocity.angular, quat_rotate(body.pose.rotation, spin));
    brz_set_body_velocity(physics, part->body, body.velocity);
}

void brz_update_part(Part *part, double time_step) {
    if (part->phase == BRZ_PART_LOOSE && part->has_play &&
        v3_length(v3_widen(part->def.torque)) > 0) {
        apply_torque(part, time_step);
    }
}

static double distance_to_edge(Vec3 point, Vec3 from, Vec3 to) {
    Vec3 along = v3_sub(to, from);
    double share = v3_dot(v3_sub(point, from), along) / larger(v3_dot(along, along), DBL_MIN);
    return v3_distance(point, v3_add_scaled(from, along, clamp(share, 0, 1)));
}

static double distance_to_hull(const Hull *hull, Vec3 point) {
    double nearest = INFINITY;
    for (uint32_t f = 0; f < hull->face_count; f++) {
        Vec3 normal = v3_widen(hull->faces[f].normal);
        double height = v3_dot(normal, point) - hull->faces[f].offset;
        bool is_over_face = height > 0;
        for (uint32_t c = hull->face_starts[f]; height > 0 && c < hull->face_starts[f + 1]; c++) {
            uint32_t next = c + 1 < hull->face_starts[f + 1] ? c + 1 : hull->face_starts[f];
            Vec3 from = v3_widen(hull->vertices[hull->corners[c]]);
            Vec3 to = v3_widen(hull->vertices[hull->corners[next]]);
            is_over_face &= v3_dot(v3_cross(v3_sub(to, from), v3_sub(point, from)), normal) >= 0;
            nearest = smaller(nearest, distance_to_edge(point, from, to));
        }
        nearest = is_over_face ? smaller(nearest, height) : nearest;
    }
    return isfinite(nearest) ? nearest : 0;
}

double brz_distance_to_part(const Part *part, Vec3 point) {
    Vec3 local =
        pose_unapply(brz_read_body_pose(vehicle_physics(part->vehicle), part->body), point);
    double nearest = INFINITY;
    for (uint32_t i = 0; i < part->collider->hull_count; i++) {
        nearest = smaller(nearest, distance_to_hull(&part->collider->hulls[i], local));
    }
    return nearest;
}
