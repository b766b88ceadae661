#include "impact/joint_loads.h"

#include "impact/burden.h"
#include "physics/physics.h"

static Pose pivot_of(Physics *physics, const Joint *joint) {
    return pose_mul(brz_read_body_pose(physics, joint->bodies[1]), joint->frames[1]);
}

JointReading brz_weigh_joint(Physics *physics, Joint *joint, double time_step, Pose *pivot) {
    JointReading reading = brz_read_joint(physics, joint);
    *pivot = pivot_of(physics, joint);
    Vec3 arm = v3_sub(pivot->position, brz_read_body_pose(physics, joint->bodies[1]).position);
    Vec3 moment = moment_about((Screw){reading.force, reading.torque}, arm);
    JointStrength *strength = &joint->strength;
    strength->mean_force = v3_lerp(strength->mean_force, reading.force, averaging_share(time_step));
    strength->mean_moment = v3_lerp(strength->mean_moment, moment, averaging_share(time_step));
    return reading;
}

typedef struct Breaking {
    Stage *stage;
    Joint *joint;
} Breaking;

static brz_status break_joint(void *subject, Command *command) {
    const Breaking *breaking = subject;
    Physics *physics = breaking->stage->physics;
    Joint *joint = breaking->joint;
    brz_event event = {.kind = BRZ_EVENT_JOINT_BROKEN,
                       .cause = command->cause,
                       .id = joint->id,
                       .source = joint->handle,
                       .other = {joint->bodies[1]->handle},
                       .other_native = joint->bodies[1]->native,
                       .point = pivot_of(physics, joint).position,
                       .strength = command->strength,
                       .state = command->state};
    brz_destroy_joint(physics, joint);
    brz_emit(breaking->stage, event);
    return BRZ_OK;
}

static void break_overloaded(void *state, double time_step) {
    Stage *stage = state;
    const Joints *joints = &stage->physics->joints;
    for (uint32_t i = joints->all.count; i-- > 0;) {
        Joint *joint = joints->all.items[i];
        const JointStrength *strength = &joint->strength;
        if (strength->force == 0 && strength->moment == 0) {
            continue;
        }
        Pose pivot;
        brz_weigh_joint(stage->physics, joint, time_step, &pivot);
        double force = v3_length(strength->mean_force);
        double moment = v3_length(strength->mean_moment);
        bool is_pulled = strength->force > 0 && force > strength->force;
        if (is_pulled || (strength->moment > 0 && moment > strength->moment)) {
            Command command = {.kind = COMMAND_JOINT_BREAKING,
                               .cause = BRZ_CAUSE_STRESS,
                               .state = !is_pulled,
                               .id = joint->id,
                               .strength = (float)(is_pulled ? force : moment)};
            (void)brz_issue_command(stage, command, break_joint, &(Breaking){stage, joint});
        }
    }
}

const Component brz_joint_loads_component = {.decisions = {[PHASE_DAMAGE] = break_overloaded}};

brz_status brz_replay_on_joints(Stage *stage, const Command *command) {
    const Joints *joints = &stage->physics->joints;
    for (uint32_t i = 0; i < joints->all.count; i++) {
        Joint *joint = joints->all.items[i];
        if (joint->id == command->id && (joint->strength.force > 0 || joint->strength.moment > 0)) {
            return brz_issue_command(stage, *command, break_joint, &(Breaking){stage, joint});
        }
    }
    return BRZ_OK;
}
