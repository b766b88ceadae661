#include "base/def.h"
#include "physics/query.h"
#include "world/vehicle_api.h"

#include <brisance/bullet_car.h>

static const brz_bullet_car_def car_defaults = {
    .up = {0, 1, 0},
    .forward = {0, 0, 1},
    .suspension_length = 0.3F,
    .stiffness = 35,
    .compression_damping = 3,
    .rebound_damping = 3.5F,
    .grip = 1.2F,
    .roll_influence = 0.3F,
    .engine_force = 7000,
    .brake_force = 14000,
    .rolling_resistance = 200,
    .max_steering = 0.55F,
};
static const DefField car_fields[] = {
    FIELD_ANY(brz_bullet_car_def, up, VEC3),
    FIELD_ANY(brz_bullet_car_def, forward, VEC3),
    FIELD(brz_bullet_car_def, drive, UINT, 0, BRZ_DRIVE_REAR),
    FIELD(brz_bullet_car_def, suspension_length, FLOAT, 0, HUGE_VALUE),
    FIELD(brz_bullet_car_def, stiffness, FLOAT, TINY, HUGE_VALUE),
    FIELD(brz_bullet_car_def, compression_damping, FLOAT, 0, HUGE_VALUE),
    FIELD(brz_bullet_car_def, rebound_damping, FLOAT, 0, HUGE_VALUE),
    FIELD(brz_bullet_car_def, grip, FLOAT, 0, HUGE_VALUE),
    FIELD(brz_bullet_car_def, roll_influence, FLOAT, 0, 1),
    FIELD(brz_bullet_car_def, engine_force, FLOAT, 0, HUGE_VALUE),
    FIELD(brz_bullet_car_def, brake_force, FLOAT, 0, HUGE_VALUE),
    FIELD(brz_bullet_car_def, rolling_resistance, FLOAT, 0, HUGE_VALUE),
    FIELD(brz_bullet_car_def, max_steering, FLOAT, 0, 1.5),
};
static const DefType car_type = DEF_TYPE(brz_bullet_car_def, car_defaults, car_fields);

static const brz_bullet_wheel_def wheel_defaults = {.radius = 0.3F, .driven = 1};
static const DefField wheel_fields[] = {
    FIELD_ANY(brz_bullet_wheel_def, mounting, VEC3),
    FIELD(brz_bullet_wheel_def, radius, FLOAT, TINY, HUGE_VALUE),
    FIELD_ANY(brz_bullet_wheel_def, steers, BOOL),
    FIELD_ANY(brz_bullet_wheel_def, driven, BOOL),
};
static const DefType wheel_type = DEF_TYPE(brz_bullet_wheel_def, wheel_defaults, wheel_fields);

void brz_bullet_car_def_init(brz_bullet_car_def *def, size_t size) {
    brz_def_fill(&car_type, def, size);
}

void brz_bullet_wheel_def_init(brz_bullet_wheel_def *def, size_t size) {
    brz_def_fill(&wheel_type, def, size);
}

static brz_status read_drivetrain(Context *context, const brz_bullet_car_def *def,
                                  Drivetrain *drivetrain) {
    if (!def->chassis.bits == !def->vehicle.bits) {
        return FAIL(context, BRZ_ERROR_ARGUMENT,
                    "brz_bullet_car_def needs a chassis or a vehicle, and not both");
    }
    TRY(brz_check_direction(context, "brz_bullet_car_def.up", v3_widen(def->up)));
    TRY(brz_check_direction(context, "brz_bullet_car_def.forward", v3_widen(def->forward)));
    *drivetrain = (Drivetrain){.up = v3_normalize(v3_widen(def->up)),
                               .forward = v3_normalize(v3_widen(def->forward)),
                               .suspension = {def->suspension_length, def->stiffness,
                                              def->compression_damping, def->rebound_damping,
                                              def->roll_influence},
                               .grip = def->grip,
                               .engine_force = def->engine_force,
                               .brake_force = def->brake_force,
                               .rolling_resistance = def->rolling_resistance,
                               .max_steering = def->max_steering};
    if (fabs(v3_dot(drivetrain->up, drivetrain->forward)) > 1e-3) {
        return FAIL(context, BRZ_ERROR_ARGUMENT,
                    "brz_bullet_car_def.forward is not at right angles to up");
    }
    return BRZ_OK;
}

