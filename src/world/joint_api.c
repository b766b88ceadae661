#include "base/def.h"
#include "physics/joint.h"
#include "world/world.h"

#include <brisance/bullet_joint.h>

#define NO_LIMIT 1e9F

static const brz_bullet_joint_def joint_defaults = {
    .pose = {.rotation = {0, 0, 0, 1}}, .low = -NO_LIMIT, .high = NO_LIMIT};
static const DefField joint_fields[] = {
    FIELD_ANY(brz_bullet_joint_def, pose, POSE),
    FIELD(brz_bullet_joint_def, kind, UINT, 0, BRZ_JOINT_SIX_AXIS),
    FIELD_ANY(brz_bullet_joint_def, collide, BOOL),
    FIELD_ANY(brz_bullet_joint_def, low, FLOAT),
    FIELD_ANY(brz_bullet_joint_def, high, FLOAT),
    FIELD_ANY(brz_bullet_joint_def, linear_low, VEC3),
    FIELD_ANY(brz_bullet_joint_def, linear_high, VEC3),
    FIELD_ANY(brz_bullet_joint_def, angular_low, VEC3),
    FIELD_ANY(brz_bullet_joint_def, angular_high, VEC3),
    FIELD(brz_bullet_joint_def, break_force, FLOAT, 0, HUGE_VALUE),
    FIELD(brz_bullet_joint_def, break_torque, FLOAT, 0, HUGE_VALUE),
};
static const DefType joint_type = DEF_TYPE(brz_bullet_joint_def, joint_defaults, joint_fields);

void brz_bullet_joint_def_init(brz_bullet_joint_def *def, size_t size) {
    brz_def_fill(&joint_type, def, size);
}

static bool has_one_axis(uint32_t kind) {
    return kind == BRZ_JOINT_HINGE || kind == BRZ_JOINT_SLIDER;
}

static brz_status check_kind(Context *context, const brz_bullet_joint_def *def) {
    bool has_range = def->low != -NO_LIMIT || def->high != NO_LIMIT;
    if (has_range && !has_one_axis(def->kind)) {
        return FAIL(context, BRZ_ERROR_ARGUMENT,
                    "brz_bullet_joint_def.low and high are for a hinge or a slider");
    }
    if (def->low > def->high) {
        return FAIL(context, BRZ_ERROR_ARGUMENT, "brz_bullet_joint_def.low (%g) is over high (%g)",
                    (double)def->low, (double)def->high);
    }
    if (has_range && def->kind == BRZ_JOINT_HINGE) {
        TRY(brz_check_range(context, "brz_bullet_joint_def.low", def->low, -(float)PI, (float)PI));
        TRY(brz_check_range(context, "brz_bullet_joint_def.high", def->high, -(float)PI,
                            (float)PI));
    }
    double six = v3_length(v3_widen(def->linear_low)) + v3_length(v3_widen(def->linear_high)) +
                 v3_length(v3_widen(def->angular_low)) + v3_length(v3_widen(def->angular_high));
    if (six > 0 && def->kind != BRZ_JOINT_SIX_AXIS) {
        return FAIL(context, BRZ_ERROR_ARGUMENT,
                    "the linear and angular limits of a brz_bullet_joint_def are for "
                    "BRZ_JOINT_SIX_AXIS");
    }
    return BRZ_OK;
}

static brz_status read_limits(Context *context, const brz_bullet_joint_def *def,
                              JointLimits *limits) {
    TRY(check_kind(context, def));
    brz_vec3 linear[2] = {def->linear_low, def->linear_high};
    brz_vec3 angular[2] = {def->angular_low, def->angular_high};
    if (def->kind == BRZ_JOINT_POINT) {
        angular[0] = (brz_vec3){-NO_LIMIT, -NO_LIMIT, -NO_LIMIT};
        angular[1] = (brz_vec3){NO_LIMIT, NO_LIMIT, NO_LIMIT};
    } else if (has_one_axis(def->kind)) {
        brz_vec3 *range = def->kind == BRZ_JOINT_HINGE ? angular : linear;
        range[0].x = def->low;
        range[1].x = def->high;
    }
    return brz_make_joint_limits(context, joint_type.name, linear, angular, limits);
}

