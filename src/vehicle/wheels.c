/* Wheels: paired with ray-cast ones, shifted, deflated and lost. */
#include "vehicle/vehicle.h"

/* m, for a wheel that nothing else tells the size of. */
#define USUAL_RADIUS 0.3

static WheelSet *set_of(const Vehicle *vehicle) {
    return brz_handle_find(vehicle_context(vehicle), &brz_wheel_set_kind, vehicle->wheel_set);
}

static double size_factor(const Vehicle *vehicle, const Wheel *wheel) {
    return wheel->phase == BRZ_WHEEL_DEFLATED ? vehicle->damage.deflated_size : 1;
}

/* A bent mounting splays its wheel, toward the side that the wheel is on. */
static double toe_of(const Vehicle *vehicle, const Wheel *wheel) {
    double outward = v3_dot(wheel->built.point, wheel->built.axle) < 0 ? -1 : 1;
    return outward * smaller(v3_length(wheel->shift) * vehicle->damage.wheel_toe, PI / 4);
}

/* An undamaged wheel's mount is left to its owner, who may tune it at any time. */
static void update_mount(Vehicle *vehicle, Wheel *wheel) {
    const WheelSet *set = set_of(vehicle);
    bool is_altered = wheel->phase != BRZ_WHEEL_INFLATED || v3_length(wheel->shift) > 0;
    if (!set || wheel->ray == NO_RAY || (!is_altered && !wheel->is_altered)) {
        return;
    }
    if (!wheel->is_altered) {
        wheel->built = brz_read_ray_wheel(vehicle_physics(vehicle), set, wheel->ray).mount;
    }
    wheel->is_altered = is_altered;
    WheelMount mount = wheel->built;
    if (is_altered) {
        mount.point = v3_add(mount.point, wheel->shift);
        mount.axle = quat_rotate(brz_quat_about(mount.down, toe_of(vehicle, wheel)), mount.axle);
        mount.radius *= size_factor(vehicle, wheel);
        mount.grip *= wheel->phase == BRZ_WHEEL_DEFLATED ? vehicle->damage.deflated_grip : 1;
        mount.is_off = wheel->phase == BRZ_WHEEL_DETACHED;
    }
    brz_mount_ray_wheel(vehicle_physics(vehicle), set, wheel->ray, &mount);
}

/* At the wheel's centre, in the chassis's frame. `spin` is in rad/s, relative to the chassis. */
static Pose pose_of_wheel(const Vehicle *vehicle, const Wheel *wheel, Vec3 *spin) {
    const WheelSet *set = set_of(vehicle);
    *spin = v3(0, 0, 0);
    if (!set || wheel->ray == NO_RAY) {
        return pose_at(v3_add(wheel->centre, wheel->shift));
    }
    WheelReading reading = brz_read_ray_wheel(vehicle_physics(vehicle), set, wheel->ray);
    Pose pose = brz_pose_of_ray_wheel(&reading);
    if (wheel->is_altered) {
        pose.rotation =
            quat_mul(pose.rotation, brz_quat_about(reading.mount.down, toe_of(vehicle, wheel)));
    }
    if (vehicle->stage->time_step > 0) {
        Vec3 axle =
            quat_rotate(brz_quat_about(reading.mount.down, -reading.steering), reading.mount.axle);
        *spin = v3_scale(axle, -reading.last_roll / vehicle->stage->time_step);
    }
    return pose;
}

static void pose_visual(const Vehicle *vehicle, Wheel *wheel) {
    Vec3 spin;
    double factor = size_factor(vehicle, wheel);
    Pose offset = {v3_scale(wheel->offset.position, factor), wheel->offset.rotation};
    wheel->visual.pose = pose_mul(pose_of_wheel(vehicle, wheel, &spin), offset);
    wheel->visual.scale = v3_narrow(v3_scale(wheel->scale, factor));
}

