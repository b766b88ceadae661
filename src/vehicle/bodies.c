/* The free bodies that a vehicle makes: those of its parts, and of wheels that have come off. */
#include "vehicle/vehicle.h"

/* A joint cannot hold a body that is far easier to turn about one axis than about the others. */
#define LEAST_MOMENT_SHARE 0.05

/* Takes the reference to the part's collider, if it has one. */
static brz_status create_body(Vehicle *vehicle, ShapePart part, double mass, Vec3 moments,
                              Body **body) {
    Physics *physics = vehicle_physics(vehicle);
    BodyState chassis = brz_read_body(physics, vehicle->chassis);
    BodySetup setup = {.material =
                           vehicle->material ? vehicle->material : vehicle->chassis->material,
                       .pose = chassis.pose,
                       .mass = mass,
                       .moments = moments,
                       .motion = MOTION_DYNAMIC,
                       .layer = chassis.motion == MOTION_DYNAMIC ? chassis.layer : (Layer){0, 0},
                       .has_gravity = true};
    brz_status status = brz_create_shape(physics, &part, 1, &setup.shape);
    brz_release_collider(vehicle_context(vehicle), part.collider);
    TRY(status);
    status = brz_create_body(physics, &setup, body);
    brz_release_shape(physics, setup.shape);
    return status;
}

static MassProperties mass_of_collider(const Collider *collider) {
    MassProperties solid = brz_mass_of_hull(&collider->hulls[0]);
    for (uint32_t i = 1; i < collider->hull_count; i++) {
        MassProperties share = brz_mass_of_hull(&collider->hulls[i]);
        solid = brz_mass_add(&solid, &share);
    }
    return solid;
}

brz_status brz_create_hull_body(Vehicle *vehicle, const Collider *collider, double mass,
                                Vec3 offset, Pose *principal, Body **body) {
    MassProperties solid = mass_of_collider(collider);
    if (!(solid.mass > 0)) {
        return FAIL(vehicle_context(vehicle), BRZ_ERROR_MESH, "the collider has no volume");
    }
    solid = brz_mass_times(&solid, mass / solid.mass);
    Vec3 moments;
    *principal = brz_mass_principal_frame(&solid, &moments);
    principal->position = v3_add(principal->position, offset);
    double least = LEAST_MOMENT_SHARE * larger(larger(moments.x, moments.y), moments.z);
    ShapePart part = {.kind = SHAPE_HULLS, .scale = {1, 1, 1}, .pose = pose_identity()};
    TRY(brz_transform_collider(vehicle_context(vehicle), collider, pose_inverse(*principal),
                               v3(1, 1, 1), &part.collider));
    return create_body(vehicle, part, mass, v3_max(moments, v3(least, least, least)), body);
}

brz_status brz_hull_of_fitting(Context *context, const Fitting *fitting, Collider **collider) {
    Collider *hull = NULL;
    TRY(brz_collider_from_points(context, fitting->mesh->positions, fitting->mesh->vertex_count,
                                 &hull));
    brz_status status =
        brz_transform_collider(context, hull, fitting->pose, fitting->scale, collider);
    brz_release_collider(context, hull);
    return status;
}

brz_status brz_wear_collider(Vehicle *vehicle, Body *body, Collider *collider) {
    Physics *physics = vehicle_physics(vehicle);
    ShapePart part = {
        .kind = SHAPE_HULLS, .collider = collider, .scale = {1, 1, 1}, .pose = pose_identity()};
    Shape *shape = NULL;
    TRY(brz_create_shape(physics, &part, 1, &shape));
    brz_set_body_shape(physics, body, shape);
    brz_release_shape(physics, shape);
    return BRZ_OK;
}

/* Moves the body's origin, which is its centre of mass, and leaves what is drawn where it is. */
static void shift_centre(Part *part, Vec3 shift) {
    Vehicle *vehicle = part->vehicle;
    Physics *physics = vehicle_physics(vehicle);
    BodyState body = brz_read_body(physics, part->body);
    Pose pose = pose_mul(body.pose, pose_at(shift));
    body.velocity.linear = velocity_at(body.velocity, body.pose.position, pose.position);
    brz_place_body(physics, part->body, pose);
    brz_set_body_velocity(physics, part->body, body.velocity);
    part->home.position = pose_apply(part->home, shift);
    part->centre_shift = v3_add(part->centre_shift, shift);
    Part *owner = NULL;
    Panel *panel = NULL;
    for (uint32_t i = 0; (panel = brz_panel_at(vehicle, i, &owner)); i++) {
        if (owner == part) {
            panel->visual.pose.position = v3_sub(panel->visual.pose.position, shift);
        }
    }
}

