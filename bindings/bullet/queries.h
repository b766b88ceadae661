#ifndef BRZ_BULLET_QUERIES_H
#define BRZ_BULLET_QUERIES_H

#include "engine.h"

namespace brz {
namespace shim {

// The leaf of `object` that a moving sphere meets first, or 0.
uint32_t first_leaf_met(const btCollisionObject &object, const btVector3 &centre, btScalar radius,
                        const btVector3 &motion);

} // namespace shim
} // namespace brz

#endif