brz_status brz_add_wheel(Vehicle *vehicle, const Fitting *fitting, double radius) {
    Context *context = vehicle_context(vehicle);
    Wheel *wheel = ARRAY_RESERVE(context, &vehicle->wheels, 1) ? NEW(context, Wheel) : NULL;
    if (!wheel) {
        return BRZ_ERROR_MEMORY;
    }
    Mesh *mesh = fitting->mesh;
    *wheel = (Wheel){.visual = {.id = brz_take_vehicle_id(vehicle),
                                .mesh = mesh ? retain_mesh(mesh) : NULL,
                                .body = vehicle->chassis,
                                .user_data = vehicle->user_data},
                     .scale = fitting->scale,
                     .centre = fitting->pose.position,
                     .radius = radius > 0 ? radius : USUAL_RADIUS,
                     .ray = NO_RAY};
    if (mesh) {
        Vec3 side = v3_mul(box_extent(mesh->bounds), fitting->scale);
        double longest = larger(larger(fabs(side.x), fabs(side.y)), fabs(side.z));
        wheel->radius = radius > 0 ? radius : longest / 2;
        wheel->centre = pose_apply(fitting->pose, v3_mul(box_centre(mesh->bounds), wheel->scale));
    }
    wheel->offset = (Pose){v3_sub(fitting->pose.position, wheel->centre), fitting->pose.rotation};
    pose_visual(vehicle, wheel);
    ARRAY_APPEND(&vehicle->wheels, wheel);
    wheel->name = brz_copy_string(context, fitting->name ? fitting->name : "");
    brz_status status = !wheel->name ? BRZ_ERROR_MEMORY
                        : mesh       ? brz_show_visual(vehicle->stage, &wheel->visual)
                                     : BRZ_OK;
    if (status != BRZ_OK) {
        brz_remove_wheel(vehicle, vehicle->wheels.count - 1);
    }
    return status;
}

void brz_remove_wheel(Vehicle *vehicle, uint32_t index) {
    Context *context = vehicle_context(vehicle);
    Wheel *wheel = vehicle->wheels.items[index];
    LIST_REMOVE(&vehicle->wheels, index);
    wheel->phase = BRZ_WHEEL_INFLATED;
    wheel->shift = v3(0, 0, 0);
    update_mount(vehicle, wheel);
    brz_hide_visual(vehicle->stage, &wheel->visual);
    brz_release_mesh(context, wheel->visual.mesh);
    brz_free(context, wheel->name);
    brz_free(context, wheel);
}

/* Across the suspension, along which the two may differ by its travel. */
static double distance_to_ray(const Wheel *wheel, const WheelMount *mount) {
    return v3_length(v3_cross(v3_sub(wheel->centre, mount->point), mount->down));
}

/* The nearest wheel with no partner that lies within its own diameter, or null. */
static Wheel *find_partner(const Vehicle *vehicle, const WheelMount *mount) {
    Wheel *best = NULL;
    for (uint32_t i = 0; i < vehicle->wheels.count; i++) {
        Wheel *wheel = vehicle->wheels.items[i];
        double distance = distance_to_ray(wheel, mount);
        if (wheel->ray == NO_RAY && distance < 2 * wheel->radius &&
            (!best || distance < distance_to_ray(best, mount))) {
            best = wheel;
        }
    }
    return best;
}

void brz_unpair_wheels(Vehicle *vehicle) {
    const WheelSet *set = set_of(vehicle);
    for (uint32_t i = 0; i < vehicle->wheels.count; i++) {
        Wheel *wheel = vehicle->wheels.items[i];
        if (set && wheel->is_altered) {
            brz_mount_ray_wheel(vehicle_physics(vehicle), set, wheel->ray, &wheel->built);
        }
        wheel->ray = NO_RAY;
        wheel->is_altered = false;
    }
    vehicle->wheel_set = 0;
    vehicle->paired_rays = 0;
}