/* A deep dent carries the hull clear of the old centre of mass, so that moves to the hull's. */
brz_status brz_wear_dents(Part *part) {
    Context *context = vehicle_context(part->vehicle);
    Pose pose = part->panel.visual.pose;
    Vec3 scale = v3_widen(part->panel.visual.scale);
    Collider *hull = NULL;
    Collider *placed = NULL;
    TRY(brz_wrap_dents(context, &part->panel.dents, &hull));
    Vec3 centre = pose_apply(pose, v3_mul(mass_of_collider(hull).centre, scale));
    pose.position = v3_sub(pose.position, centre);
    brz_status status = brz_transform_collider(context, hull, pose, scale, &placed);
    brz_release_collider(context, hull);
    TRY(status);
    status = brz_wear_collider(part->vehicle, part->body, placed);
    brz_release_collider(context, placed);
    TRY(status);
    shift_centre(part, centre);
    return BRZ_OK;
}

brz_status brz_shed_dents(Part *part) {
    TRY(brz_wear_collider(part->vehicle, part->body, part->collider));
    if (v3_length(part->centre_shift) > 0) {
        shift_centre(part, v3_scale(part->centre_shift, -1));
    }
    return BRZ_OK;
}

/* `home` is the body's frame in the chassis's. */
static brz_status create_wheel_body(Vehicle *vehicle, const Wheel *wheel, Pose *home, Body **body) {
    double mass = vehicle->damage.wheel_mass;
    const Visual *visual = &wheel->visual;
    if (!visual->mesh) {
        double moment = 0.4 * mass * wheel->radius * wheel->radius;
        ShapePart ball = {.kind = SHAPE_SPHERE,
                          .scale = {wheel->radius, wheel->radius, wheel->radius},
                          .pose = pose_identity()};
        return create_body(vehicle, ball, mass, v3(moment, moment, moment), body);
    }
    Fitting fitting = {"", visual->mesh, visual->pose, v3_widen(visual->scale)};
    Collider *collider = NULL;
    TRY(brz_hull_of_fitting(vehicle_context(vehicle), &fitting, &collider));
    brz_status status = brz_create_hull_body(vehicle, collider, mass, v3(0, 0, 0), home, body);
    brz_release_collider(vehicle_context(vehicle), collider);
    return status;
}

static brz_status fill_loose_wheel(Vehicle *vehicle, LooseWheel *loose, const Wheel *wheel,
                                   Pose home, Vec3 spin) {
    Physics *physics = vehicle_physics(vehicle);
    TRY(create_wheel_body(vehicle, wheel, &home, &loose->body));
    TRY(brz_pass_until_clear(vehicle, loose->body));
    BodyState chassis = brz_read_body(physics, vehicle->chassis);
    Pose pose = pose_mul(chassis.pose, home);
    brz_place_body(physics, loose->body, pose);
    brz_add_body(physics, loose->body);
    Velocity velocity = {
        velocity_at(chassis.velocity, chassis.pose.position, pose.position),
        v3_add(chassis.velocity.angular, quat_rotate(chassis.pose.rotation, spin))};
    brz_set_body_velocity(physics, loose->body, velocity);
    if (!wheel->visual.mesh) {
        return BRZ_OK;
    }
    loose->visual = (Visual){.id = brz_take_vehicle_id(vehicle),
                             .mesh = retain_mesh(wheel->visual.mesh),
                             .body = loose->body,
                             .pose = pose_mul(pose_inverse(home), wheel->visual.pose),
                             .scale = wheel->visual.scale,
                             .user_data = vehicle->user_data};
    return brz_show_visual(vehicle->stage, &loose->visual);
}

static void free_loose_wheel(Vehicle *vehicle, LooseWheel *loose) {
    brz_hide_visual(vehicle->stage, &loose->visual);
    brz_release_mesh(vehicle_context(vehicle), loose->visual.mesh);
    if (loose->body) {
        brz_destroy_body(vehicle_physics(vehicle), loose->body);
    }
    brz_free(vehicle_context(vehicle), loose);
}

brz_status brz_add_loose_wheel(Vehicle *vehicle, Wheel *wheel, Pose pose, Vec3 spin) {
    Context *context = vehicle_context(vehicle);
    LooseWheel *loose =
        ARRAY_RESERVE(context, &vehicle->loose_wheels, 1) ? NEW(context, LooseWheel) : NULL;
    if (!loose) {
        return BRZ_ERROR_MEMORY;
    }
    brz_status status = fill_loose_wheel(vehicle, loose, wheel, pose, spin);
    if (status != BRZ_OK) {
        free_loose_wheel(vehicle, loose);
        return status;
    }
    ARRAY_APPEND(&vehicle->loose_wheels, loose);
    wheel->loose = loose;
    return BRZ_OK;
}

void brz_remove_loose_wheels(Vehicle *vehicle) {
    for (uint32_t i = 0; i < vehicle->wheels.count; i++) {
        vehicle->wheels.items[i]->loose = NULL;
    }
    while (vehicle->loose_wheels.count > 0) {
        free_loose_wheel(vehicle, vehicle->loose_wheels.items[--vehicle->loose_wheels.count]);
    }
}