/* The vehicle that is on a car's chassis, or null. */
static Vehicle *vehicle_of_car(const WheelSet *set) {
    Vehicle *vehicle = brz_vehicle_of_body(set->chassis);
    return vehicle && vehicle->handle && vehicle->chassis == set->chassis ? vehicle : NULL;
}

/* Should memory run out, the next substep tries again. */
static void pair_new_wheels(const WheelSet *set) {
    Vehicle *vehicle = vehicle_of_car(set);
    if (vehicle) {
        (void)brz_update_wheels(vehicle);
    }
}

/* Mounts each so high that the springs, under the vehicle's weight, leave it where it is. */
static brz_status add_wheels_of(Vehicle *vehicle, WheelSet *set, brz_drive drive) {
    Physics *physics = vehicle_physics(vehicle);
    const Suspension *suspension = &set->drivetrain.suspension;
    double count = vehicle->wheels.count;
    double weight = v3_length(brz_gravity(physics)) * brz_mass_of_vehicle(vehicle) /
                    brz_read_body(physics, vehicle->chassis).mass;
    double length = larger(suspension->rest_length - weight / (count * suspension->stiffness), 0);
    double middle = 0;
    for (uint32_t i = 0; i < vehicle->wheels.count; i++) {
        middle += v3_dot(vehicle->wheels.items[i]->centre, vehicle->forward) / count;
    }
    for (uint32_t i = 0; i < vehicle->wheels.count; i++) {
        const Wheel *wheel = vehicle->wheels.items[i];
        bool is_front = v3_dot(wheel->centre, vehicle->forward) > middle + wheel->radius / 2;
        WheelDuty duty = {is_front,
                          drive == BRZ_DRIVE_ALL || is_front == (drive == BRZ_DRIVE_FRONT)};
        TRY(brz_add_ray_wheel(physics, set, v3_add_scaled(wheel->centre, vehicle->up, length),
                              wheel->radius, duty));
    }
    pair_new_wheels(set);
    return BRZ_OK;
}

static brz_status create_for_vehicle(brz_world *world, const brz_bullet_car_def *def,
                                     Drivetrain drivetrain, WheelSet **set) {
    Vehicle *vehicle = NULL;
    TRY(brz_open_vehicle(world, def->vehicle, &vehicle));
    TRY(brz_require_chassis(vehicle));
    if (vehicle->wheels.count == 0) {
        return FAIL(&world->context, BRZ_ERROR_STATE,
                    "the vehicle has no wheels: name nodes of its model \"wheel\", or add some");
    }
    drivetrain.up = vehicle->up;
    drivetrain.forward = vehicle->forward;
    TRY(brz_create_wheel_set(world->physics, vehicle->chassis, &drivetrain, set));
    brz_status status = add_wheels_of(vehicle, *set, def->drive);
    if (status != BRZ_OK) {
        brz_destroy_wheel_set(world->physics, *set);
    }
    return status;
}

static brz_status create_for_chassis(brz_world *world, const brz_bullet_car_def *def,
                                     Drivetrain drivetrain, WheelSet **set) {
    Body *chassis = brz_resolve_body(world->physics, def->chassis, "brz_bullet_car_def.chassis");
    if (!chassis) {
        return BRZ_ERROR_HANDLE;
    }
    BodyState state = brz_read_body(world->physics, chassis);
    if (!state.in_world || state.motion != MOTION_DYNAMIC) {
        return FAIL(&world->context, BRZ_ERROR_STATE,
                    "brz_bullet_car_def.chassis must be a dynamic body that is in the world");
    }
    return brz_create_wheel_set(world->physics, chassis, &drivetrain, set);
}

brz_status brz_bullet_car_create(brz_world *world, const brz_bullet_car_def *def,
                                 brz_bullet_car *car) {
    REQUIRE_PHYSICS(world);
    REQUIRE(&world->context, car);
    brz_bullet_car_def read;
    Drivetrain drivetrain;
    WheelSet *set = NULL;
    TRY(brz_def_read(&world->context, &car_type, def, &read));
    TRY(read_drivetrain(&world->context, &read, &drivetrain));
    TRY((read.vehicle.bits ? create_for_vehicle : create_for_chassis)(world, &read, drivetrain,
                                                                      &set));
    car->bits = set->handle;
    return BRZ_OK;
}

brz_status brz_bullet_car_adopt(brz_world *world, void *raycast_vehicle, brz_bullet_car *car) {
    REQUIRE_PHYSICS(world);
    REQUIRE(&world->context, raycast_vehicle);
    REQUIRE(&world->context, car);
    WheelSet *set = NULL;
    TRY(brz_adopt_wheel_set(world->physics, raycast_vehicle, &set));
    pair_new_wheels(set);
    car->bits = set->handle;
    return BRZ_OK;
}