static brz_status pair_new_rays(Vehicle *vehicle) {
    Physics *physics = vehicle_physics(vehicle);
    const WheelSet *set = set_of(vehicle);
    if (!set) {
        brz_unpair_wheels(vehicle);
        set = brz_find_wheel_set(physics, vehicle->chassis);
        vehicle->wheel_set = set ? set->handle : 0;
    }
    for (; set && vehicle->paired_rays < brz_count_ray_wheels(physics, set);
         vehicle->paired_rays++) {
        WheelReading reading = brz_read_ray_wheel(physics, set, vehicle->paired_rays);
        Wheel *wheel = find_partner(vehicle, &reading.mount);
        if (!wheel) {
            Fitting bare = {"", NULL, pose_at(brz_pose_of_ray_wheel(&reading).position), {1, 1, 1}};
            TRY(brz_add_wheel(vehicle, &bare, reading.mount.radius));
            wheel = vehicle->wheels.items[vehicle->wheels.count - 1];
        }
        wheel->ray = vehicle->paired_rays;
        update_mount(vehicle, wheel);
    }
    return BRZ_OK;
}

brz_status brz_update_wheels(Vehicle *vehicle) {
    TRY(pair_new_rays(vehicle));
    for (uint32_t i = 0; i < vehicle->wheels.count; i++) {
        pose_visual(vehicle, vehicle->wheels.items[i]);
    }
    return BRZ_OK;
}

void brz_pair_last_wheel(Vehicle *vehicle) {
    Physics *physics = vehicle_physics(vehicle);
    const WheelSet *set = set_of(vehicle);
    Wheel *added = vehicle->wheels.items[vehicle->wheels.count - 1];
    uint32_t best = NO_RAY;
    uint32_t replaced = NO_RAY;
    double nearest = 2 * added->radius;
    for (uint32_t ray = 0; set && ray < vehicle->paired_rays; ray++) {
        uint32_t holder = NO_RAY;
        for (uint32_t i = 0; i < vehicle->wheels.count; i++) {
            holder = vehicle->wheels.items[i]->ray == ray ? i : holder;
        }
        WheelMount mount = brz_read_ray_wheel(physics, set, ray).mount;
        bool is_free = holder == NO_RAY || !vehicle->wheels.items[holder]->visual.mesh;
        if (is_free && distance_to_ray(added, &mount) < nearest) {
            nearest = distance_to_ray(added, &mount);
            best = ray;
            replaced = holder;
        }
    }
    if (replaced != NO_RAY) {
        brz_remove_wheel(vehicle, replaced);
    }
    added->ray = best;
    pose_visual(vehicle, added);
}

static void enter_phase(Vehicle *vehicle, uint32_t index, brz_wheel_phase phase) {
    Wheel *wheel = vehicle->wheels.items[index];
    wheel->phase = phase;
    update_mount(vehicle, wheel);
    pose_visual(vehicle, wheel);
    brz_event event = brz_vehicle_event(vehicle, BRZ_EVENT_WHEEL);
    event.index = index;
    event.state = phase;
    event.name = wheel->name;
    event.point =
        pose_apply(brz_read_body_pose(vehicle_physics(vehicle), vehicle->chassis), wheel->centre);
    brz_emit(vehicle->stage, event);
}

static brz_status detach(Vehicle *vehicle, uint32_t index) {
    Wheel *wheel = vehicle->wheels.items[index];
    Vec3 spin;
    Pose pose = pose_of_wheel(vehicle, wheel, &spin);
    TRY(brz_add_loose_wheel(vehicle, wheel, pose, spin));
    brz_hide_visual(vehicle->stage, &wheel->visual);
    vehicle->has_stability_control = false;
    enter_phase(vehicle, index, BRZ_WHEEL_DETACHED);
    return BRZ_OK;
}

typedef struct WheelChange {
    Vehicle *vehicle;
    Vec3 shift;
} WheelChange;

