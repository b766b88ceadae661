// Our private C headers, and conversions between their types and Bullet's.
#ifndef BRZ_BULLET_CONVERT_H
#define BRZ_BULLET_CONVERT_H

#include <btBulletDynamicsCommon.h>

#include <cmath>

extern "C" {
#include "physics/physics.h"
}

namespace brz {
namespace shim {

inline btVector3 to_bullet(Vec3 v) {
    return btVector3(btScalar(v.x), btScalar(v.y), btScalar(v.z));
}

inline btVector3 to_bullet(brz_vec3 v) {
    return btVector3(v.x, v.y, v.z);
}

inline btTransform to_bullet(Pose pose) {
    Quat q = pose.rotation;
    return btTransform(btQuaternion(btScalar(q.x), btScalar(q.y), btScalar(q.z), btScalar(q.w)),
                       to_bullet(pose.position));
}

inline Vec3 from_bullet(const btVector3 &v) {
    return v3(v.x(), v.y(), v.z());
}

inline Pose from_bullet(const btTransform &transform) {
    btQuaternion q = transform.getRotation();
    return Pose{from_bullet(transform.getOrigin()),
                quat_normalize(Quat{q.x(), q.y(), q.z(), q.w()})};
}

inline btCollisionObject *object_of(const Body *body) {
    return static_cast<btCollisionObject *>(body->native);
}

// Null for a link of a multibody, and for a plain collision object.
inline btRigidBody *rigid_of(const Body *body) {
    return btRigidBody::upcast(object_of(body));
}

// Of the lines of an object that is about to be read, from `offset` bytes on.
inline void prefetch(const void *object, size_t offset, size_t lines) {
    for (size_t i = 0; i < lines; i++) {
        ::prefetch(static_cast<const char *>(object) + offset + 64 * i);
    }
}

const int prefetch_lead = 8;

} // namespace shim
} // namespace brz

#endif
