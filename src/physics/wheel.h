/* The wheels of a ray-cast vehicle: one that we made, or a host's. A chassis has one set at most.
 * Its rays miss the chassis, and whatever passes through the chassis. */
#ifndef BRZ_PHYSICS_WHEEL_H
#define BRZ_PHYSICS_WHEEL_H

#include "base/array.h"
#include "physics/body.h"

/* What damage may change. In the chassis's frame. */
typedef struct WheelMount {
    Vec3 point; /* the top of the suspension */
    Vec3 down;  /* of unit length, as is the next */
    Vec3 axle;  /* to the right: forward x up */
    double radius, grip;
    bool is_off; /* it finds no ground, so it neither carries, steers nor drives */
} WheelMount;

/* Stiffness and damping are for each kg of the chassis, as in Bullet. */
typedef struct Suspension {
    double rest_length, stiffness, compression_damping, rebound_damping;
    double roll_influence;
} Suspension;

typedef struct WheelReading {
    WheelMount mount;
    double length;    /* m from the mount's point to the wheel's centre */
    double steering;  /* rad, to the left */
    double roll;      /* rad that it has rolled forward in all, */
    double last_roll; /* and in its last substep */
    double load;      /* N */
    bool is_on_ground;
    brz_body ground;    /* null unless we have a record of it */
    Vec3 point, normal; /* on the ground, in the world */
} WheelReading;

typedef struct WheelControl {
    double drive, brake; /* N; the brake holds only without drive */
    double steering;
} WheelControl;

typedef struct WheelBackend {
    /* BRZ_ERROR_UNSUPPORTED if the body can be no chassis. */
    brz_status (*create)(void *engine, Body *chassis, Vec3 up, Vec3 forward, void **set);
    /* Has a set that we made take part in the step, from now on. */
    void (*start)(void *engine, void *set);
    /* The engine's object for the chassis of a host's vehicle, and a set for that vehicle. */
    void *(*chassis_of)(void *engine, void *vehicle);
    brz_status (*adopt)(void *engine, void *vehicle, void **set);
    /* Without `may_touch`, the chassis is left alone. */
    void (*destroy)(void *engine, void *set, bool may_touch);
    /* These two are for a set that we made. */
    void (*add_wheel)(void *engine, void *set, const WheelMount *mount,
                      const Suspension *suspension);
    void (*control)(void *engine, void *set, uint32_t wheel, WheelControl control);
    uint32_t (*count)(void *engine, void *set);
    void (*read)(void *engine, void *set, uint32_t wheel, WheelReading *reading);
    void (*set_mount)(void *engine, void *set, uint32_t wheel, const WheelMount *mount);
    /* Makes `read` give this, but for the ground, until the next substep. */
    void (*write)(void *engine, void *set, uint32_t wheel, const WheelReading *reading);
} WheelBackend;

typedef struct WheelDuty {
    bool steers, is_driven;
} WheelDuty;

/* How a set that we made is sprung and driven. */
typedef struct Drivetrain {
    Vec3 up, forward;
    Suspension suspension;
    double grip;
    double engine_force, brake_force, rolling_resistance; /* N, for all wheels together */
    double max_steering;
} Drivetrain;

/* It ends with its chassis, so keep its handle and not its address. */
typedef struct WheelSet {
    void *native;
    uint64_t handle;
    Body *chassis;
    bool is_hosts;
    Drivetrain drivetrain;
    ARRAY(WheelDuty) duties;
    double throttle, steering, brake;
} WheelSet;

/* Zeroed, it is empty. */
typedef ARRAY(WheelSet *) WheelSets;

extern const HandleKind brz_wheel_set_kind;

brz_status brz_create_wheel_set(Physics *physics, Body *chassis, const Drivetrain *drivetrain,
                                WheelSet **set);
brz_status brz_adopt_wheel_set(Physics *physics, void *vehicle, WheelSet **set);
void brz_destroy_wheel_set(Physics *physics, WheelSet *set);
/* Null if the body has none. */
WheelSet *brz_find_wheel_set(const Physics *physics, const Body *chassis);

brz_status brz_add_ray_wheel(Physics *physics, WheelSet *set, Vec3 point, double radius,
                             WheelDuty duty);
/* Throttle and steering run from -1 to 1, and the brake from 0 to 1. */
void brz_drive_wheels(Physics *physics, WheelSet *set, double throttle, double steering,
                      double brake);

uint32_t brz_count_ray_wheels(Physics *physics, const WheelSet *set);
WheelReading brz_read_ray_wheel(Physics *physics, const WheelSet *set, uint32_t wheel);
void brz_mount_ray_wheel(Physics *physics, const WheelSet *set, uint32_t wheel,
                         const WheelMount *mount);
/* In the chassis's frame: at the wheel's centre, and turned as it is steered and has rolled. */
Pose brz_pose_of_ray_wheel(const WheelReading *reading);

/* The turn by `angle`, right-handed, about an axis of unit length. */
Quat brz_quat_about(Vec3 axis, double angle);

/* Tells the role of what each wheel stands on of its load. Once in each substep. */
void brz_press_wheels(Physics *physics, double time_step);

/* For the rest of this floor: before a body's record goes, and first at the end. */
void brz_forget_wheels(Physics *physics, Body *body);
void brz_free_wheel_sets(Physics *physics);

#endif
