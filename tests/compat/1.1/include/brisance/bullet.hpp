// Brisance in a C++ program that has its own Bullet world. The world keeps its loop, its callbacks
// and its user pointers.
#ifndef BRISANCE_BULLET_HPP
#define BRISANCE_BULLET_HPP

#include <brisance/brisance.h>
#include <brisance/bullet.h>

#include <btBulletDynamicsCommon.h>

// How the caller's Bullet was built. brz::attach fills it in.
struct brz_bullet_build {
    uint32_t scalar_size;
    uint32_t version;
    uint32_t body_size, world_size, manifold_size;
};

BRZ_API brz_status brz_bullet_attach(btDiscreteDynamicsWorld *dynamics,
                                     const brz_bullet_build *build, const brz_world_def *def,
                                     brz_world **world, brz_error *error);
BRZ_API brz_status brz_bullet_wrap(brz_world *world, btCollisionObject *object, brz_body *body);
BRZ_API btDiscreteDynamicsWorld *brz_bullet_dynamics(brz_world *world);

namespace brz {

// Joins the world's step. Null if this Bullet is not the one that the library was built for, in
// precision or version. End it with brz_world_destroy(), before the Bullet world.
inline brz_world *attach(btDiscreteDynamicsWorld *dynamics, brz_error *error = nullptr,
                         const brz_world_def *def = nullptr) {
    const brz_bullet_build build = {sizeof(btScalar), BT_BULLET_VERSION, sizeof(btRigidBody),
                                    sizeof(btDiscreteDynamicsWorld), sizeof(btPersistentManifold)};
    brz_world *world = nullptr;
    brz_bullet_attach(dynamics, &build, def, &world, error);
    return world;
}

// The handle of an object that is in the Bullet world: always the same one, also for our pieces.
// Null on failure, and brz_world_error() says why.
inline brz_body body(brz_world *world, btCollisionObject *object) {
    brz_body handle = {0};
    brz_bullet_wrap(world, object, &handle);
    return handle;
}

// Makes a Rigid of a body that is in the Bullet world. Null on failure, as above.
inline brz_rigid adopt(brz_world *world, btRigidBody *object, brz_rigid_def def) {
    brz_rigid rigid = {0};
    if (brz_bullet_wrap(world, object, &def.body) == BRZ_OK) {
        brz_rigid_create(world, &def, &rigid);
    }
    return rigid;
}

// What an object is at a point on it. All null for a null object, and on failure.
inline brz_identity identify(brz_world *world, const btCollisionObject *object,
                             const btVector3 &point) {
    brz_identity identity = {{0}, {0}, {0}, {0}, nullptr, "", 0, 0};
    if (object) {
        const brz_dvec3 at = {point.x(), point.y(), point.z()};
        brz_body_identify(world, body(world, const_cast<btCollisionObject *>(object)), at,
                          &identity);
    }
    return identity;
}

inline brz_identity identify(brz_world *world,
                             const btCollisionWorld::ClosestRayResultCallback &ray) {
    return identify(world, ray.m_collisionObject, ray.m_hitPointWorld);
}

inline brz_identity identify(brz_world *world,
                             const btCollisionWorld::ClosestConvexResultCallback &sweep) {
    return identify(world, sweep.m_hitCollisionObject, sweep.m_hitPointWorld);
}

// `side` is 0 for the manifold's first body, and 1 for its second.
inline brz_identity identify(brz_world *world, const btPersistentManifold &manifold, int point,
                             int side) {
    const btManifoldPoint &contact = manifold.getContactPoint(point);
    return side == 0 ? identify(world, manifold.getBody0(), contact.getPositionWorldOnA())
                     : identify(world, manifold.getBody1(), contact.getPositionWorldOnB());
}

// Null for a stale handle, and for an object that is not a rigid body.
inline btRigidBody *native(brz_world *world, brz_body handle) {
    auto *object = static_cast<btCollisionObject *>(brz_body_native(world, handle));
    return object ? btRigidBody::upcast(object) : nullptr;
}

// Gives a body of ours, such as a new piece, a motion state, which starts where the body is. The
// state stays yours, and must outlast the body; null takes it away. False as for native() above.
inline bool set_motion_state(brz_world *world, brz_body handle, btMotionState *state) {
    btRigidBody *object = native(world, handle);
    if (object && state) {
        state->setWorldTransform(object->getWorldTransform());
    }
    if (object) {
        const btTransform transform = object->getWorldTransform();
        object->setMotionState(state);
        object->setWorldTransform(transform); // it was read back, maybe with less precision
    }
    return object != nullptr;
}

// The Bullet world, also of a world made by brz_bullet_world_create().
inline btDiscreteDynamicsWorld *native(brz_world *world) {
    return brz_bullet_dynamics(world);
}

} // namespace brz

#endif
