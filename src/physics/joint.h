/* Joints that we make, and pairs of bodies that pass through each other. Every joint has six axes:
 * a hinge, a slider or a weld is one with some of them locked. */
#ifndef BRZ_PHYSICS_JOINT_H
#define BRZ_PHYSICS_JOINT_H

#include "base/array.h"
#include "physics/body.h"

/* Along x, y and z, then about them: how the second frame lies in the first, right-handed. */
enum { JOINT_AXES = 6, JOINT_FIRST_ANGLE = 3 };

/* Equal limits lock an axis, and low > high frees it. */
typedef struct JointLimits {
    double low[JOINT_AXES], high[JOINT_AXES];
    bool is_slack; /* it holds velocities only, since its owner corrects the poses */
} JointLimits;

typedef struct JointMotor {
    uint32_t axis;
    double speed; /* m/s or rad/s */
    double force; /* N or N m at most; 0 is off */
} JointMotor;

typedef struct JointSetup {
    Body *bodies[2]; /* a null first one is the world */
    Pose frames[2];  /* each in its body's frame */
    JointLimits limits;
} JointSetup;

typedef struct JointReading {
    double positions[JOINT_AXES];
    Vec3 force, torque; /* on the second body in the last substep, in the world */
} JointReading;

typedef struct JointBackend {
    /* Makes it outside the world. BRZ_ERROR_UNSUPPORTED if a body can take no joint. */
    brz_status (*create)(void *engine, const JointSetup *setup, void **joint);
    /* These two never touch the bodies. A joint is destroyed only outside the world. */
    void (*destroy)(void *engine, void *joint);
    void (*set_in_world)(void *engine, void *joint, bool in_world);
    void (*set_limits)(void *engine, void *joint, const JointLimits *limits);
    void (*set_frames)(void *engine, void *joint, const Pose frames[2]);
    void (*set_motor)(void *engine, void *joint, JointMotor motor);
    void (*read)(void *engine, void *joint, JointReading *reading);
    /* Also drops the pair's contacts. Never touches `other`. */
    void (*set_passing)(void *engine, Body *body, Body *other, bool passes);
    /* How far they overlap, m, whether they pass or not; 0 if they do not. */
    double (*overlap)(void *engine, Body *body, Body *other);
} JointBackend;

/* What a joint can bear; 0 for no limit. The moment is about the pivot. */
typedef struct JointStrength {
    float force, moment;          /* N and N m */
    Vec3 mean_force, mean_moment; /* on the second body, over the last moments */
} JointStrength;

/* It ends with either of its bodies, so keep its handle and not its address. */
typedef struct Joint {
    void *native;
    uint64_t handle;
    uint64_t id; /* counts up in the order of creation */
    Body *bodies[2];
    Pose frames[2]; /* these three as the engine has them */
    JointLimits limits;
    JointMotor motor;
    uint32_t kind;      /* its maker's to use */
    bool in_world;      /* as long as both bodies are */
    bool keeps_passing; /* the second body passes through the first while the joint lasts */
    bool stays_put;     /* it is not handed on when a body breaks: its maker sees to that */
    JointStrength strength;
} Joint;

typedef enum Passing { PASS_NEVER, PASS_ALWAYS, PASS_UNTIL_CLEAR } Passing;

typedef struct Pass {
    Body *body, *other;
    Passing passing;
} Pass;

/* Zeroed, it is empty. Both lists are in the order of creation. */
typedef struct Joints {
    ARRAY(Joint *) all;
    ARRAY(Pass) passes;
    uint64_t ids_taken;
} Joints;

extern const HandleKind brz_joint_kind;

/* The limits of a def, where angles from -pi to pi are free. `name` is the def's, for messages. */
brz_status brz_make_joint_limits(Context *context, const char *name, const brz_vec3 linear[2],
                                 const brz_vec3 angular[2], JointLimits *limits);

brz_status brz_create_joint(Physics *physics, const JointSetup *setup, bool collides,
                            Joint **joint);
/* These three wake its bodies. */
void brz_destroy_joint(Physics *physics, Joint *joint);
void brz_reshape_joint(Physics *physics, Joint *joint, const Pose frames[2],
                       const JointLimits *limits);
void brz_set_joint_motor(Physics *physics, Joint *joint, JointMotor motor);
JointReading brz_read_joint(Physics *physics, Joint *joint);

/* Finishes a joint's work on a body that is in the world. Unlike placing it, this wakes nothing.
 * Either of the two may be null. */
void brz_correct_body(Physics *physics, Body *body, const Pose *pose, const Velocity *velocity);

/* Wheel rays follow this too. Only a new pair can fail. */
brz_status brz_set_passing(Physics *physics, Body *body, Body *other, Passing passing);
/* Lets the pairs that waited to be clear, and are, collide again. */
void brz_end_clear_passes(Physics *physics);

/* For the rest of this floor. After a body enters the world, and before the engine removes one: */
void brz_joints_follow_body(Physics *physics, Body *body);
/* After brz_move_joints() re-pointed any joint: */
void brz_joint_changed_body(Physics *physics, void *native_joint, Body *from, Body *to,
                            Pose from_in_to);
/* Before a body's record goes, and first at the end: */
void brz_forget_joints(Physics *physics, Body *body);
void brz_free_joints(Physics *physics);

#endif
