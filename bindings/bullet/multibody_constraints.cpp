// Constraints between a multibody and a rigid body, which is always their end B. They cannot be
// disabled, so a dropped one is parked: it is left in the world with no body and no strength.
#include "host_joints.h"

#include <BulletDynamics/Featherstone/btMultiBodyDynamicsWorld.h>
#include <BulletDynamics/Featherstone/btMultiBodyFixedConstraint.h>
#include <BulletDynamics/Featherstone/btMultiBodyPoint2Point.h>
#include <BulletDynamics/Featherstone/btMultiBodySliderConstraint.h>

#include <cstring>

namespace brz {
namespace shim {

namespace {

// All null for a kind of constraint that holds no rigid body.
struct RigidEnd {
    btRigidBody **body;
    btVector3 *pivot;
    btMatrix3x3 *link_frame; // null for one that lets the body turn
};

template <typename Constraint> struct EndAccess : Constraint {
    static RigidEnd of(btMultiBodyConstraint &base) {
        Constraint &typed = static_cast<Constraint &>(base);
        return RigidEnd{&(typed.*&EndAccess::m_rigidBodyB), &(typed.*&EndAccess::m_pivotInB),
                        nullptr};
    }
    static RigidEnd with_frame(btMultiBodyConstraint &base) {
        RigidEnd end = of(base);
        end.link_frame = const_cast<btMatrix3x3 *>(&static_cast<Constraint &>(base).getFrameInA());
        return end;
    }
};

RigidEnd rigid_end_of(btMultiBodyConstraint &constraint) {
#if BT_BULLET_VERSION >= 308
    switch (constraint.getConstraintType()) {
    case MULTIBODY_CONSTRAINT_POINT_TO_POINT:
        return EndAccess<btMultiBodyPoint2Point>::of(constraint);
    case MULTIBODY_CONSTRAINT_FIXED:
        return EndAccess<btMultiBodyFixedConstraint>::with_frame(constraint);
    case MULTIBODY_CONSTRAINT_SLIDER:
        return EndAccess<btMultiBodySliderConstraint>::with_frame(constraint);
    default:
        break;
    }
#else
    // These have no type yet, so they are told by their tables of virtual functions.
    const btVector3 zero(0, 0, 0);
    const btMatrix3x3 &frame = btMatrix3x3::getIdentity();
    btRigidBody *none = nullptr;
    static const btMultiBodyPoint2Point point(nullptr, 0, none, zero, zero);
    static const btMultiBodyFixedConstraint fixed(nullptr, 0, none, zero, zero, frame, frame);
    static const btMultiBodySliderConstraint slider(nullptr, 0, none, zero, zero, frame, frame,
                                                    zero);
    auto is_like = [&](const void *sample) {
        return std::memcmp(static_cast<const void *>(&constraint), sample, sizeof(void *)) == 0;
    };
    if (is_like(&point)) {
        return EndAccess<btMultiBodyPoint2Point>::of(constraint);
    }
    if (is_like(&fixed)) {
        return EndAccess<btMultiBodyFixedConstraint>::with_frame(constraint);
    }
    if (is_like(&slider)) {
        return EndAccess<btMultiBodySliderConstraint>::with_frame(constraint);
    }
#endif
    return RigidEnd{nullptr, nullptr, nullptr};
}

// From the last to the first, so that `visit` may remove the one in hand.
template <typename Visit> void for_each_rigid_end(Engine &engine, Visit visit) {
    btMultiBodyDynamicsWorld *world = engine.multibody_world;
    for (int i = world ? world->getNumMultiBodyConstraints() : 0; i-- > 0;) {
        btMultiBodyConstraint &constraint = *world->getMultiBodyConstraint(i);
        RigidEnd end = rigid_end_of(constraint);
        if (end.body) {
            visit(constraint, end);
        }
    }
}

void list_multibody_constraints(Engine &engine, JointVisitor &visitor) {
    for_each_rigid_end(engine, [&](btMultiBodyConstraint &constraint, RigidEnd end) {
        if (*end.body) {
            visitor.visit(*end.body, EngineJoint{&constraint, 1, from_bullet(*end.pivot)});
        }
    });
}

bool move_multibody_constraint(Engine &engine, EngineJoint joint, const btCollisionObject *from,
                               btRigidBody &to, const btTransform &from_in_to) {
    bool has_moved = false;
    for_each_rigid_end(engine, [&](btMultiBodyConstraint &constraint, RigidEnd end) {
        if (&constraint != joint.joint || *end.body != from) {
            return;
        }
        // Bullet's solver reads outside its arrays for a rigid body that cannot move. One that is
        // outside the world is only on its way home, to be parked or added again.
        if (to.isStaticOrKinematicObject() && to.isInWorld()) {
            return;
        }
        *end.body = &to;
        *end.pivot = from_in_to(*end.pivot);
        // Bullet applies the body's own frame on the wrong side, so the turn goes into the link's.
        if (end.link_frame) {
            *end.link_frame = end.link_frame->timesTranspose(from_in_to.getBasis());
        }
        has_moved = true;
    });
    return has_moved;
}

bool enable_multibody_constraint(Engine &engine, EngineJoint joint, btCollisionObject *holder,
                                 bool is_enabled) {
    bool is_found = false;
    for_each_rigid_end(engine, [&](btMultiBodyConstraint &constraint, RigidEnd end) {
        if (&constraint != joint.joint) {
            return;
        }
        bool looks_parked = !*end.body && constraint.getMaxAppliedImpulse() == 0;
        unpark_joints(engine, [&](const ParkedJoint &parked) {
            if (parked.joint == &constraint && parked.holder == holder && looks_parked) {
                *end.body = btRigidBody::upcast(holder);
                constraint.setMaxAppliedImpulse(parked.strength);
            }
            return parked.joint == &constraint && parked.holder == holder;
        });
        is_found = *end.body == holder;
        if (is_found && !is_enabled) {
            engine.parked_joints.push_back(ParkedJoint{&constraint, holder, nullptr, nullptr,
                                                       constraint.getMaxAppliedImpulse(), false});
            *end.body = nullptr;
            constraint.setMaxAppliedImpulse(0);
        }
        if (is_found) {
            constraint.getMultiBodyA()->wakeUp();
        }
    });
    return is_found;
}

void strip_multibody_constraints(Engine &engine, btRigidBody &body) {
    for_each_rigid_end(engine, [&](btMultiBodyConstraint &constraint, RigidEnd end) {
        if (*end.body == &body) {
            *end.body = nullptr;
            constraint.setMaxAppliedImpulse(0);
        }
    });
}

} // namespace

const JointKind multibody_constraint_kind = {list_multibody_constraints, move_multibody_constraint,
                                             enable_multibody_constraint,
                                             strip_multibody_constraints};

} // namespace shim
} // namespace brz
