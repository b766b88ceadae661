/* Anchors that follow a body. What stands is carried along, and feels the body's acceleration. */
#include "physics/physics.h"
#include "structure/batches.h"
#include "structure/loading.h"

/* s over which the body's acceleration is smoothed, since a host may move it once a frame. */
static const double SMOOTHING_TIME = 0.025;

static Body *find_ground(const Structure *structure) {
    Physics *physics = structure->stage->physics;
    Body *body = brz_find_body(physics, structure->def.ground);
    return body && brz_body_is_reachable(physics, body) ? body : NULL;
}

void brz_bind_to_ground(Structure *structure) {
    Body *body = find_ground(structure);
    if (body) {
        BodyState state = brz_read_body(structure->stage->physics, body);
        structure->ground =
            (Ground){.pose = state.pose, .velocity = state.velocity, .is_bound = true};
    }
    for (uint32_t i = 0; body && i < structure->carriers.count; i++) {
        Carrier *carrier = structure->carriers.items[i];
        if (carrier->body) {
            carrier->place = pose_mul(pose_inverse(structure->frame),
                                      brz_read_body_pose(structure->stage->physics, carrier->body));
        }
    }
}

brz_status brz_pass_through_ground(Structure *structure, Body *standing) {
    Physics *physics = structure->stage->physics;
    Body *body = find_ground(structure);
    bool could_push = body && brz_read_body(physics, body).motion == MOTION_DYNAMIC;
    return could_push ? brz_set_passing(physics, standing, body, PASS_ALWAYS) : BRZ_OK;
}

static Pose moved_by(Pose motion, Pose pose) {
    Pose moved = pose_mul(motion, pose);
    return (Pose){moved.position, quat_normalize(moved.rotation)};
}

static void carry_standing(Structure *structure) {
    Physics *physics = structure->stage->physics;
    for (uint32_t i = 0; i < structure->carriers.count; i++) {
        const Carrier *carrier = structure->carriers.items[i];
        if (!carrier->is_cluster && carrier->body) {
            brz_drive_body(physics, carrier->body, pose_mul(structure->frame, carrier->place));
        }
    }
    brz_carry_batches(structure);
}

static Vec3 smooth_rate(Vec3 rate, Vec3 old, Vec3 now, double time_step) {
    return v3_lerp(rate, v3_scale(v3_sub(now, old), 1 / time_step),
                   smaller(time_step / SMOOTHING_TIME, 1));
}

static bool is_same_pose(Pose a, Pose b) {
    return v3_distance(a.position, b.position) == 0 && a.rotation.x == b.rotation.x &&
           a.rotation.y == b.rotation.y && a.rotation.z == b.rotation.z;
}

void brz_follow_ground(Structure *structure, double time_step) {
    Ground *ground = &structure->ground;
    Body *body = find_ground(structure);
    BodyState state =
        body ? brz_read_body(structure->stage->physics, body) : (BodyState){.pose = ground->pose};
    Velocity *rate = &ground->acceleration;
    rate->linear =
        smooth_rate(rate->linear, ground->velocity.linear, state.velocity.linear, time_step);
    rate->angular =
        smooth_rate(rate->angular, ground->velocity.angular, state.velocity.angular, time_step);
    ground->velocity = state.velocity;
    bool moves = !is_same_pose(state.pose, ground->pose);
    if (moves) {
        structure->frame =
            moved_by(pose_mul(state.pose, pose_inverse(ground->pose)), structure->frame);
        ground->pose = state.pose;
    }
    /* One more substep brings the compounds' velocities to nothing. */
    if (moves || ground->has_moved) {
        carry_standing(structure);
    }
    ground->has_moved = moves;
}

Field brz_field_of_structure(const Structure *structure) {
    const Ground *ground = &structure->ground;
    Quat rotation = structure->frame.rotation;
    Field field = {v3_sub(brz_gravity(structure->stage->physics), ground->acceleration.linear),
                   ground->velocity.angular, ground->acceleration.angular};
    Vec3 gravity = field_at(&field, v3_sub(structure->frame.position, ground->pose.position));
    return (Field){quat_unrotate(rotation, gravity), quat_unrotate(rotation, field.spin),
                   quat_unrotate(rotation, field.spin_up)};
}
