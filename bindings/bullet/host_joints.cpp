// Pointing a host's joint at another body.
#include "engine.h"

#include <cstring>

namespace brz {
namespace shim {

namespace {

btRigidBody &end_of(btTypedConstraint &joint, uint32_t side) {
    return side ? joint.getRigidBodyB() : joint.getRigidBodyA();
}

template <typename Joint> btTransform *frame_in(btTypedConstraint &joint, uint32_t side) {
    Joint &typed = static_cast<Joint &>(joint);
    return const_cast<btTransform *>(side ? &typed.getFrameOffsetB() : &typed.getFrameOffsetA());
}

// Null for a kind of joint that has none.
btTransform *frame_of(btTypedConstraint &joint, uint32_t side) {
    switch (joint.getConstraintType()) {
    case HINGE_CONSTRAINT_TYPE:
        return frame_in<btHingeConstraint>(joint, side);
    case CONETWIST_CONSTRAINT_TYPE:
        return frame_in<btConeTwistConstraint>(joint, side);
    case SLIDER_CONSTRAINT_TYPE:
        return frame_in<btSliderConstraint>(joint, side);
    case D6_CONSTRAINT_TYPE:
    case D6_SPRING_CONSTRAINT_TYPE:
        return frame_in<btGeneric6DofConstraint>(joint, side);
    case D6_SPRING_2_CONSTRAINT_TYPE:
        return frame_in<btGeneric6DofSpring2Constraint>(joint, side);
    default:
        return nullptr;
    }
}

// The same.
btVector3 *pivot_of(btTypedConstraint &joint, uint32_t side) {
    if (joint.getConstraintType() == POINT2POINT_CONSTRAINT_TYPE) {
        auto &ball = static_cast<btPoint2PointConstraint &>(joint);
        return const_cast<btVector3 *>(side ? &ball.getPivotInB() : &ball.getPivotInA());
    }
    btTransform *frame = frame_of(joint, side);
    return frame ? &frame->getOrigin() : nullptr;
}

bool has_reference(btRigidBody &body, const btTypedConstraint &joint) {
    for (int i = 0; i < body.getNumConstraintRefs(); i++) {
        if (body.getConstraintRef(i) == &joint) {
            return true;
        }
    }
    return false;
}

// A joint holds its bodies by reference, and Bullet has no call to change them. A copy would lose
// the host's pointer, and with it its hold on the motors. Every ABI lays the two references out as
// adjacent pointers, so they are found by value, the later match being the sure one, and replaced.
bool repoint(btTypedConstraint &joint, uint32_t side, btRigidBody &to) {
    btRigidBody *ends[2] = {&joint.getRigidBodyA(), &joint.getRigidBodyB()};
    auto *bytes = reinterpret_cast<unsigned char *>(&joint);
    size_t at = (sizeof(btTypedConstraint) - sizeof ends) / sizeof(void *) * sizeof(void *);
    while (at > 0 && std::memcmp(bytes + at, ends, sizeof ends) != 0) {
        at -= sizeof(void *);
    }
    if (at == 0) {
        return false;
    }
    // These keep the two bodies from colliding.
    bool has_references = has_reference(*ends[side], joint);
    for (int i = 0; i < 2 && has_references; i++) {
        ends[i]->removeConstraintRef(&joint);
    }
    ends[side] = &to;
    volatile unsigned char *target = bytes + at;
    for (size_t i = 0; i < sizeof ends; i++) {
        target[i] = reinterpret_cast<const unsigned char *>(ends)[i];
    }
    for (int i = 0; i < 2 && has_references; i++) {
        ends[i]->addConstraintRef(&joint);
    }
    return true;
}

// Null unless it is still in the world, and so alive, and holds the body.
btTypedConstraint *find_joint(Engine &engine, EngineJoint wanted, const Body *holder) {
    for (int i = 0; i < engine.world->getNumConstraints(); i++) {
        btTypedConstraint *joint = engine.world->getConstraint(i);
        if (joint == wanted.joint && &end_of(*joint, wanted.side) == object_of(holder)) {
            return joint;
        }
    }
    return nullptr;
}

void list_joints(void *engine, Body *body, void (*found)(void *user, const EngineJoint *),
                 void *user) {
    btDiscreteDynamicsWorld &world = *engine_of(engine).world;
    for (int i = 0; i < world.getNumConstraints(); i++) {
        btTypedConstraint &joint = *world.getConstraint(i);
        for (uint32_t side = 0; side < 2 && joint.isEnabled(); side++) {
            if (&end_of(joint, side) == object_of(body)) {
                const btVector3 *pivot = pivot_of(joint, side);
                EngineJoint listed = {&joint, side, pivot ? from_bullet(*pivot) : v3(0, 0, 0)};
                found(user, &listed);
            }
        }
    }
}

bool move_joint(void *engine, EngineJoint wanted, Body *from, Body *to, Pose from_in_to) {
    btTypedConstraint *joint = find_joint(engine_of(engine), wanted, from);
    btVector3 *pivot = joint ? pivot_of(*joint, wanted.side) : nullptr;
    if (!pivot || !rigid_of(to) || !repoint(*joint, wanted.side, *rigid_of(to))) {
        return false;
    }
    btTransform shift = to_bullet(from_in_to);
    if (btTransform *frame = frame_of(*joint, wanted.side)) {
        *frame = shift * *frame;
    } else {
        *pivot = shift(*pivot);
    }
    return true;
}

bool enable_joint(void *engine, EngineJoint wanted, Body *holder, bool is_enabled) {
    btTypedConstraint *joint = find_joint(engine_of(engine), wanted, holder);
    if (joint) {
        joint->setEnabled(is_enabled);
        end_of(*joint, !wanted.side).activate();
    }
    return joint != nullptr;
}

} // namespace

void strip_joints(Engine &engine, btRigidBody &body) {
    for (int i = engine.world->getNumConstraints(); i-- > 0;) {
        btTypedConstraint &joint = *engine.world->getConstraint(i);
        for (uint32_t side = 0; side < 2; side++) {
            if (&end_of(joint, side) == &body) {
                engine.world->removeConstraint(&joint);
                end_of(joint, !side).activate();
                repoint(joint, side, btTypedConstraint::getFixedBody());
            }
        }
    }
}

void fill_host_joint_entries(Backend &backend) {
    backend.list_joints = list_joints;
    backend.move_joint = move_joint;
    backend.enable_joint = enable_joint;
}

} // namespace shim
} // namespace brz
