// The velocity and mass of any object: a rigid body, a link of a multibody, or neither.
#ifndef BRZ_BULLET_MOTION_H
#define BRZ_BULLET_MOTION_H

#include "engine.h"

namespace brz {
namespace shim {

struct Twist {
    btVector3 origin, linear, angular;

    btVector3 at(const btVector3 &point) const {
        return linear + angular.cross(point - origin);
    }
};

Twist twist_of_other(const btCollisionObject &object);

inline Twist twist_of(const btCollisionObject &object) {
    const btRigidBody *rigid = btRigidBody::upcast(&object);
    if (!rigid || (object.isStaticObject() && !object.isKinematicObject())) {
        return twist_of_other(object);
    }
    return Twist{rigid->getCenterOfMassPosition(), rigid->getLinearVelocity(),
                 rigid->getAngularVelocity()};
}

// 0 for what cannot be moved. A link counts with the links that it carries.
double mass_of(const btCollisionObject &object);

// Whether it may be moving: a kinematic body that stands still is not.
bool is_astir(const btCollisionObject &object);

} // namespace shim
} // namespace brz

#endif