static brz_status read_end(brz_world *world, brz_body handle, const char *argument, Pose pose,
                           JointSetup *setup, int side) {
    Body *body = brz_resolve_body(world->physics, handle, argument);
    if (!body) {
        return BRZ_ERROR_HANDLE;
    }
    if (!brz_body_is_reachable(world->physics, body) ||
        !brz_read_body(world->physics, body).in_world) {
        return FAIL(&world->context, BRZ_ERROR_STATE, "%s is not in the world", argument);
    }
    setup->bodies[side] = body;
    setup->frames[side] = pose_mul(pose_inverse(brz_read_body_pose(world->physics, body)), pose);
    return BRZ_OK;
}

brz_status brz_bullet_joint_create(brz_world *world, const brz_bullet_joint_def *def,
                                   brz_bullet_joint *joint) {
    REQUIRE_PHYSICS(world);
    Context *context = &world->context;
    REQUIRE(context, joint);
    brz_bullet_joint_def read;
    TRY(brz_def_read(context, &joint_type, def, &read));
    Pose pose = pose_widen(read.pose);
    JointSetup setup = {.frames = {pose, pose}};
    TRY(read_limits(context, &read, &setup.limits));
    TRY(read_end(world, read.body, "brz_bullet_joint_def.body", pose, &setup, 1));
    if (read.other.bits) {
        TRY(read_end(world, read.other, "brz_bullet_joint_def.other", pose, &setup, 0));
    }
    if (setup.bodies[0] == setup.bodies[1]) {
        return FAIL(context, BRZ_ERROR_ARGUMENT,
                    "brz_bullet_joint_def.body and other are the same");
    }
    Joint *made = NULL;
    TRY(brz_create_joint(world->physics, &setup, read.collide, &made));
    made->kind = read.kind;
    made->strength = (JointStrength){.force = read.break_force, .moment = read.break_torque};
    joint->bits = made->handle;
    return BRZ_OK;
}

static brz_status open_joint(brz_world *world, brz_bullet_joint handle, Joint **joint) {
    REQUIRE_PHYSICS(world);
    *joint = brz_handle_resolve(&world->context, &brz_joint_kind, handle.bits, "joint");
    return *joint ? BRZ_OK : BRZ_ERROR_HANDLE;
}

brz_status brz_bullet_joint_destroy(brz_world *world, brz_bullet_joint joint) {
    Joint *found = NULL;
    TRY(open_joint(world, joint, &found));
    brz_destroy_joint(world->physics, found);
    return BRZ_OK;
}

brz_status brz_bullet_joint_set_motor(brz_world *world, brz_bullet_joint joint, float speed,
                                      float force) {
    Joint *found = NULL;
    TRY(open_joint(world, joint, &found));
    TRY(brz_check_range(&world->context, "speed", speed, -HUGE_VALUE, HUGE_VALUE));
    TRY(brz_check_range(&world->context, "force", force, 0, HUGE_VALUE));
    if (!has_one_axis(found->kind)) {
        return FAIL(&world->context, BRZ_ERROR_STATE, "only a hinge or a slider has a motor");
    }
    JointMotor motor = {found->kind == BRZ_JOINT_HINGE ? JOINT_FIRST_ANGLE : 0, speed, force};
    brz_set_joint_motor(world->physics, found, motor);
    return BRZ_OK;
}

brz_status brz_bullet_joint_get_state_sized(brz_world *world, brz_bullet_joint joint,
                                            brz_bullet_joint_state *state, size_t size) {
    Joint *found = NULL;
    TRY(open_joint(world, joint, &found));
    REQUIRE(&world->context, state);
    JointReading reading = brz_read_joint(world->physics, found);
    const double *at = reading.positions;
    brz_bullet_joint_state result = {.body = {found->bodies[1]->handle},
                                     .other = {found->bodies[0] ? found->bodies[0]->handle : 0},
                                     .offset = v3_narrow(v3(at[0], at[1], at[2])),
                                     .angles = v3_narrow(v3(at[3], at[4], at[5])),
                                     .force = reading.force,
                                     .torque = reading.torque};
    brz_copy_result(state, size, &result, sizeof result);
    return BRZ_OK;
}