static brz_status open_car(brz_world *world, brz_bullet_car handle, WheelSet **set) {
    REQUIRE_PHYSICS(world);
    *set = brz_handle_resolve(&world->context, &brz_wheel_set_kind, handle.bits, "car");
    return *set ? BRZ_OK : BRZ_ERROR_HANDLE;
}

static brz_status open_own_car(brz_world *world, brz_bullet_car handle, WheelSet **set) {
    TRY(open_car(world, handle, set));
    if ((*set)->is_hosts) {
        return FAIL(&world->context, BRZ_ERROR_STATE,
                    "the car is a host's: use its btRaycastVehicle for that");
    }
    return BRZ_OK;
}

brz_status brz_bullet_car_destroy(brz_world *world, brz_bullet_car car) {
    WheelSet *set = NULL;
    TRY(open_car(world, car, &set));
    Vehicle *vehicle = vehicle_of_car(set);
    if (vehicle) {
        brz_unpair_wheels(vehicle);
    }
    brz_destroy_wheel_set(world->physics, set);
    return BRZ_OK;
}

brz_status brz_bullet_car_add_wheel(brz_world *world, brz_bullet_car car,
                                    const brz_bullet_wheel_def *def) {
    WheelSet *set = NULL;
    TRY(open_own_car(world, car, &set));
    brz_bullet_wheel_def read;
    TRY(brz_def_read(&world->context, &wheel_type, def, &read));
    TRY(brz_add_ray_wheel(world->physics, set, v3_widen(read.mounting), read.radius,
                          (WheelDuty){read.steers, read.driven}));
    pair_new_wheels(set);
    return BRZ_OK;
}

brz_status brz_bullet_car_drive(brz_world *world, brz_bullet_car car, float throttle,
                                float steering, float brake) {
    WheelSet *set = NULL;
    TRY(open_own_car(world, car, &set));
    TRY(brz_check_range(&world->context, "throttle", throttle, -1, 1));
    TRY(brz_check_range(&world->context, "steering", steering, -1, 1));
    TRY(brz_check_range(&world->context, "brake", brake, 0, 1));
    brz_drive_wheels(world->physics, set, throttle, steering, brake);
    return BRZ_OK;
}

brz_status brz_bullet_car_get_state_sized(brz_world *world, brz_bullet_car car,
                                          brz_bullet_car_state *state, size_t size) {
    WheelSet *set = NULL;
    TRY(open_car(world, car, &set));
    REQUIRE(&world->context, state);
    brz_bullet_car_state result = {.chassis = {set->chassis->handle},
                                   .wheel_count = brz_count_ray_wheels(world->physics, set)};
    Vec3 forward = set->drivetrain.forward;
    if (set->is_hosts && result.wheel_count > 0) {
        WheelMount mount = brz_read_ray_wheel(world->physics, set, 0).mount;
        forward = v3_normalize(v3_cross(mount.axle, mount.down));
    }
    BodyState chassis = brz_read_body(world->physics, set->chassis);
    result.speed =
        (float)v3_dot(chassis.velocity.linear, quat_rotate(chassis.pose.rotation, forward));
    brz_copy_result(state, size, &result, sizeof result);
    return BRZ_OK;
}

brz_status brz_bullet_car_get_wheel_sized(brz_world *world, brz_bullet_car car, uint32_t index,
                                          brz_bullet_wheel_state *state, size_t size) {
    WheelSet *set = NULL;
    TRY(open_car(world, car, &set));
    REQUIRE(&world->context, state);
    TRY(brz_check_index(&world->context, "index", index,
                        brz_count_ray_wheels(world->physics, set)));
    WheelReading reading = brz_read_ray_wheel(world->physics, set, index);
    Pose chassis = brz_read_body_pose(world->physics, set->chassis);
    brz_bullet_wheel_state result = {
        .pose = pose_narrow(pose_mul(chassis, brz_pose_of_ray_wheel(&reading))),
        .mounting = v3_narrow(reading.mount.point),
        .radius = (float)reading.mount.radius,
        .grip = (float)reading.mount.grip,
        .suspension_length = (float)reading.length,
        .load = (float)reading.load,
        .is_on_ground = reading.is_on_ground};
    brz_copy_result(state, size, &result, sizeof result);
    return BRZ_OK;
}
