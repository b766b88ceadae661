// Joints, each a btGeneric6DofSpring2Constraint, and pairs that pass through each other.
#include "joint.h"

#include "access.h"

#include <new>

namespace brz {
namespace shim {
namespace {

class SixAxisJoint : public btGeneric6DofSpring2Constraint {
  public:
    SixAxisJoint(btRigidBody &first, btRigidBody &second, const Pose frames[2])
        : btGeneric6DofSpring2Constraint(first, second, to_bullet(frames[0]),
                                         to_bullet(frames[1])) {
        load.m_appliedForceBodyA.setZero();
        load.m_appliedTorqueBodyA.setZero();
        load.m_appliedForceBodyB.setZero();
        load.m_appliedTorqueBodyB.setZero();
        setJointFeedback(&load);
    }
    SixAxisJoint(const SixAxisJoint &) = default;
    ~SixAxisJoint() override {
        Survivor<SixAxisJoint>::set_aside(*this);
    }
    static void operator delete(void *memory) { // NOLINT(misc-new-delete-overloads)
        Survivor<SixAxisJoint>::revive(memory);
    }

    btJointFeedback load;
    bool is_ending = false;
};

SixAxisJoint &joint_of(void *joint) {
    return *static_cast<SixAxisJoint *>(static_cast<btTypedConstraint *>(joint));
}

// Bullet measures a joint's angles left-handed.
btScalar handed(int axis, double value) {
    return btScalar(axis < JOINT_FIRST_ANGLE ? value : -value);
}

void set_limits(void *, void *native, const JointLimits *limits) {
    const btScalar usual_correction = btScalar(0.2);
    SixAxisJoint &joint = joint_of(native);
    for (int axis = 0; axis < JOINT_AXES; axis++) {
        bool is_angle = axis >= JOINT_FIRST_ANGLE;
        joint.setLimit(axis, handed(axis, is_angle ? limits->high[axis] : limits->low[axis]),
                       handed(axis, is_angle ? limits->low[axis] : limits->high[axis]));
        joint.setParam(BT_CONSTRAINT_STOP_ERP, limits->is_slack ? 0 : usual_correction, axis);
    }
}

brz_status create(void *engine, const JointSetup *setup, void **joint) {
    Context *context = engine_of(engine).context;
    btRigidBody *first =
        setup->bodies[0] ? rigid_of(setup->bodies[0]) : &btTypedConstraint::getFixedBody();
    btRigidBody *second = rigid_of(setup->bodies[1]);
    if (!first || !second) {
        return FAIL(context, BRZ_ERROR_UNSUPPORTED, "a joint needs a btRigidBody at each end");
    }
    void *memory = brz_allocate(context, 1, sizeof(SixAxisJoint));
    if (!memory) {
        return BRZ_ERROR_MEMORY;
    }
    btTypedConstraint *made = ::new (memory) SixAxisJoint(*first, *second, setup->frames);
    set_limits(engine, made, &setup->limits);
    *joint = made;
    return BRZ_OK;
}

void destroy(void *engine, void *native) {
    SixAxisJoint *joint = &joint_of(native);
    Survivor<SixAxisJoint>::end(*joint);
    brz_free(engine_of(engine).context, joint);
}

void set_in_world(void *engine, void *joint, bool in_world) {
    btDiscreteDynamicsWorld *world = engine_of(engine).world;
    if (in_world) {
        world->addConstraint(&joint_of(joint), false);
    } else {
        // removeConstraint() reads both bodies, which a host may have freed. Our joints leave no
        // reference in them.
        WorldAccess::constraints(*world).remove(&joint_of(joint));
    }
}

void set_frames(void *, void *joint, const Pose frames[2]) {
    joint_of(joint).setFrames(to_bullet(frames[0]), to_bullet(frames[1]));
}

void set_motor(void *, void *native, JointMotor motor) {
    SixAxisJoint &joint = joint_of(native);
    int axis = int(motor.axis);
    joint.enableMotor(axis, motor.force > 0);
    // Its motors run backward, the linear ones too.
    joint.setTargetVelocity(axis, btScalar(-motor.speed));
    joint.setMaxMotorForce(axis, btScalar(motor.force));
}

void read(void *, void *native, JointReading *reading) {
    SixAxisJoint &joint = joint_of(native);
    joint.calculateTransforms();
    for (int axis = 0; axis < JOINT_FIRST_ANGLE; axis++) {
        reading->positions[axis] = joint.getRelativePivotPosition(axis);
        reading->positions[JOINT_FIRST_ANGLE + axis] = -joint.getAngle(axis);
    }
    reading->force = from_bullet(joint.load.m_appliedForceBodyB);
    reading->torque = from_bullet(joint.load.m_appliedTorqueBodyB);
}

// The dispatcher asks both bodies, so it is enough for one of them to refuse. It then stops
// refreshing the pair's manifolds, which the solver would go on using.
void set_passing(void *engine, Body *body, Body *other, bool passes) {
    btCollisionObject *first = object_of(body);
    btCollisionObject *second = object_of(other);
    first->setIgnoreCollisionCheck(second, passes);
    btDispatcher *dispatcher = engine_of(engine).dispatcher;
    for (int i = 0; passes && first->getBroadphaseHandle() && i < dispatcher->getNumManifolds();
         i++) {
        btPersistentManifold *manifold = dispatcher->getManifoldByIndexInternal(i);
        if ((manifold->getBody0() == first && manifold->getBody1() == second) ||
            (manifold->getBody0() == second && manifold->getBody1() == first)) {
            manifold->clearManifold();
        }
    }
}

struct DeepestPoint : btCollisionWorld::ContactResultCallback {
    btScalar depth = 0;

    btScalar addSingleResult(btManifoldPoint &point, const btCollisionObjectWrapper *, int, int,
                             const btCollisionObjectWrapper *, int, int) override {
        depth = btMax(depth, -point.getDistance());
        return 0;
    }
};

double overlap(void *engine, Body *body, Body *other) {
    DeepestPoint deepest;
    engine_of(engine).world->contactPairTest(object_of(body), object_of(other), deepest);
    return deepest.depth;
}

} // namespace

const JointBackend joint_backend = {create,    destroy, set_in_world, set_limits, set_frames,
                                    set_motor, read,    set_passing,  overlap};

} // namespace shim
} // namespace brz
