#include "physics/joint.h"

#include "physics/physics.h"

#include <string.h>

/* m; bodies that only rest on each other overlap by less. */
#define CLEAR_DEPTH 0.005
/* m; a slide this long stands for one with no end. */
#define ENDLESS 1e6
/* rad; at a right angle about y, the other two angles cannot be told apart. */
#define STEEPEST_Y 1.5

const HandleKind brz_joint_kind = {"joint", NULL};

brz_status brz_make_joint_limits(Context *context, const char *name, const brz_vec3 linear[2],
                                 const brz_vec3 angular[2], JointLimits *limits) {
    *limits = (JointLimits){0};
    for (int axis = 0; axis < JOINT_AXES; axis++) {
        bool is_angle = axis >= JOINT_FIRST_ANGLE;
        const char *field = is_angle ? "angular" : "linear";
        char letter = "xyz"[axis % 3];
        double low = v3_at(v3_widen((is_angle ? angular : linear)[0]), axis % 3);
        double high = v3_at(v3_widen((is_angle ? angular : linear)[1]), axis % 3);
        if (low > high) {
            return FAIL(context, BRZ_ERROR_ARGUMENT, "%s.%s_low.%c (%g) is over %s_high.%c (%g)",
                        name, field, letter, low, field, letter, high);
        }
        double whole = is_angle ? 3.14 : ENDLESS;
        bool is_free = low <= -whole && high >= whole;
        double widest = letter == 'y' ? STEEPEST_Y : (double)(float)PI;
        if (is_angle && !is_free && larger(-low, high) > widest) {
            return FAIL(context, BRZ_ERROR_ARGUMENT,
                        "%s.angular_low.%c and angular_high.%c are %g and %g: they must lie within "
                        "%.3g of 0, or run from -pi to pi",
                        name, letter, letter, low, high, widest);
        }
        limits->low[axis] = is_free ? 1 : low;
        limits->high[axis] = is_free ? -1 : high;
    }
    return BRZ_OK;
}

static brz_status require_backend(Physics *physics) {
    if (!physics->backend->joints) {
        return FAIL(physics->context, BRZ_ERROR_UNSUPPORTED, "the physics engine has no joints");
    }
    return BRZ_OK;
}

static bool is_present(Physics *physics, Body *body) {
    return !body || (!body->is_leaving && !body->is_gone && brz_body_is_reachable(physics, body) &&
                     brz_read_body(physics, body).in_world);
}

static void set_in_world(Physics *physics, Joint *joint, bool in_world) {
    if (joint->in_world != in_world) {
        joint->in_world = in_world;
        physics->backend->joints->set_in_world(physics->engine, joint->native, in_world);
    }
}

static void follow_bodies(Physics *physics, Joint *joint) {
    set_in_world(physics, joint,
                 is_present(physics, joint->bodies[0]) && is_present(physics, joint->bodies[1]));
}

static void wake_bodies(Physics *physics, const Joint *joint) {
    for (int side = 0; side < 2; side++) {
        if (joint->bodies[side] && is_present(physics, joint->bodies[side])) {
            brz_set_body_awake(physics, joint->bodies[side], true);
        }
    }
}

/* A host's body that is out of the world may have been freed. */
static bool may_touch(Physics *physics, Body *body) {
    return body->is_made || (!body->is_held_out && brz_body_is_reachable(physics, body));
}

static void end_pass(Physics *physics, uint32_t index) {
    Joints *joints = &physics->joints;
    Pass pass = joints->passes.items[index];
    memmove(&joints->passes.items[index], &joints->passes.items[index + 1],
            (--joints->passes.count - index) * sizeof pass);
    if (may_touch(physics, pass.body)) {
        physics->backend->joints->set_passing(physics->engine, pass.body, pass.other, false);
    }
    pass.body->joint_count--;
    pass.other->joint_count--;
}

