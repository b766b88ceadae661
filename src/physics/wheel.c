#include "physics/wheel.h"

#include "physics/physics.h"

const HandleKind brz_wheel_set_kind = {"car", NULL};

static brz_status require_backend(Physics *physics) {
    if (!physics->backend->wheels) {
        return FAIL(physics->context, BRZ_ERROR_UNSUPPORTED,
                    "the physics engine has no ray-cast vehicles");
    }
    return BRZ_OK;
}

/* Makes a set for a host's vehicle, or else from the drivetrain. */
static brz_status add_set(Physics *physics, Body *chassis, void *vehicle,
                          const Drivetrain *drivetrain, WheelSet **set) {
    Context *context = physics->context;
    if (brz_find_wheel_set(physics, chassis)) {
        return FAIL(context, BRZ_ERROR_STATE, "the chassis has a ray-cast vehicle already");
    }
    WheelSet *made =
        ARRAY_RESERVE(context, &physics->wheel_sets, 1) ? NEW(context, WheelSet) : NULL;
    if (!made) {
        return BRZ_ERROR_MEMORY;
    }
    *made = (WheelSet){.chassis = chassis, .is_hosts = vehicle != NULL, .drivetrain = *drivetrain};
    const WheelBackend *backend = physics->backend->wheels;
    brz_status status = brz_handle_add(context, &brz_wheel_set_kind, made, &made->handle);
    if (status == BRZ_OK) {
        status = vehicle ? backend->adopt(physics->engine, vehicle, &made->native)
                         : backend->create(physics->engine, chassis, drivetrain->up,
                                           drivetrain->forward, &made->native);
    }
    if (status != BRZ_OK) {
        brz_handle_remove(context, made->handle);
        brz_free(context, made);
        return status;
    }
    if (!vehicle) {
        backend->start(physics->engine, made->native);
    }
    chassis->joint_count++;
    ARRAY_APPEND(&physics->wheel_sets, made);
    *set = made;
    return BRZ_OK;
}

brz_status brz_create_wheel_set(Physics *physics, Body *chassis, const Drivetrain *drivetrain,
                                WheelSet **set) {
    TRY(require_backend(physics));
    return add_set(physics, chassis, NULL, drivetrain, set);
}

brz_status brz_adopt_wheel_set(Physics *physics, void *vehicle, WheelSet **set) {
    TRY(require_backend(physics));
    Body *chassis = NULL;
    TRY(brz_wrap_body(physics, physics->backend->wheels->chassis_of(physics->engine, vehicle),
                      &chassis));
    return add_set(physics, chassis, vehicle, &(Drivetrain){0}, set);
}

void brz_destroy_wheel_set(Physics *physics, WheelSet *set) {
    WheelSets *sets = &physics->wheel_sets;
    uint32_t index = sets->count - 1;
    while (sets->items[index] != set) {
        index--;
    }
    ARRAY_SWAP_REMOVE(sets, index);
    Body *chassis = set->chassis;
    bool may_touch =
        chassis->is_made || (!chassis->is_held_out && brz_body_is_reachable(physics, chassis));
    physics->backend->wheels->destroy(physics->engine, set->native, may_touch);
    chassis->joint_count--;
    brz_handle_remove(physics->context, set->handle);
    ARRAY_FREE(physics->context, &set->duties);
    brz_free(physics->context, set);
}

WheelSet *brz_find_wheel_set(const Physics *physics, const Body *chassis) {
    for (uint32_t i = 0; chassis->joint_count > 0 && i < physics->wheel_sets.count; i++) {
        if (physics->wheel_sets.items[i]->chassis == chassis) {
            return physics->wheel_sets.items[i];
        }
    }
    return NULL;
}

