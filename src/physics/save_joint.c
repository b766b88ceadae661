/* Joints and cars in snapshots. A load makes ours outside the world, and finds the host's. */
#include "physics/records.h"
#include "physics/save.h"

static const ArchiveKind joint_kind = {"a joint", NULL};
static const ArchiveKind wheel_set_kind = {"a car", NULL};

static void require_support(Archive *archive, const void *backend, const char *things) {
    if (!backend) {
        brz_stop_archive(archive, BRZ_ERROR_UNSUPPORTED,
                         "the snapshot has %s, and the physics engine has none", things);
    }
}

/* The engine reads a body when a joint or a car is made on it. */
static void require_reachable(Archive *archive, Body *body) {
    if (body && !brz_body_is_reachable(physics_of_archive(archive), body)) {
        brz_stop_archive(archive, BRZ_ERROR_MISMATCH,
                         "the snapshot has a joint or a car on a body that the host has taken out "
                         "of its world: add it again first");
    }
}

void brz_archive_joint_limits(Archive *archive, JointLimits *limits) {
    for (int axis = 0; axis < JOINT_AXES; axis++) {
        double widest = axis < JOINT_FIRST_ANGLE ? HUGE_VALUE : 4;
        ARCHIVE_REAL(archive, limits->low[axis], -widest, widest);
        ARCHIVE_REAL(archive, limits->high[axis], -widest, widest);
    }
    ARCHIVE_BOOL(archive, limits->is_slack);
}

static void destroy_native_joint(Archive *archive, void *native) {
    Physics *physics = physics_of_archive(archive);
    physics->backend->joints->destroy(physics->engine, native);
}

static void make_native_joint(Archive *archive, Joint *joint) {
    Physics *physics = physics_of_archive(archive);
    const JointBackend *backend = physics->backend->joints;
    require_support(archive, backend, "joints");
    require_reachable(archive, joint->bodies[0]);
    require_reachable(archive, joint->bodies[1]);
    JointSetup setup = {
        {joint->bodies[0], joint->bodies[1]}, {joint->frames[0], joint->frames[1]}, joint->limits};
    brz_archive_require(archive, backend->create(physics->engine, &setup, &joint->native));
    brz_archive_duty(archive, ON_FAILURE, destroy_native_joint, joint->native);
    if (backend->set_motor) {
        backend->set_motor(physics->engine, joint->native, joint->motor);
    } else if (joint->motor.force > 0) {
        require_support(archive, NULL, "motors");
    }
}

static void archive_joint(Archive *archive, Joint *joint) {
    ARCHIVE_TALLY(archive, joint->id);
    brz_archive_identity(archive, &brz_joint_kind, joint->id, joint, &joint->handle);
    for (int side = 0; side < 2; side++) {
        joint->bodies[side] = brz_archive_body(archive, joint->bodies[side]);
        ARCHIVE_POSE(archive, joint->frames[side]);
    }
    brz_archive_joint_limits(archive, &joint->limits);
    ARCHIVE_UINT(archive, joint->motor.axis, JOINT_AXES - 1);
    ARCHIVE_REAL(archive, joint->motor.speed, -HUGE_VALUE, HUGE_VALUE);
    ARCHIVE_REAL(archive, joint->motor.force, 0, HUGE_VALUE);
    ARCHIVE_U32(archive, joint->kind);
    ARCHIVE_BOOL(archive, joint->keeps_passing);
    if (archive->version >= 2) {
        ARCHIVE_BOOL(archive, joint->stays_put);
        ARCHIVE_AMOUNT(archive, joint->strength.force);
        ARCHIVE_AMOUNT(archive, joint->strength.moment);
        ARCHIVE_VAST_VECTOR(archive, joint->strength.mean_force);
        ARCHIVE_VAST_VECTOR(archive, joint->strength.mean_moment);
    }
    ARCHIVE_CHECK(archive, joint->bodies[1] && (joint->bodies[0] || !joint->keeps_passing),
                  "a joint has no body");
    if (is_loading(archive)) {
        make_native_joint(archive, joint);
    }
    brz_archive_enter(archive, &joint_kind, joint);
}

static void archive_pass(Archive *archive, Pass *pass) {
    pass->body = brz_archive_body(archive, pass->body);
    pass->other = brz_archive_body(archive, pass->other);
    ARCHIVE_UINT(archive, pass->passing, PASS_UNTIL_CLEAR);
    ARCHIVE_CHECK(archive, pass->body && pass->other, "a pair that passes has no body");
    require_support(archive, physics_of_archive(archive)->backend->joints, "joints");
}

static Joint *own_joint(const Joints *joints, const void *native) {
    for (uint32_t i = 0; native && i < joints->all.count; i++) {
        if (joints->all.items[i]->native == native) {
            return joints->all.items[i];
        }
    }
    return NULL;
}

