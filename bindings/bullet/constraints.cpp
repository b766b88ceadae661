// Pointing a host's btTypedConstraint at another body.
#include "access.h"
#include "host_joints.h"

#include <algorithm>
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
bool overwrite_end(btTypedConstraint &joint, uint32_t side, btRigidBody &to) {
    btRigidBody *ends[2] = {&joint.getRigidBodyA(), &joint.getRigidBodyB()};
    auto *bytes = reinterpret_cast<unsigned char *>(&joint);
    size_t at = (sizeof(btTypedConstraint) - sizeof ends) / sizeof(void *) * sizeof(void *);
    while (at > 0 && std::memcmp(bytes + at, ends, sizeof ends) != 0) {
        at -= sizeof(void *);
    }
    if (at == 0) {
        return false;
    }
    ends[side] = &to;
    volatile unsigned char *target = bytes + at;
    for (size_t i = 0; i < sizeof ends; i++) {
        target[i] = reinterpret_cast<const unsigned char *>(ends)[i];
    }
    return true;
}

// A host that is shutting down may free its bodies, and leave their joints in the world.
bool is_alive(const Engine &engine, const btCollisionObject &body) {
    const btCollisionObjectArray &objects = engine.world->getCollisionObjectArray();
    const BodyList &records = engine.physics->bodies;
    return &body == &btTypedConstraint::getFixedBody() ||
           std::any_of(records.items, records.items + records.count,
                       [&](const Body *record) {
                           return object_of(record) == &body &&
                                  (record->is_made || record->is_held_out);
                       }) ||
           objects.findLinearSearch(const_cast<btCollisionObject *>(&body)) < objects.size();
}

bool repoint(const Engine &engine, btTypedConstraint &joint, uint32_t side, btRigidBody &to) {
    // These keep the two bodies from colliding. Changing them touches both.
    bool has_references =
        has_reference(end_of(joint, side), joint) && is_alive(engine, end_of(joint, !side));
    for (uint32_t i = 0; i < 2 && has_references; i++) {
        end_of(joint, i).removeConstraintRef(&joint);
    }
    bool is_done = overwrite_end(joint, side, to);
    for (uint32_t i = 0; i < 2 && has_references; i++) {
        end_of(joint, i).addConstraintRef(&joint);
    }
    return is_done;
}

// Null unless it is still in the world, and so alive, and holds the body.
btTypedConstraint *find_joint(Engine &engine, EngineJoint wanted, const btCollisionObject *holder) {
    for (int i = 0; i < engine.world->getNumConstraints(); i++) {
        btTypedConstraint *joint = engine.world->getConstraint(i);
        if (joint == wanted.joint && &end_of(*joint, wanted.side) == holder) {
            return joint;
        }
    }
    return nullptr;
}

void list_constraints(Engine &engine, JointVisitor &visitor) {
    for (int i = 0; i < engine.world->getNumConstraints(); i++) {
        btTypedConstraint &joint = *engine.world->getConstraint(i);
        for (uint32_t side = 0; side < 2 && joint.isEnabled(); side++) {
            const btVector3 *pivot = pivot_of(joint, side);
            visitor.visit(&end_of(joint, side),
                          EngineJoint{&joint, side, pivot ? from_bullet(*pivot) : v3(0, 0, 0)});
        }
    }
}

bool move_constraint(Engine &engine, EngineJoint wanted, const btCollisionObject *from,
                     btRigidBody &to, const btTransform &from_in_to) {
    btTypedConstraint *joint = find_joint(engine, wanted, from);
    btVector3 *pivot = joint ? pivot_of(*joint, wanted.side) : nullptr;
    if (!pivot || !repoint(engine, *joint, wanted.side, to)) {
        return false;
    }
    if (btTransform *frame = frame_of(*joint, wanted.side)) {
        *frame = from_in_to * *frame;
    } else {
        *pivot = from_in_to(*pivot);
    }
    return true;
}

bool enable_constraint(Engine &engine, EngineJoint wanted, btCollisionObject *holder,
                       bool is_enabled) {
    btTypedConstraint *joint = find_joint(engine, wanted, holder);
    if (!joint) {
        return false;
    }
    joint->setEnabled(is_enabled);
    if (is_alive(engine, end_of(*joint, !wanted.side))) {
        end_of(*joint, !wanted.side).activate();
    }
    return true;
}

void strip_constraints(Engine &engine, btRigidBody &body) {
    for (int i = engine.world->getNumConstraints(); i-- > 0;) {
        btTypedConstraint &joint = *engine.world->getConstraint(i);
        for (uint32_t side = 0; side < 2; side++) {
            if (&end_of(joint, side) != &body) {
                continue;
            }
            btRigidBody &other = end_of(joint, !side);
            WorldAccess::constraints(*engine.world).remove(&joint);
            body.removeConstraintRef(&joint);
            if (is_alive(engine, other)) {
                other.removeConstraintRef(&joint);
                other.activate();
                // Out of the world, the joint would not be found when that one is freed in turn.
                if (own_body(engine, &other)) {
                    overwrite_end(joint, !side, btTypedConstraint::getFixedBody());
                }
            }
            overwrite_end(joint, side, btTypedConstraint::getFixedBody());
        }
    }
}

} // namespace

const JointKind constraint_kind = {list_constraints, move_constraint, enable_constraint,
                                   strip_constraints};

} // namespace shim
} // namespace brz