static brz_status change_wheel(void *subject, Command *command) {
    const WheelChange *change = subject;
    Vehicle *vehicle = change->vehicle;
    Wheel *wheel = vehicle->wheels.items[command->index];
    if (command->state == BRZ_WHEEL_DETACHED && wheel->phase != BRZ_WHEEL_DETACHED) {
        TRY(detach(vehicle, command->index));
    } else if (command->state == BRZ_WHEEL_DEFLATED && wheel->phase == BRZ_WHEEL_INFLATED) {
        enter_phase(vehicle, command->index, BRZ_WHEEL_DEFLATED);
    }
    vehicle->is_damaged = true;
    wheel->shift = change->shift;
    update_mount(vehicle, wheel);
    pose_visual(vehicle, wheel);
    return BRZ_OK;
}

brz_status brz_set_wheel(Vehicle *vehicle, uint32_t index, brz_wheel_phase phase, Vec3 shift) {
    Command command = {.kind = COMMAND_WHEEL,
                       .state = phase,
                       .id = vehicle->id,
                       .index = index,
                       .point = v3_narrow(shift)};
    return brz_issue_command(vehicle->stage, command, change_wheel, &(WheelChange){vehicle, shift});
}

brz_status brz_shift_wheels(Vehicle *vehicle, const Blow *blow) {
    const brz_vehicle_damage_def *damage = &vehicle->damage;
    Dent dent = brz_dent_of_blow(vehicle, blow);
    dent.radius = damage->wheel_reach;
    dent.depth = DEPTH_PER_STRENGTH * blow->strength * damage->wheel_multiplier;
    dent.maximum = damage->wheel_detachment ? 0 : damage->max_wheel_shift;
    for (uint32_t i = 0; i < vehicle->wheels.count; i++) {
        Wheel *wheel = vehicle->wheels.items[i];
        Vec3 now = v3_add(wheel->centre, wheel->shift);
        if (wheel->phase == BRZ_WHEEL_DETACHED || v3_distance(now, dent.point) >= dent.radius) {
            continue;
        }
        Vec3 shift = v3_sub(brz_dent_point(&dent, wheel->centre, now), wheel->centre);
        bool comes_off = damage->wheel_detachment && damage->max_wheel_shift > 0 &&
                         v3_length(shift) > damage->max_wheel_shift;
        TRY(brz_set_wheel(vehicle, i, comes_off ? BRZ_WHEEL_DETACHED : wheel->phase, shift));
    }
    return BRZ_OK;
}

void brz_deflate_wheel(Vehicle *vehicle, uint32_t index) {
    if (vehicle->damage.use_damage && vehicle->damage.use_wheels &&
        vehicle->wheels.items[index]->phase == BRZ_WHEEL_INFLATED) {
        /* Only a wheel that comes off needs memory. */
        (void)brz_set_wheel(vehicle, index, BRZ_WHEEL_DEFLATED,
                            vehicle->wheels.items[index]->shift);
    }
}

void brz_align_wheels(Vehicle *vehicle, double fraction) {
    for (uint32_t i = 0; i < vehicle->wheels.count; i++) {
        Wheel *wheel = vehicle->wheels.items[i];
        wheel->shift = v3_scale(wheel->shift, 1 - fraction);
        update_mount(vehicle, wheel);
        pose_visual(vehicle, wheel);
    }
}

brz_status brz_restore_wheels(Vehicle *vehicle) {
    if (vehicle->damage.reattach) {
        brz_remove_loose_wheels(vehicle);
    }
    brz_align_wheels(vehicle, 1);
    for (uint32_t i = 0; i < vehicle->wheels.count; i++) {
        Wheel *wheel = vehicle->wheels.items[i];
        TRY(wheel->visual.mesh ? brz_show_visual(vehicle->stage, &wheel->visual) : BRZ_OK);
        wheel->loose = NULL;
        if (wheel->phase != BRZ_WHEEL_INFLATED) {
            enter_phase(vehicle, i, BRZ_WHEEL_INFLATED);
        }
    }
    vehicle->has_stability_control = true;
    return BRZ_OK;
}