/* A host's joint is known again by the body that it began on, its side and its pivot. */
static void archive_moved_joint(Archive *archive, MovedJoint *moved) {
    Joint *own = own_joint(&archive->physics->joints, moved->joint.joint);
    own = brz_archive_link(archive, &joint_kind, own);
    moved->joint.joint = own ? own->native : NULL;
    ARCHIVE_UINT(archive, moved->joint.side, 1);
    ARCHIVE_VECTOR(archive, moved->joint.pivot);
    moved->origin = brz_archive_body(archive, moved->origin);
    moved->holder = brz_archive_body(archive, moved->holder);
    ARCHIVE_POSE(archive, moved->origin_in_holder);
    ARCHIVE_BOOL(archive, moved->is_dropped);
    ARCHIVE_CHECK(archive, moved->origin && moved->holder, "a joint that was moved has no body");
}

static void archive_moved_joints(Archive *archive, PhysicsPlan *plan) {
    Physics *physics = plan->physics;
    uint32_t count = brz_archive_count(archive, physics->moved_joints.count, 15);
    plan->moved_joints.items = SCRATCH_ZEROED(&archive->arena, MovedJoint, count);
    plan->moved_joints.count = count;
    for (uint32_t i = 0; i < count; i++) {
        if (!is_loading(archive)) {
            plan->moved_joints.items[i] = physics->moved_joints.items[i];
        }
        archive_moved_joint(archive, &plan->moved_joints.items[i]);
    }
    if (is_loading(archive) && count > 0) {
        require_support(archive, physics->backend->list_joints ? physics : NULL, "joints");
        bool has_room = ARRAY_RESERVE(archive->context, &physics->moved_joints, count);
        brz_archive_require(archive, has_room ? BRZ_OK : BRZ_ERROR_MEMORY);
    }
}

void brz_archive_wheel_mount(Archive *archive, WheelMount *mount) {
    ARCHIVE_VECTOR(archive, mount->point);
    ARCHIVE_VECTOR(archive, mount->down);
    ARCHIVE_VECTOR(archive, mount->axle);
    ARCHIVE_REAL(archive, mount->radius, 0, HUGE_VALUE);
    ARCHIVE_AMOUNT(archive, mount->grip);
    ARCHIVE_BOOL(archive, mount->is_off);
}

static void archive_wheel(Archive *archive, WheelReading *wheel) {
    brz_archive_wheel_mount(archive, &wheel->mount);
    ARCHIVE_NUMBER(archive, wheel->length);
    ARCHIVE_NUMBER(archive, wheel->steering);
    ARCHIVE_NUMBER(archive, wheel->roll);
    ARCHIVE_NUMBER(archive, wheel->last_roll);
    ARCHIVE_NUMBER(archive, wheel->load);
    ARCHIVE_BOOL(archive, wheel->is_on_ground);
    ARCHIVE_VECTOR(archive, wheel->point);
    ARCHIVE_VECTOR(archive, wheel->normal);
}

static void archive_drivetrain(Archive *archive, WheelSet *set) {
    Drivetrain *drivetrain = &set->drivetrain;
    ARCHIVE_DIRECTION(archive, drivetrain->up);
    ARCHIVE_DIRECTION(archive, drivetrain->forward);
    ARCHIVE_CHECK(archive, v3_length(v3_cross(drivetrain->up, drivetrain->forward)) > 0.9,
                  "a car's axes are not at right angles");
    ARCHIVE_AMOUNT(archive, drivetrain->suspension.rest_length);
    ARCHIVE_AMOUNT(archive, drivetrain->suspension.stiffness);
    ARCHIVE_AMOUNT(archive, drivetrain->suspension.compression_damping);
    ARCHIVE_AMOUNT(archive, drivetrain->suspension.rebound_damping);
    ARCHIVE_AMOUNT(archive, drivetrain->suspension.roll_influence);
    ARCHIVE_AMOUNT(archive, drivetrain->grip);
    ARCHIVE_AMOUNT(archive, drivetrain->engine_force);
    ARCHIVE_AMOUNT(archive, drivetrain->brake_force);
    ARCHIVE_AMOUNT(archive, drivetrain->rolling_resistance);
    ARCHIVE_AMOUNT(archive, drivetrain->max_steering);
    ARCHIVE_REAL(archive, set->throttle, -1, 1);
    ARCHIVE_REAL(archive, set->steering, -1, 1);
    ARCHIVE_REAL(archive, set->brake, 0, 1);
    ARCHIVE_ARRAY(archive, &set->duties, 2);
    for (uint32_t i = 0; i < set->duties.count; i++) {
        ARCHIVE_BOOL(archive, set->duties.items[i].steers);
        ARCHIVE_BOOL(archive, set->duties.items[i].is_driven);
    }
}

static void destroy_native_set(Archive *archive, void *native) {
    Physics *physics = physics_of_archive(archive);
    physics->backend->wheels->destroy(physics->engine, native, false);
}

