/* Bullet's ray-cast vehicle, here called a car: from plain C, or a C++ host's own. The damage of
 * vehicle.h reaches the wheels of whichever car is on its chassis. */
#ifndef BRISANCE_BULLET_CAR_H
#define BRISANCE_BULLET_CAR_H

#include <brisance/base.h>

/* clang-format off */
typedef struct brz_bullet_car { uint64_t bits; } brz_bullet_car;
/* clang-format on */

typedef enum brz_drive { BRZ_DRIVE_ALL = 0, BRZ_DRIVE_FRONT = 1, BRZ_DRIVE_REAR = 2 } brz_drive;

/* Give a chassis or a vehicle. Numbers are 0 or more unless the comment says otherwise. */
typedef struct brz_bullet_car_def {
    brz_stamp stamp;
    brz_body chassis; /* a dynamic body, which gets its wheels from brz_bullet_car_add_wheel() */
    /* Gives the chassis, the axes and the wheels. They stand where the model has them, and those
     * ahead of the middle steer. */
    brz_vehicle vehicle;
    brz_vec3 up;      /* in the frame of `chassis` [0, 1, 0] */
    brz_vec3 forward; /* the same, at right angles to `up` [0, 0, 1] */
    brz_drive drive;  /* which of a vehicle's wheels are driven [ALL] */

    float suspension_length;   /* m from a wheel's mounting to its centre with no load [0.3] */
    float stiffness;           /* of one spring: N/m for each kg of chassis, more than 0 [35] */
    float compression_damping; /* N s/m for each kg of chassis [3] */
    float rebound_damping;     /* the same [3.5] */
    float grip;                /* a tyre's coefficient of friction [1.2] */
    float roll_influence;      /* the share of the roll in a bend that it feels, 0 to 1 [0.3] */

    float engine_force;       /* N at full throttle [7,000] */
    float brake_force;        /* N [14,000] */
    float rolling_resistance; /* N, on wheels that are not being driven [200] */
    float max_steering;       /* rad, 0 to 1.5 [0.55] */
    uint32_t reserved;
} brz_bullet_car_def;

BRZ_API void brz_bullet_car_def_init(brz_bullet_car_def *def, size_t size);
static inline brz_bullet_car_def brz_bullet_car_def_default(void) {
    brz_bullet_car_def def;
    brz_bullet_car_def_init(&def, sizeof def);
    return def;
}

/* The chassis never sleeps while it has a car. A car also ends with its chassis. */
BRZ_API brz_status brz_bullet_car_create(brz_world *world, const brz_bullet_car_def *def,
                                         brz_bullet_car *car);
/* Takes a host's btRaycastVehicle, whose chassis is in the world. The host goes on driving it, and
 * its ray caster is asked through ours. Destroy the car, or the world, before freeing either. */
BRZ_API brz_status brz_bullet_car_adopt(brz_world *world, void *raycast_vehicle,
                                        brz_bullet_car *car);
/* A host's vehicle is left as it was before any damage. */
BRZ_API brz_status brz_bullet_car_destroy(brz_world *world, brz_bullet_car car);

typedef struct brz_bullet_wheel_def {
    brz_stamp stamp;
    brz_vec3 mounting; /* the top of the suspension, m in the chassis's frame [0] */
    float radius;      /* m, more than 0 [0.3] */
    brz_bool steers;   /* [0] */
    brz_bool driven;   /* [1] */
} brz_bullet_wheel_def;

BRZ_API void brz_bullet_wheel_def_init(brz_bullet_wheel_def *def, size_t size);
static inline brz_bullet_wheel_def brz_bullet_wheel_def_default(void) {
    brz_bullet_wheel_def def;
    brz_bullet_wheel_def_init(&def, sizeof def);
    return def;
}

/* These two are not for a host's vehicle. The controls hold until they are set again: throttle from
 * -1 (reverse) to 1, steering from -1 (right) to 1 (left), and the brake, which cuts the throttle,
 * from 0 to 1. */
BRZ_API brz_status brz_bullet_car_add_wheel(brz_world *world, brz_bullet_car car,
                                            const brz_bullet_wheel_def *def);
BRZ_API brz_status brz_bullet_car_drive(brz_world *world, brz_bullet_car car, float throttle,
                                        float steering, float brake);

typedef struct brz_bullet_car_state {
    brz_body chassis;
    float speed; /* m/s, forward */
    uint32_t wheel_count;
} brz_bullet_car_state;

typedef struct brz_bullet_wheel_state {
    brz_pose pose; /* of its centre in the world: the chassis's axes, steered and rolled */
    brz_vec3 mounting;
    float radius;
    float grip;
    float suspension_length; /* m */
    float load;              /* N */
    brz_bool is_on_ground;
} brz_bullet_wheel_state;

BRZ_API brz_status brz_bullet_car_get_state_sized(brz_world *world, brz_bullet_car car,
                                                  brz_bullet_car_state *state, size_t size);
static inline brz_status brz_bullet_car_get_state(brz_world *world, brz_bullet_car car,
                                                  brz_bullet_car_state *state) {
    return brz_bullet_car_get_state_sized(world, car, state, sizeof *state);
}

BRZ_API brz_status brz_bullet_car_get_wheel_sized(brz_world *world, brz_bullet_car car,
                                                  uint32_t index, brz_bullet_wheel_state *state,
                                                  size_t size);
static inline brz_status brz_bullet_car_get_wheel(brz_world *world, brz_bullet_car car,
                                                  uint32_t index, brz_bullet_wheel_state *state) {
    return brz_bullet_car_get_wheel_sized(world, car, index, state, sizeof *state);
}

#endif