brz_status brz_set_passing(Physics *physics, Body *body, Body *other, Passing passing) {
    Joints *joints = &physics->joints;
    bool may_exist = body->joint_count > 0 && other->joint_count > 0;
    for (uint32_t i = joints->passes.count; may_exist && i-- > 0;) {
        Pass *pass = &joints->passes.items[i];
        if ((pass->body == body && pass->other == other) ||
            (pass->body == other && pass->other == body)) {
            pass->passing = passing;
            if (passing == PASS_NEVER) {
                end_pass(physics, i);
            }
            return BRZ_OK;
        }
    }
    if (passing == PASS_NEVER || !may_touch(physics, body)) {
        return BRZ_OK;
    }
    TRY(require_backend(physics));
    if (!ARRAY_PUSH(physics->context, &joints->passes, (Pass){body, other, passing})) {
        return BRZ_ERROR_MEMORY;
    }
    body->joint_count++;
    other->joint_count++;
    physics->backend->joints->set_passing(physics->engine, body, other, true);
    return BRZ_OK;
}

static bool is_clear(Physics *physics, Pass pass) {
    if (!is_present(physics, pass.body) || !is_present(physics, pass.other) ||
        !box_overlaps(brz_body_bounds(physics, pass.body), brz_body_bounds(physics, pass.other))) {
        return true;
    }
    return physics->backend->joints->overlap(physics->engine, pass.body, pass.other) < CLEAR_DEPTH;
}

void brz_end_clear_passes(Physics *physics) {
    for (uint32_t i = physics->joints.passes.count; i-- > 0;) {
        Pass pass = physics->joints.passes.items[i];
        if (pass.passing == PASS_UNTIL_CLEAR && is_clear(physics, pass)) {
            end_pass(physics, i);
        }
    }
}

static brz_status fill_joint(Physics *physics, const JointSetup *setup, Joint *joint) {
    TRY(brz_handle_add(physics->context, &brz_joint_kind, joint, &joint->handle));
    TRY(physics->backend->joints->create(physics->engine, setup, &joint->native));
    return joint->keeps_passing
               ? brz_set_passing(physics, setup->bodies[1], setup->bodies[0], PASS_ALWAYS)
               : BRZ_OK;
}

/* A later joint may get its address. */
static void forget_moves(Physics *physics, const void *native) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < physics->moved_joints.count; i++) {
        if (physics->moved_joints.items[i].joint.joint != native) {
            physics->moved_joints.items[kept++] = physics->moved_joints.items[i];
        }
    }
    physics->moved_joints.count = kept;
}

static void free_joint(Physics *physics, Joint *joint) {
    if (joint->native) {
        forget_moves(physics, joint->native);
        set_in_world(physics, joint, false);
        physics->backend->joints->destroy(physics->engine, joint->native);
    }
    brz_handle_remove(physics->context, joint->handle);
    brz_free(physics->context, joint);
}

brz_status brz_create_joint(Physics *physics, const JointSetup *setup, bool collides,
                            Joint **joint) {
    TRY(require_backend(physics));
    if (!ARRAY_RESERVE(physics->context, &physics->joints.all, 1)) {
        return BRZ_ERROR_MEMORY;
    }
    Joint *made = NEW(physics->context, Joint);
    if (!made) {
        return BRZ_ERROR_MEMORY;
    }
    made->keeps_passing = !collides && setup->bodies[0];
    brz_status status = fill_joint(physics, setup, made);
    if (status != BRZ_OK) {
        free_joint(physics, made);
        return status;
    }
    for (int side = 0; side < 2; side++) {
        made->bodies[side] = setup->bodies[side];
        made->frames[side] = setup->frames[side];
        if (made->bodies[side]) {
            made->bodies[side]->joint_count++;
        }
    }
    made->id = ++physics->joints.ids_taken;
    made->limits = setup->limits;
    ARRAY_APPEND(&physics->joints.all, made);
    follow_bodies(physics, made);
    wake_bodies(physics, made);
    *joint = made;
    return BRZ_OK;
}

static bool holds_body(const Joint *joint, const Body *body) {
    return joint->bodies[0] == body || joint->bodies[1] == body;
}

/* The pair collides again, unless another joint keeps it passing. */
static void stop_passing(Physics *physics, Joint *joint) {
    bool is_last = joint->keeps_passing;
    joint->keeps_passing = false;
    for (uint32_t i = 0; is_last && i < physics->joints.all.count; i++) {
        const Joint *other = physics->joints.all.items[i];
        is_last = !(other->keeps_passing && holds_body(other, joint->bodies[0]) &&
                    holds_body(other, joint->bodies[1]));
    }
    if (is_last) {
        (void)brz_set_passing(physics, joint->bodies[1], joint->bodies[0], PASS_NEVER);
    }
}

