// What the shim needs of Bullet and Bullet keeps to itself. A derived class may name a protected
// member, and the pointer to it then serves for any object of the base.
#ifndef BRZ_BULLET_ACCESS_H
#define BRZ_BULLET_ACCESS_H

#include <btBulletDynamicsCommon.h>

namespace brz {
namespace shim {

struct WorldAccess : btDiscreteDynamicsWorld {
    static btAlignedObjectArray<btActionInterface *> &actions(btDiscreteDynamicsWorld &world) {
        return world.*&WorldAccess::m_actions;
    }
    static btAlignedObjectArray<btPersistentManifold *> &
    predictive_manifolds(btDiscreteDynamicsWorld &world) {
        return world.*&WorldAccess::m_predictiveManifolds;
    }
    static btAlignedObjectArray<btRigidBody *> &moving_bodies(btDiscreteDynamicsWorld &world) {
        return world.*&WorldAccess::m_nonStaticRigidBodies;
    }
    // s past the last substep at which synchronizeSingleMotionState() places the body.
    static btScalar drawn_time(const btDiscreteDynamicsWorld &world, const btRigidBody &body) {
        btScalar past = world.*&WorldAccess::m_localTime;
        btScalar substep = world.*&WorldAccess::m_fixedTimeStep;
        return world.getLatencyMotionStateInterpolation() && substep != 0
                   ? past - substep
                   : past * body.getHitFraction();
    }
    static btSimulationIslandManager *&islands(btDiscreteDynamicsWorld &world) {
        return world.*&WorldAccess::m_islandManager;
    }
    static btAlignedObjectArray<btTypedConstraint *> &constraints(btDiscreteDynamicsWorld &world) {
        return world.*&WorldAccess::m_constraints;
    }
};

// For a private member: an explicit instantiation may name one, and this one hands it on.
template <typename Key, typename Key::Member member> struct Opener {
    friend typename Key::Member member_for(Key) {
        return member;
    }
};

} // namespace shim
} // namespace brz

#endif