brz_status brz_add_ray_wheel(Physics *physics, WheelSet *set, Vec3 point, double radius,
                             WheelDuty duty) {
    if (!ARRAY_PUSH(physics->context, &set->duties, duty)) {
        return BRZ_ERROR_MEMORY;
    }
    const Drivetrain *drivetrain = &set->drivetrain;
    WheelMount mount = {.point = point,
                        .down = v3_scale(drivetrain->up, -1),
                        .axle = v3_cross(drivetrain->forward, drivetrain->up),
                        .radius = radius,
                        .grip = drivetrain->grip};
    physics->backend->wheels->add_wheel(physics->engine, set->native, &mount,
                                        &drivetrain->suspension);
    brz_drive_wheels(physics, set, 0, 0, 0);
    return BRZ_OK;
}

void brz_drive_wheels(Physics *physics, WheelSet *set, double throttle, double steering,
                      double brake) {
    const Drivetrain *drivetrain = &set->drivetrain;
    set->throttle = throttle;
    set->steering = steering;
    set->brake = brake;
    uint32_t driven = 0;
    for (uint32_t i = 0; i < set->duties.count; i++) {
        driven += set->duties.items[i].is_driven;
    }
    double holding = brake * drivetrain->brake_force + drivetrain->rolling_resistance;
    for (uint32_t i = 0; i < set->duties.count; i++) {
        WheelDuty duty = set->duties.items[i];
        WheelControl control = {.drive = duty.is_driven && brake == 0
                                             ? throttle * drivetrain->engine_force / driven
                                             : 0,
                                .brake = holding / set->duties.count,
                                .steering = duty.steers ? steering * drivetrain->max_steering : 0};
        physics->backend->wheels->control(physics->engine, set->native, i, control);
    }
}

uint32_t brz_count_ray_wheels(Physics *physics, const WheelSet *set) {
    return physics->backend->wheels->count(physics->engine, set->native);
}

WheelReading brz_read_ray_wheel(Physics *physics, const WheelSet *set, uint32_t wheel) {
    WheelReading reading = {0};
    physics->backend->wheels->read(physics->engine, set->native, wheel, &reading);
    return reading;
}

void brz_mount_ray_wheel(Physics *physics, const WheelSet *set, uint32_t wheel,
                         const WheelMount *mount) {
    physics->backend->wheels->set_mount(physics->engine, set->native, wheel, mount);
}

Quat brz_quat_about(Vec3 axis, double angle) {
    Vec3 part = v3_scale(axis, sin(angle / 2));
    return (Quat){part.x, part.y, part.z, cos(angle / 2)};
}

Pose brz_pose_of_ray_wheel(const WheelReading *reading) {
    const WheelMount *mount = &reading->mount;
    return (Pose){v3_add_scaled(mount->point, mount->down, reading->length),
                  quat_mul(brz_quat_about(mount->down, -reading->steering),
                           brz_quat_about(mount->axle, -reading->roll))};
}

void brz_press_wheels(Physics *physics, double time_step) {
    for (uint32_t i = 0; i < physics->wheel_sets.count; i++) {
        const WheelSet *set = physics->wheel_sets.items[i];
        bool is_driving = brz_body_is_reachable(physics, set->chassis) &&
                          brz_read_body(physics, set->chassis).in_world;
        for (uint32_t w = 0; is_driving && w < brz_count_ray_wheels(physics, set); w++) {
            WheelReading wheel = brz_read_ray_wheel(physics, set, w);
            Body *ground = brz_find_body(physics, wheel.ground);
            if (ground && ground->role && ground->role->pressed && wheel.load > 0) {
                ground->role->pressed(ground, set->chassis, UINT32_MAX, wheel.point,
                                      v3_scale(wheel.normal, -wheel.load * time_step));
            }
        }
    }
}

void brz_forget_wheels(Physics *physics, Body *body) {
    WheelSet *set = brz_find_wheel_set(physics, body);
    if (set) {
        brz_destroy_wheel_set(physics, set);
    }
}

void brz_free_wheel_sets(Physics *physics) {
    while (physics->wheel_sets.count > 0) {
        brz_destroy_wheel_set(physics, physics->wheel_sets.items[physics->wheel_sets.count - 1]);
    }
    ARRAY_FREE(physics->context, &physics->wheel_sets);
}
