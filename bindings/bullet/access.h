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