void brz_destroy_joint(Physics *physics, Joint *joint) {
    Joints *joints = &physics->joints;
    uint32_t index = joints->all.count - 1;
    while (joints->all.items[index] != joint) {
        index--;
    }
    memmove(&joints->all.items[index], &joints->all.items[index + 1],
            (--joints->all.count - index) * sizeof joint);
    stop_passing(physics, joint);
    wake_bodies(physics, joint);
    for (int side = 0; side < 2; side++) {
        if (joint->bodies[side]) {
            joint->bodies[side]->joint_count--;
        }
    }
    free_joint(physics, joint);
}

void brz_reshape_joint(Physics *physics, Joint *joint, const Pose frames[2],
                       const JointLimits *limits) {
    joint->frames[0] = frames[0];
    joint->frames[1] = frames[1];
    joint->limits = *limits;
    physics->backend->joints->set_frames(physics->engine, joint->native, frames);
    physics->backend->joints->set_limits(physics->engine, joint->native, limits);
    wake_bodies(physics, joint);
}

void brz_set_joint_motor(Physics *physics, Joint *joint, JointMotor motor) {
    joint->motor = motor;
    physics->backend->joints->set_motor(physics->engine, joint->native, motor);
    wake_bodies(physics, joint);
}

JointReading brz_read_joint(Physics *physics, Joint *joint) {
    JointReading reading = {0};
    follow_bodies(physics, joint);
    if (joint->in_world) {
        physics->backend->joints->read(physics->engine, joint->native, &reading);
    }
    return reading;
}

void brz_correct_body(Physics *physics, Body *body, const Pose *pose, const Velocity *velocity) {
    if (pose) {
        physics->backend->place(physics->engine, body, *pose);
    }
    if (velocity) {
        physics->backend->set_velocity(physics->engine, body, *velocity);
    }
}

void brz_joints_follow_body(Physics *physics, Body *body) {
    for (uint32_t i = 0; body->joint_count > 0 && i < physics->joints.all.count; i++) {
        if (holds_body(physics->joints.all.items[i], body)) {
            follow_bodies(physics, physics->joints.all.items[i]);
        }
    }
}

void brz_joint_changed_body(Physics *physics, void *native_joint, Body *from, Body *to,
                            Pose from_in_to) {
    for (uint32_t i = 0; from->joint_count > 0 && i < physics->joints.all.count; i++) {
        Joint *joint = physics->joints.all.items[i];
        if (joint->native == native_joint && holds_body(joint, from)) {
            bool kept_passing = joint->keeps_passing;
            stop_passing(physics, joint);
            int side = joint->bodies[1] == from;
            joint->bodies[side] = to;
            joint->frames[side] = pose_mul(from_in_to, joint->frames[side]);
            from->joint_count--;
            to->joint_count++;
            joint->keeps_passing =
                kept_passing &&
                brz_set_passing(physics, joint->bodies[1], joint->bodies[0], PASS_ALWAYS) == BRZ_OK;
            follow_bodies(physics, joint);
        }
    }
}

void brz_forget_joints(Physics *physics, Body *body) {
    Joints *joints = &physics->joints;
    for (uint32_t i = joints->all.count; body->joint_count > 0 && i-- > 0;) {
        if (holds_body(joints->all.items[i], body)) {
            brz_destroy_joint(physics, joints->all.items[i]);
        }
    }
    for (uint32_t i = joints->passes.count; body->joint_count > 0 && i-- > 0;) {
        if (joints->passes.items[i].body == body || joints->passes.items[i].other == body) {
            end_pass(physics, i);
        }
    }
}

void brz_free_joints(Physics *physics) {
    Joints *joints = &physics->joints;
    while (joints->all.count > 0) {
        brz_destroy_joint(physics, joints->all.items[joints->all.count - 1]);
    }
    while (joints->passes.count > 0) {
        end_pass(physics, joints->passes.count - 1);
    }
    ARRAY_FREE(physics->context, &joints->all);
    ARRAY_FREE(physics->context, &joints->passes);
}