static void make_native_set(Archive *archive, const WheelPlan *plan) {
    Physics *physics = physics_of_archive(archive);
    const WheelBackend *backend = physics->backend->wheels;
    WheelSet *set = plan->set;
    const Drivetrain *drivetrain = &set->drivetrain;
    brz_archive_require(archive, backend->create(physics->engine, set->chassis, drivetrain->up,
                                                 drivetrain->forward, &set->native));
    brz_archive_duty(archive, ON_FAILURE, destroy_native_set, set->native);
    for (uint32_t i = 0; i < plan->count; i++) {
        backend->add_wheel(physics->engine, set->native, &plan->wheels[i].mount,
                           &drivetrain->suspension);
    }
}

static WheelSet *find_hosts_set(Archive *archive, const Body *chassis, uint32_t wheel_count) {
    Physics *physics = physics_of_archive(archive);
    WheelSet *set = brz_find_wheel_set(physics, chassis);
    if (!set || !set->is_hosts || brz_count_ray_wheels(physics, set) != wheel_count) {
        brz_stop_archive(archive, BRZ_ERROR_MISMATCH,
                         "the snapshot needs a car of the host's with %u wheels: give it to "
                         "brz_bullet_car_adopt() first",
                         wheel_count);
    }
    return set;
}

static void archive_own_set(Archive *archive, WheelPlan *plan, Body *chassis) {
    WheelSet *set = ARCHIVE_PLACE(archive, plan->set, 1);
    set->chassis = chassis;
    /* A chassis that stays keeps its handle, which so names the car. */
    brz_archive_identity(archive, &brz_wheel_set_kind, chassis->handle, set, &set->handle);
    archive_drivetrain(archive, set);
    ARCHIVE_CHECK(archive, set->duties.count == plan->count, "a car's wheels do not add up");
    if (is_loading(archive)) {
        make_native_set(archive, plan);
    }
}

static void archive_set(Archive *archive, WheelPlan *plan) {
    Physics *physics = physics_of_archive(archive);
    const WheelSet *set = plan->set;
    require_support(archive, physics->backend->wheels, "cars");
    Body *chassis = brz_archive_body(archive, set ? set->chassis : NULL);
    BodyPlan *body = brz_plan_of_body(archive, chassis);
    if (!body || body->has_wheels) {
        brz_refuse_archive(archive, "a car has no chassis of its own");
    }
    body->has_wheels = true;
    bool is_hosts = brz_archive_flag(archive, set && set->is_hosts);
    plan->count = brz_archive_count(archive, set ? brz_count_ray_wheels(physics, set) : 0, 24);
    plan->wheels = SCRATCH_ZEROED(&archive->arena, WheelReading, plan->count);
    for (uint32_t i = 0; i < plan->count; i++) {
        plan->wheels[i] = set ? brz_read_ray_wheel(physics, set, i) : plan->wheels[i];
        archive_wheel(archive, &plan->wheels[i]);
    }
    if (is_loading(archive)) {
        require_reachable(archive, chassis);
    }
    if (is_hosts) {
        plan->set = set ? plan->set : find_hosts_set(archive, chassis, plan->count);
        brz_archive_kept_handle(archive, plan->set->handle);
    } else {
        archive_own_set(archive, plan, chassis);
    }
    brz_archive_enter(archive, &wheel_set_kind, plan->set);
}

WheelSet *brz_archive_wheel_set(Archive *archive, WheelSet *set) {
    return brz_archive_link(archive, &wheel_set_kind, set);
}

void brz_archive_joints(Archive *archive) {
    PhysicsPlan *plan = archive->physics;
    Joints *joints = &plan->joints;
    if (!is_loading(archive)) {
        *joints = plan->physics->joints;
        plan->wheel_sets = plan->physics->wheel_sets;
    }
    ARCHIVE_TALLY(archive, joints->ids_taken);
    ARCHIVE_ARRAY(archive, &joints->all, 35);
    for (uint32_t i = 0; i < joints->all.count; i++) {
        archive_joint(archive, ARCHIVE_PLACE(archive, joints->all.items[i], 1));
    }
    ARCHIVE_ARRAY(archive, &joints->passes, 3);
    for (uint32_t i = 0; i < joints->passes.count; i++) {
        archive_pass(archive, &joints->passes.items[i]);
    }
    archive_moved_joints(archive, plan);
    ARCHIVE_ARRAY(archive, &plan->wheel_sets, 3);
    plan->wheel_plans = SCRATCH_ZEROED(&archive->arena, WheelPlan, plan->wheel_sets.count);
    for (uint32_t i = 0; i < plan->wheel_sets.count; i++) {
        plan->wheel_plans[i].set = plan->wheel_sets.items[i];
        archive_set(archive, &plan->wheel_plans[i]);
        plan->wheel_sets.items[i] = plan->wheel_plans[i].set;
    }
}
